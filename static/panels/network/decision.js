// What the model answers everywhere in a plane of its inputs, under the examples.

import { h } from "../../base/dom.js";
import { percent } from "../../base/format.js";
import { extent, indexes, linspace, remembered } from "../../base/numbers.js";
import { bytesOf, raster } from "../../draw/canvas.js";
import { Chart } from "../../draw/chart.js";
import { channels, classColor, mix, palette, signedColor } from "../../draw/palette.js";
import { setting } from "../../state/setup.js";
import { isLayered, option, selectedRun, update } from "../../state/store.js";
import { choice, numbered } from "../choice.js";
import { exampleDots } from "../data.js";
import { editablePoints } from "../points.js";
import { pointedUnit } from "./focus.js";

const TINT = 0.55; // how strong the background gets, so that points stand out on it
const SHARPER = 3; // pixels for each grid point, when the boundary is to be crisp

/** The two inputs to picture, or null for the principal components. @param {About} about */
export function chosenAxes({ data }) {
  const inputs = data.x[0].length;
  const [x, y] = [option("decision", "x", inputs), option("decision", "y", 1)];
  if (inputs <= 2) return [0, 1];
  return x < inputs ? [x, y < inputs && y !== x ? y : Number(x === 0)] : null;
}

/** The ranges that the chart shows, which the picture must cover. @type {Span[] | null} */
let shownWindow = null;

/** @param {Span[] | null} ranges */
function coverWindow(ranges) {
  if (String(ranges) === String(shownWindow)) return;
  shownWindow = ranges;
  update({});
}

/** For a request's focus. */
export function axesFocus() {
  const about = selectedRun()?.about;
  return { axes: about ? chosenAxes(about) : null };
}

/** @param {ShownData} data @returns {(row: number) => string} */
export function colorByTarget({ classes, y }) {
  const [low, high] = extent(y, 0);
  return (row) =>
    classes ? classColor(y[row]) : signedColor(Math.round((16 * (2 * y[row] - low - high)) / (high - low)) / 16);
}

/** @param {HTMLCanvasElement} canvas @param {Json} decision @param {number | null} cut The level that parts two classes, or null for soft colours. */
function paint(canvas, { values, winners }, cut) {
  const [side, levels] = [values.shape[0], bytesOf(values.levels)];
  if (winners) {
    const [winner, colors] = [bytesOf(winners), palette.classes.map(channels)];
    const strength = (/** @type {number} */ at) => TINT * (cut === null ? levels[at] / 127.5 - 1 : 0.8);
    return raster(
      side,
      side,
      (c, r) => mix(palette.neutral, colors[winner[r * side + c] % colors.length], strength(r * side + c)),
      canvas,
    );
  }
  const tinted = (/** @type {number} */ level) => palette.diverging[Math.round(127.5 + TINT * (level - 127.5))];
  if (cut === null) return raster(side, side, (c, r) => tinted(levels[r * side + c]), canvas);
  const levelAt = (/** @type {number} */ u, /** @type {number} */ v) => {
    const [c, r] = [Math.min(side - 2, Math.floor(u)), Math.min(side - 2, Math.floor(v))];
    const along = (/** @type {number} */ at) => levels[at] + (u - c) * (levels[at + 1] - levels[at]);
    return along(r * side + c) * (r + 1 - v) + along((r + 1) * side + c) * (v - r);
  };
  const fine = SHARPER * (side - 1) + 1;
  return raster(fine, fine, (c, r) => tinted(levelAt(c / SHARPER, r / SHARPER) > cut ? 230 : 25), canvas);
}

/** @param {ShownData} data @param {Json} decision @returns {Field} */
function hoverValues({ classes }, { values, ranges, middle = 0, unit }) {
  const [side, levels] = [values.shape[0], bytesOf(values.levels)];
  const z = indexes(side).map((r) =>
    indexes(side).map((c) => Number((middle + values.scale * (levels[r * side + c] / 127.5 - 1)).toPrecision(2))),
  );
  const name =
    !classes || unit ? "output ≈" : classes.length === 2 ? `belief in ${classes[1]} ≈` : "lead of the winner ≈";
  return { x: linspace(ranges[0][0], ranges[0][1], side), y: linspace(ranges[1][0], ranges[1][1], side), z, name };
}

/** @type {Panel} */
export const decision = {
  id: "decision",
  title: "Decision surface",
  place: "wide",
  applies: (about) => isLayered(about) && about.data.names.length > 2,
  needs: () => ({ show: ["decision"], focus: { ...axesFocus(), pictured_unit: pointedUnit, window: shownWindow } }),
  mount(frame) {
    const chart = new Chart(frame);
    const menus = {
      x: choice(frame, "x", "Along x"),
      y: choice(frame, "y", "Along y"),
      look: choice(frame, "look", "Colours"),
    };
    const penChoice = choice(frame, "pen", "Class to draw with");
    const [canvas, key] = [h("canvas"), h("ul", { class: "key" })];
    frame.body.append(key);
    const painted = remembered(
      (/** @type {Json} */ found, /** @type {number | null} */ cut, /** @type {unknown} */ _) =>
        paint(canvas, found, cut),
    );
    const showKey = remembered((/** @type {string} */ classes, /** @type {unknown} */ _) =>
      key.replaceChildren(
        ...JSON.parse(classes).map((/** @type {string} */ name, /** @type {number} */ k) =>
          h("li", { class: "swatched", style: `--swatch: ${classColor(k)}` }, String(name)),
        ),
      ),
    );
    let [isPlane, pen] = [false, 0];
    const points = editablePoints(frame, chart, () =>
      isPlane
        ? { place: (x) => x, moved: (_, y, at) => [[at.x, at.y], y], label: ({ data }) => data.classes?.[pen] ?? pen }
        : null,
    );
    return {
      update({ moment }, { about }) {
        const { data } = about;
        const [axes, inputs] = [chosenAxes(about), numbered(data.names.slice(0, data.x[0].length))];
        menus.x(inputs.length > 2 ? [[inputs.length, "principal components"], ...inputs] : [], inputs.length);
        menus.y(inputs.length > 2 && axes ? inputs.filter(([k]) => k !== axes[0]) : [], axes?.[1]);
        const isHard =
          menus.look(
            data.classes
              ? [
                  ["soft", "soft"],
                  ["hard", "thresholded"],
                ]
              : [],
          ) === "hard";
        isPlane = inputs.length === 2 && Boolean(data.classes);
        const classes = (data.classes ?? []).slice(0, 10).map(String);
        // One more than there are, so that a new class can be drawn.
        const pens =
          typeof data.classes?.[0] === "number" && classes.every((name, k) => name === String(k))
            ? [...classes, String(classes.length)]
            : classes;
        pen = penChoice(isPlane && points.isAdding() ? numbered(pens.map((name) => `class ${name}`)) : [], 0);
        points.sync(about);
        showKey(JSON.stringify(classes), palette);

        const [x, y] = [0, 1].map((k) =>
          axes ? data.x.map((row) => row[axes[k]]) : (data.components ?? []).map((row) => row[k]),
        );
        const titles = axes?.map((k) => data.names[k]) ?? ["first principal component", "second component"];
        const found = moment?.decision;
        const image = found && {
          source: painted(found, isHard && !found.unit ? 255 * setting("threshold") : null, palette),
          x: found.ranges[0],
          y: found.ranges[1],
          field: () => hoverValues(data, found),
        };
        const ranges = [extent(x), extent(y)];
        const proportion = (ranges[0][1] - ranges[0][0]) / (ranges[1][1] - ranges[1][0]);
        chart.show({
          x: { title: titles[0], range: ranges[0] },
          y: { title: titles[1], range: ranges[1] },
          // Circles should look round, unless the inputs are in quite different units.
          square: proportion > 1 / 3 && proportion < 3,
          backdrop: { depends: [data], make: () => ({ marks: exampleDots(data, x, y, colorByTarget(data)) }) },
          image,
          marks: () => [],
        });
        coverWindow(chart.ranges);
        const count = data.names.length - 1;
        const slice = axes
          ? ` It shows two of ${count} inputs, with the others at their means.`
          : ` It shows the first two principal components of ${count} inputs, so points lie off it.`;
        const shown = found?.unit ? `Unit ${found.unit[1] + 1} of layer ${found.unit[0] + 1}` : "The model’s answer";
        frame.say(
          `${shown} lies behind the points.${data.held_out.some(Boolean) ? " Hollow ones are held out." : ""}${count > 2 ? slice : ""}`,
        );
        const { train_accuracy, validation_accuracy } = moment?.metrics ?? {};
        const heldOut = validation_accuracy === undefined ? "" : ` · held out ${percent(validation_accuracy)}`;
        if (moment)
          frame.report(
            data.classes ? `Accuracy: training ${percent(train_accuracy)}${heldOut}` : "Brown is low and teal is high.",
          );
      },
      destroy: () => chart.destroy(),
    };
  },
};
