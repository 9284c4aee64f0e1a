// The net's state as it settles: as a picture beside its cue or, for a net whose weights were given, as a diagram.

import { number, whole } from "../../base/format.js";
import { indexes, remembered } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { draggable } from "../../draw/drag.js";
import { graphScene } from "../../draw/graph.js";
import { dots, label } from "../../draw/marks.js";
import { palette } from "../../draw/palette.js";
import { Tiling, tilesScene } from "../../draw/tiles.js";
import { seek } from "../../state/player.js";
import { change, selectedSpec } from "../../state/setup.js";
import { selectedRun, state } from "../../state/store.js";
import { drawable, isTiny, latestUnits, patternName, startingAt, stateName } from "./patterns.js";

const REACH = 22; // pixels
const [CUE, NOW, INPUTS] = [0, 1, 2]; // tiles

/** @param {About} about */
const isWired = (about) => about.settings.weights && isTiny(about);

/** @param {About} about */
const cueOf = (about) => {
  const { cue } = selectedSpec();
  return latestUnits(cue?.noise || cue?.erase ? null : cue?.state, about.cue);
};

/** @param {About} about @param {Json} visit */
function standing(about, visit) {
  const { unstable, match, nearest, overlap } = visit;
  const near = match ? `overlap ${number(overlap, 2)} with ${patternName(about, nearest)}` : "";
  if (unstable.length) return [`${whole(unstable.length)} would flip`, near].filter(Boolean).join(" · ");
  return match === "spurious"
    ? `At rest in a spurious memory, which was never stored: ${near}`
    : `At rest: ${stateName(about, visit)}`;
}

/** @param {About} about @param {Json} visit @param {unknown} _palette */
function picture(about, { state: units, unstable, unit, inputs, nearest }, _palette) {
  const index = about.settings.cue.patterns?.length === 1 ? about.settings.cue.patterns[0] : nearest;
  const stored = about.patterns[index];
  const tiles = [about.cue, units, inputs, ...(stored ? [stored] : [])];
  const names = ["the cue", "the units now", "each unit’s input", stored && `stored: ${patternName(about, index)}`];
  const [rows, columns] = about.shape;
  const tiling = new Tiling(
    tiles.length,
    about.shape,
    columns > 2 * rows ? 1 : 2,
    Math.ceil(Math.max(rows, columns) / 10),
  );
  const [x, y] = [0, 1].map((axis) => unstable.map((/** @type {number} */ k) => tiling.place(NOW, k)[axis]));
  const marks = [
    ...tiles.map((_, tile) => {
      const [left, top] = tiling.place(tile, 0);
      return { ...label(left + (columns - 1) / 2, top + 0.5 + 0.4 * tiling.gap, names[tile]), centred: true };
    }),
    dots(x, y, palette.runs[1], { size: units.length > 300 ? 3 : 7 }),
    ...(unstable.length ? [NOW, INPUTS].map((tile) => tiling.outline(tile, unit, palette.runs[0], { size: 3 })) : []),
  ];
  const largest = Math.max(...inputs.map(Math.abs)) || 1;
  /** @type {Parameters<typeof tilesScene>[2]} */
  const look = {
    ...{ name: "value", x: "units, row by row", y: "", ink: true, limit: 1 },
    note: (tile, k) => `${names[tile]}: unit ${k + 1}`,
    color: (tile, value) => (tile === INPUTS ? palette.diverging[Math.round(127.5 * (1 + value / largest))] : null),
  };
  const scene = tilesScene(tiles, tiling, look, () => marks);
  scene.x.ticks = scene.y.ticks = [];
  scene.y.range[1] += tiling.gap;
  return { tiling, scene };
}

/** @type {Panel} */
export const recall = {
  id: "recall",
  title: "Recall",
  applies: (about) => !isWired(about),
  needs: () => ({ show: ["visit"] }),
  mount(frame) {
    const [chart, pictureOf] = [new Chart(frame), remembered(picture)];
    /** @type {{tiling: Tiling, about: About} | undefined} */
    let shown;
    drawable(
      chart,
      () => shown?.tiling,
      (tile) => (shown && tile === CUE ? cueOf(shown.about) : null),
      (_, units) => change(startingAt(units, shown?.about.shape)),
    );
    return {
      update({ moment }, { about }) {
        frame.say(
          "Teal inputs turn a unit on, brown ones off. Dotted units would flip; the boxed one is visited next. Draw on the cue.",
        );
        if (!moment?.visit) return;
        const { tiling, scene } = pictureOf(about, moment.visit, palette);
        shown = { tiling, about };
        chart.show(scene);
        frame.report(standing(about, moment.visit));
      },
      destroy: () => chart.destroy(),
    };
  },
};

/** Round a circle, from the top. @param {number} count */
const places = (count) =>
  indexes(count).map((k) => ({ x: Math.sin((2 * Math.PI * k) / count), y: Math.cos((2 * Math.PI * k) / count) }));

/** @type {Panel} */
export const units = {
  id: "units",
  title: "The net",
  applies: isWired,
  needs: () => ({ show: ["visit"] }),
  mount(frame) {
    const chart = new Chart(frame);
    draggable(chart.element, (event) => {
      const [about, at, pixels] = [selectedRun()?.about, chart.pointer(event), chart.frame];
      if (!about || !at || !pixels) return null;
      const hit = places(about.size).findIndex(
        ({ x, y }) => Math.hypot(pixels.x(x) - at.left, pixels.y(y) - at.top) < REACH,
      );
      if (hit < 0) return null;
      const shown = state.moment?.visit?.state ?? about.cue;
      change(startingAt(shown.with(hit, Number(shown[hit] !== 1)), about.shape));
      seek(0);
      return () => {};
    });
    return {
      update({ moment }, { about }) {
        frame.say(
          "Filled units are on, and the ringed one is visited next. Click a unit to flip it and start from there.",
        );
        if (!moment?.visit) return;
        const [{ visit }, { weights, biases }] = [moment, about.settings];
        const nodes = places(about.size).map((place, k) => ({
          ...place,
          name: `unit ${k + 1}`,
          note: `${biases?.[k] ? `bias ${number(biases[k])}, ` : ""}input ${number(visit.inputs[k])}`,
          isOn: visit.state[k] === 1,
          ringed: k === visit.unit && visit.unstable.length > 0,
        }));
        const links = indexes(about.size).flatMap((to) =>
          indexes(to).flatMap((from) => (weights[from][to] ? [{ from, to, weight: weights[from][to] }] : [])),
        );
        chart.show(graphScene(nodes, links, "units, and the weights between them", chart));
        const energy = moment.metrics.train_loss;
        frame.report(`${standing(about, visit)} · energy ${number(energy)}, goodness ${number(-energy)}`);
      },
      destroy: () => chart.destroy(),
    };
  },
};
