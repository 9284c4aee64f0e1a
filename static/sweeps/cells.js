// Reading a sweep's cells: their values, their scores, and the settings that they repeat with other seeds.

import { number } from "../base/format.js";
import { ROOT } from "../base/root.js";

/** @typedef {{cell: number, values: Json, stop_reason: string, step: number, metrics: Record<string, number>}} Cell */
/** @typedef {{values: Json, cells: Cell[], failed: number}} Setting Cells that differ only in their seeds. */

const SEEDS = ["seed", "data.seed"];

/** @type {Record<string, string>} */
const NAMES = {
  train_loss: "training error",
  validation_loss: "validation error",
  train_accuracy: "training accuracy",
  validation_accuracy: "validation accuracy",
  step: "updates made",
  "optimizer.name": "optimizer",
  "model.hidden": "hidden layers",
  "model.init_scale": "start scale",
  "stop.steps": "updates",
};

/** Of a metric or a field. @param {string} name */
export const titleOf = (name) => NAMES[name] ?? name.replace(/^(optimizer|model)\./, "").replace(/[._]/g, " ");

/** @param {unknown} value */
export const valueText = (value) =>
  typeof value === "number" ? number(value, 4) : typeof value === "string" ? value : JSON.stringify(value);

/** @param {Json} values */
export const valuesText = (values) =>
  Object.entries(values)
    .map(([field, value]) => `${titleOf(field)} ${valueText(value)}`)
    .join(", ");

/** @param {Cell} cell */
export const hasFailed = ({ stop_reason }) => ["diverged", "undefined"].includes(stop_reason);

/** @param {Cell} cell @param {string} metric */
export const scoreOf = (cell, metric) => (metric === "step" ? cell.step : cell.metrics[metric]);

/** The metrics worth comparing, the most telling first. @param {Cell[]} cells */
export function metricsOf(cells) {
  const known = new Set([cells[0], cells.at(-1)].flatMap((cell) => Object.keys(cell?.metrics ?? {})));
  if (cells.some(({ metrics }) => "validation_loss" in metrics)) known.add("validation_loss");
  const usual = Object.keys(NAMES)
    .filter((name) => known.has(name))
    .sort((a, b) => Number(b === "validation_loss") - Number(a === "validation_loss"));
  const own = [...known].filter(
    (name) => !(name in NAMES) && !["epoch", "examples", "passes", "penalty"].includes(name),
  );
  return [...usual, ...own, "step"];
}

/** The varied fields that are not seeds or, if all are, those. @param {Json} sweep @returns {string[]} */
export function settingFields({ fields }) {
  const others = fields.filter((/** @type {string} */ field) => !SEEDS.includes(field));
  return others.length ? others : fields;
}

/** @param {Json} sweep @returns {Setting[]} */
export function settingsOf(sweep) {
  const fields = settingFields(sweep);
  const groups = Map.groupBy(/** @type {Cell[]} */ (sweep.results), ({ values }) =>
    JSON.stringify(fields.map((field) => values[field])),
  );
  return [...groups.values()].map((cells) => ({
    values: Object.fromEntries(fields.map((field) => [field, cells[0].values[field]])),
    cells,
    failed: cells.filter(hasFailed).length,
  }));
}

/** Over the setting's seeds that did not diverge; null if all did. @param {Setting} setting @param {string} metric */
export function spreadOf({ cells }, metric) {
  const sound = cells.filter((cell) => !hasFailed(cell) && scoreOf(cell, metric) !== undefined);
  if (!sound.length) return null;
  const scores = sound.sort((a, b) => scoreOf(a, metric) - scoreOf(b, metric)).map((cell) => scoreOf(cell, metric));
  const mean = scores.reduce((sum, score) => sum + score, 0) / scores.length;
  return { mean, low: scores[0], high: scores[scores.length - 1], middle: sound[(sound.length - 1) >> 1] };
}

/** The playground, on that very run. @param {Json} sweep @param {number} cell */
export const cellAddress = ({ id }, cell) => `${ROOT}/?sweep=${id}&cell=${cell}`;
