// The settings in which the runs differ.

import { h, setRows, sheet } from "../../base/dom.js";
import { remembered } from "../../base/numbers.js";
import { runTitle } from "../../state/store.js";
import { sharesSpace } from "../trails.js";

/** @param {number} step @param {string} name @param {string} value @returns {[string, string]} */
const afterStep = (step, name, value) => [`${name} after update ${step}`, value];

/** @param {unknown} value @param {string} path @returns {[string, string][]} Dotted fields, with their values as text. */
function flattened(value, path) {
  if (value === null) return [];
  if (path === "edits" && Array.isArray(value))
    return value.flatMap(({ step, set }) => flattened(set, "").map(([name, to]) => afterStep(step, name, to)));
  if (typeof value !== "object" || Array.isArray(value))
    return [[path, typeof value === "string" ? value : JSON.stringify(value)]];
  return Object.entries(value ?? {}).flatMap(([name, inner]) => flattened(inner, path ? `${path}.${name}` : name));
}

/** @param {Run[]} runs */
function differingRows(runs) {
  const fields = runs.map(({ about }) => new Map(flattened(about.settings, "")));
  const rows = [...new Set(fields.flatMap((each) => [...each.keys()]))].map((path) => [
    path,
    ...fields.map((each) => each.get(path) ?? "–"),
  ]);
  return rows.filter(([, ...values]) => new Set(values).size > 1);
}

/** @type {Panel} */
export const differences = {
  id: "differences",
  title: "Differences",
  place: "row",
  isTable: true,
  applies: () => true,
  mount(frame) {
    const table = h("table", { class: "numbers" });
    frame.body.append(sheet("Differences", table));
    const rowsOf = remembered(differingRows);
    return {
      update({ runs }, run) {
        const rows = rowsOf(runs);
        setRows(table, [["setting", ...runs.map((_, index) => runTitle(index))], ...rows]);
        frame.say(
          runs.length < 2
            ? "Add a run to compare with."
            : rows.length
              ? "All other settings are the same."
              : "These runs have the same settings.",
        );
        frame.report(
          runs.some((other) => !sharesSpace(run, other))
            ? "Only runs whose weights match the selected one’s share its surface."
            : "",
        );
      },
    };
  },
};
