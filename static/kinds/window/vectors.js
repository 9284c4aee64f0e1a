// The word vectors in two dimensions, each with its way from the start, over the class that each place would get.

import { h } from "../../base/dom.js";
import { whole } from "../../base/format.js";
import { indexes, linspace, remembered } from "../../base/numbers.js";
import { bytesOf, raster } from "../../draw/canvas.js";
import { Chart } from "../../draw/chart.js";
import { dots, label, line } from "../../draw/marks.js";
import { channels, mix, palette } from "../../draw/palette.js";
import { chooseWord, needing, tagColor } from "./focus.js";

const TINT = 0.3;
const LINE = 14; // a label's height in pixels
const NEAR = 12; // pixels from a word within which a click chooses it

/** @typedef {import("../../draw/marks.js").Frame} Frame */

const ruler = remembered((/** @type {string} */ font) =>
  Object.assign(/** @type {CanvasRenderingContext2D} */ (h("canvas").getContext("2d")), { font: `12px ${font}` }),
);

/** Labels for as many words as fit, entities first. Words that lie together share one. @param {Json} found @param {About} about @param {Frame} frame */
function labels({ words, now, tags }, about, frame) {
  /** @type {number[][]} */
  const pixels = now.map((/** @type {number[]} */ [x, y]) => [frame.x(x), frame.y(y)]);
  /** @type {number[][]} */
  const taken = [];
  const isEntity = (/** @type {number} */ k) => Number(k === 0 || tags[k] >= about.words.first_entity);
  const waiting = new Set(indexes(words.length).sort((a, b) => isEntity(b) - isEntity(a)));
  const marks = [];
  for (const k of waiting) {
    const [x, y] = pixels[k];
    const isBeside = (/** @type {number} */ other) =>
      tags[other] === tags[k] && Math.hypot(pixels[other][0] - x, pixels[other][1] - y) < LINE;
    const together = [...waiting].filter(isBeside).slice(0, 3);
    for (const each of [k, ...together]) waiting.delete(each);
    const text = together.map((each) => words[each]).join(" · ");
    const { width } = ruler(palette.font).measureText(text);
    const left = x + 12 + width > frame.left + frame.width ? x - 12 - width : x + 10;
    if (taken.some(([from, to, at]) => Math.abs(at - y) < LINE && left < to + 4 && left + width + 4 > from)) continue;
    taken.push([left, left + width, y]);
    marks.push(label(now[k][0], now[k][1], text, isEntity(k) ? palette.ink : palette.muted));
  }
  return marks;
}

/** @param {Json} found @param {About} about @returns {Mark[]} */
function wordMarks({ words, start, now, tags, times_trained }, about) {
  const along = (/** @type {number[]} */ members, /** @type {number} */ axis) => members.map((k) => now[k][axis]);
  const note = (/** @type {number} */ k) => `${words[k]}: ${whole(times_trained[k])} times in training`;
  const ofClass = (/** @type {string} */ text, /** @type {number} */ tag) => {
    const [members, color] = [indexes(words.length).filter((k) => tags[k] === tag), tagColor(about, tag)];
    const ways = [0, 1].map((axis) => members.flatMap((k) => [start[k][axis], now[k][axis], Number.NaN]));
    const points = (/** @type {number[]} */ some, /** @type {string} */ fill, /** @type {string} */ rim) =>
      dots(along(some, 0), along(some, 1), fill, { size: 10, rim, text, notes: () => some.map(note) });
    const [seen, unseen] = [true, false].map((is) => members.filter((k) => times_trained[k] > 0 === is));
    const alpha = tag < about.words.first_entity ? 0.25 : 0.7;
    return [
      line(ways[0], ways[1], color, { size: 1.5, alpha }),
      points(seen, color, palette.card),
      points(unseen, palette.card, color),
    ];
  };
  return [
    dots([now[0][0]], [now[0][1]], palette.ink, { size: 22, alpha: 0.25 }),
    ...about.words.classes.flatMap(ofClass),
  ];
}

/** @param {Json} regions @param {About} about @param {HTMLCanvasElement} canvas @param {unknown} _palette */
function paint({ side, winners, certainty }, about, canvas, _palette) {
  const [winner, level] = [bytesOf(winners), bytesOf(certainty)];
  const colors = indexes(about.words.classes.length).map((tag) =>
    tag < about.words.first_entity ? palette.neutral : channels(tagColor(about, tag)),
  );
  const colorAt = (/** @type {number} */ at) =>
    mix(palette.neutral, colors[winner[at]], TINT * Math.sqrt(level[at] / 255));
  return raster(side, side, (column, row) => colorAt(row * side + column), canvas);
}

/** @param {Json} found @param {About} about @returns {Field} */
function hoverValues({ regions: { side, winners, certainty }, ranges, words }, about) {
  const grid = (/** @type {Uint8Array} */ cells) =>
    indexes(side).map((r) => [...cells.subarray(r * side, (r + 1) * side)]);
  return {
    x: linspace(ranges[0][0], ranges[0][1], side),
    y: linspace(ranges[1][0], ranges[1][1], side),
    z: grid(bytesOf(certainty)).map((row) => row.map((level) => Number((level / 255).toFixed(2)))),
    notes: grid(bytesOf(winners)).map((row) =>
      row.map((tag) => `Here “${words[0]}” would be ${about.words.classes[tag]}`),
    ),
    name: "lead of the winner ≈",
  };
}

/** @param {About} about */
function sentence({ words, settings }) {
  const which = { "hand-placed": "Hand-placed", uploaded: "Uploaded", random: "Random" }[String(words.vectors)];
  return settings.model.retrain
    ? `${which} vectors, retrained: they move, but hollow words are never trained and stay behind.`
    : `${which} vectors, frozen: only the regions move. Hollow words are not in the training text.`;
}

/** @type {Panel} */
export const vectors = {
  id: "word-vectors",
  title: "Word vectors",
  applies: () => true,
  needs: () => needing("vectors"),
  mount(frame) {
    const [chart, canvas, key] = [new Chart(frame), h("canvas"), h("ul", { class: "key word-key" })];
    frame.body.append(key);
    const painted = remembered(paint);
    const showKey = remembered((/** @type {About} */ about, /** @type {unknown} */ _) =>
      key.replaceChildren(
        ...about.words.classes.map((/** @type {string} */ name, /** @type {number} */ tag) =>
          h("li", { class: "swatched", style: `--swatch: ${tagColor(about, tag)}` }, name),
        ),
      ),
    );
    /** @type {Json | undefined} */
    let shown;
    chart.element.addEventListener("pointerdown", (event) => {
      const [at, place] = [chart.pointer(event), chart.frame];
      if (!shown || !at || !place) return;
      const gaps = shown.now.map((/** @type {number[]} */ [x, y]) =>
        Math.hypot(place.x(x) - at.left, place.y(y) - at.top),
      );
      if (Math.min(...gaps) < NEAR) chooseWord(shown.rows[gaps.indexOf(Math.min(...gaps))]);
    });
    return {
      update({ moment }, { about }) {
        const found = moment?.vectors;
        if (!found) return;
        shown = found;
        const [x, y] = found.ranges;
        const name = about.words.dimensions > 2 ? "principal component" : "dimension";
        chart.show({
          x: { title: `${name} 1`, range: x },
          y: { title: `${name} 2`, range: y },
          snug: true,
          image: {
            source: painted(found.regions, about, canvas, palette),
            x,
            y,
            field: () => hoverValues(found, about),
          },
          marks: () => [...wordMarks(found, about), ...(chart.frame ? labels(found, about, chart.frame) : [])],
        });
        showKey(about, palette);
        frame.say(sentence(about));
        frame.report(`Shading: the class that “${found.words[0]}” would get there. Click another word.`);
      },
      destroy: () => chart.destroy(),
    };
  },
};
