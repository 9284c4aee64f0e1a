// The data's rows, as the page edits them.

import { change, refitOutputs, selectedSpec, setting } from "./setup.js";

/** Whether the page has every row, and so can turn them into inline data. @param {About} about */
export const canEditRows = ({ data, layers, settings }) =>
  !settings.data?.id &&
  data.rows.length === data.count &&
  data.x[0].length === data.names.length - 1 &&
  (data.classes || layers.at(-1)?.units === 1);

/** @param {About} about @returns {{x: number[][], y: any[]}} */
export function currentRows({ data }) {
  const { x, y } = selectedSpec().data ?? {};
  return x ? { x, y } : { x: data.x, y: data.y.map((target) => data.classes?.[target] ?? target) };
}

/** Replace the data by these rows, prepared as before. @param {About} about @param {{x: number[][], y: any[]}} rows */
export function setRows(about, rows) {
  const kept = ["split", "scale", "scale_target", "terms", "degree", "seed"].map((name) => [
    name,
    setting(`data.${name}`),
  ]);
  const task = about.data.classes ? "classification" : "regression";
  const isRelabelled = about.data.classes && new Set(rows.y).size !== about.data.classes.length;
  if (isRelabelled) refitOutputs();
  change({ data: { ...Object.fromEntries(kept), source: "inline", task, names: about.data.names, ...rows } });
}
