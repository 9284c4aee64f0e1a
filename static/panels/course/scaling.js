// Each run's final error against the size of its network, beside what theory says about size.

import { button, showIf } from "../../base/dom.js";
import { counted, number, whole } from "../../base/format.js";
import { remembered } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { dots, head, label, line } from "../../draw/marks.js";
import { palette } from "../../draw/palette.js";
import { addRun, MOST_RUNS, setting } from "../../state/setup.js";
import { isLayered, runTitle, selectedIndex } from "../../state/store.js";
import { choice, toolRow } from "../choice.js";
import { decades } from "../series.js";

/** @typedef {ReturnType<typeof pointOf>} Point */

const OTHER_WIDTHS = [0.25, 0.5, 2];

/** @type {Record<string, string>} */
const SIZES = { units: "hidden units m", weights: "weights" };

/** Theory gives each one's shape but not its height, so it starts at the smallest network's error. @type {Record<string, {title: string, sentence: string, shape?: (point: Point) => number}>} */
const GUIDES = {
  none: { title: "no guide", sentence: "" },
  inverse: { title: "1/m", sentence: " On the guide, twice the units halve the error.", shape: (at) => 1 / at.units },
  vc: { title: "md·log(md)", sentence: " The guide grows as the VC dimension does.", shape: (at) => at.capacity },
};

/** @param {Run} run @param {number} index */
function pointOf({ about: { layers, size, data }, frames }, index) {
  const units = layers.slice(0, -1).reduce((sum, layer) => sum + layer.units, 0);
  const md = units * data.features.length;
  const [training, heldOut] = [frames.train_loss.at(-1), frames.validation_loss?.at(-1)].map(Number);
  return { index, depth: layers.length - 1, units, weights: size, capacity: md * Math.log(md), training, heldOut };
}

/** @param {Point} point @param {string} size */
const sizeOf = (point, size) => (size === "units" ? point.units : point.weights);

/** From small to large. A logarithmic axis has no place for a size of 0. @param {Run[]} runs @param {string} size */
const pointsOf = (runs, size) =>
  runs
    .flatMap((run, index) => (isLayered(run.about) && run.stopReason !== "diverged" ? pointOf(run, index) : []))
    .filter((point) => sizeOf(point, size) > 0)
    .sort((a, b) => sizeOf(a, size) - sizeOf(b, size));

/** Networks of one depth are joined. @param {Point[]} points @param {string} size */
function joins(points, size) {
  const depths = [...new Set(points.map(({ depth }) => depth))];
  return depths.flatMap((depth) => {
    const own = points.filter((point) => point.depth === depth);
    const [x, training] = [own.map((point) => sizeOf(point, size)), own.map((point) => point.training)];
    const heldOut = own.map((point) => point.heldOut);
    const name = counted(depth, "hidden layer");
    return [
      line(x, training, palette.ink, { size: 1.75 }),
      line(x, heldOut, palette.ink, { size: 1.25, dash: true }),
      ...(depths.length > 1 ? [label(x[x.length - 1], training[x.length - 1], name)] : []),
    ];
  });
}

/** @param {Point[]} points @param {string} size @param {string} guide */
function guideMarks(points, size, guide) {
  const { title, shape } = GUIDES[guide];
  const known = shape ? points.filter((point) => point.units > 0 && shape(point) > 0) : [];
  if (!shape || known.length < 2) return [];
  const x = known.map((point) => sizeOf(point, size));
  const y = known.map((point) => (known[0].training * shape(point)) / shape(known[0]));
  const text = `∝ ${title}`;
  return [
    line(x, y, palette.muted, { size: 5, alpha: 0.4, text }),
    label(x[x.length - 1], y[x.length - 1], text, palette.muted),
  ];
}

/** @param {Point[]} points @param {string} size @param {string} guide @param {unknown} _palette @returns {Scene} */
function scene(points, size, guide, _palette) {
  const guides = guideMarks(points, size, guide);
  const ends = points.flatMap((point) => {
    const [x, color, title] = [sizeOf(point, size), palette.runs[point.index], runTitle(point.index)];
    const ring = dots([x], [point.heldOut], palette.card, { size: 10, rim: color, text: `${title}, held out` });
    return [...(point.heldOut >= 0 ? [ring] : []), head(x, point.training, color, `${title}, training`)];
  });
  const errors = [...ends, ...guides].flatMap(({ y }) => y);
  return {
    x: { title: SIZES[size], range: decades(points.map((point) => sizeOf(point, size))), log: true },
    y: { title: "final error", range: decades(errors.some((error) => error > 0) ? errors : [1]), log: true },
    subject: size,
    backdrop: { depends: [ends], make: () => ({ marks: [...guides, ...joins(points, size)] }) },
    marks: () => ends,
  };
}

/** @param {Point} point @param {string} guide @param {number} rows */
function facts({ units, weights, training, heldOut, capacity }, guide, rows) {
  return [
    guide === "vc" && capacity > 0
      ? `md·ln(md) = ${number(capacity)}, for ${whole(rows)} rows`
      : `m = ${whole(units)}, ${whole(weights)} weights`,
    `training ${number(training)}`,
    ...(heldOut >= 0 ? [`held out ${number(heldOut)}`] : []),
  ].join(" · ");
}

/** The set-up’s own controls reshape all runs alike, so other sizes come from here. */
function addWidths() {
  /** @type {number[]} */
  const hidden = setting("model.hidden");
  const shapes = OTHER_WIDTHS.map((factor) => hidden.map((units) => Math.ceil(units * factor)));
  const fresh = shapes.filter((shape, k) => ![hidden, ...shapes.slice(0, k)].map(String).includes(String(shape)));
  for (const shape of fresh)
    addRun({ title: `${shape.join(" + ")} units`, "model.hidden": shape, "model.weights": null, edits: [] });
}

/** @type {Panel} */
export const scaling = {
  id: "scaling",
  title: "Error against size",
  applies: (about) => isLayered(about) && about.layers.length > 1,
  mount(frame) {
    const chart = new Chart(frame);
    const below = { id: frame.id, tools: toolRow(frame) };
    const [sizeChoice, guideChoice] = [choice(below, "size", "Size"), choice(below, "guide", "Guide")];
    const others = below.tools.appendChild(button("Add other widths", addWidths));
    const [pointsFor, sceneFor] = [remembered(pointsOf), remembered(scene)];
    return {
      update({ runs, specs }, run) {
        const size = sizeChoice(Object.entries(SIZES));
        const guide = guideChoice(Object.entries(GUIDES).map(([name, { title }]) => [name, title]));
        const points = pointsFor(runs, size);
        const key = run.frames.validation_loss ? "Dots: training. Rings: held out." : "A dot for each run.";
        const isAlone = new Set(points.map((point) => sizeOf(point, size))).size < 2;
        frame.say(isAlone ? "Compare runs of different sizes to get a curve." : key + GUIDES[guide].sentence);
        const hasRoom = specs.length === runs.length && specs.length + OTHER_WIDTHS.length <= MOST_RUNS;
        showIf(others, isAlone && hasRoom && run.about.settings.model.hidden.length);
        showIf(chart.element, points.length);
        if (points.length) chart.show(sceneFor(points, size, guide, palette));
        const selected = points.find(({ index }) => index === selectedIndex());
        frame.report(selected ? facts(selected, guide, run.about.data.training) : "This run diverged.");
      },
      destroy: () => chart.destroy(),
    };
  },
};
