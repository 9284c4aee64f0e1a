// Choosing a Boltzmann machine and its patterns.

import { h } from "../../base/dom.js";
import { whole } from "../../base/format.js";
import { dropdown, group, link, remark, section, segments, specSlider, when } from "../../controls/widgets.js";
import { preset } from "../../state/presets.js";
import { change, selectedSpec, setting } from "../../state/setup.js";
import { selectedRun, state, update } from "../../state/store.js";
import { isMachine } from "./about.js";

export const MOST_GENERAL_UNITS = 12;
/** @type {Record<string, string>} */
const OPENS_WITH = { general: "boltzmann", restricted: "boltzmann_bars", stack: "boltzmann_stack" };
/** @type {Record<string, Record<string, string>>} */
const DATA = {
  general: { parity: "Parity of 3 bits", pair: "An equal pair", twins: "Twin groups of 4" },
  restricted: { bars: "Bars", digits: "8×8 digits" },
  stack: { digits: "8×8 digits" },
};
const FLAT = "111/000/000 000/111/000 000/000/111 110/000/000 000/011/000".split(" ");
const UPRIGHT = "100/100/100 010/010/010 001/001/001 100/100/000 000/010/010".split(" ");
/** @type {Record<string, string[]>} */
const FIRST_OWN = {
  general: ["1100", "0110", "0011"],
  restricted: ["010/111/010", "101/010/101", "111/101/111", "100/100/111"],
  stack: [...FLAT.map((rows) => `${rows} = flat`), ...UPRIGHT.map((rows) => `${rows} = upright`)],
};

export const about = () => /** @type {Run} */ (selectedRun()).about;
export const machine = () => about().boltzmann.machine;

/** Weights that were given fit no other shape. @param {Json} changes */
export const reshape = (changes) => change({ ...changes, "model.weights": null });

/** Other patterns may leave less room for hidden units, or fewer rows to label. @param {Json} data */
function chooseData(data) {
  const visible = data.x?.[0]?.join("").length ?? (data.name === "twins" ? 8 : 3);
  const fitted = (/** @type {Spec} */ { model = {} }) =>
    machine() === "general" && model.hidden?.[0] + visible > MOST_GENERAL_UNITS ? null : model.hidden;
  const specs = state.specs.map((spec) =>
    spec.kind === "boltzmann"
      ? {
          ...spec,
          machine: spec.machine ?? machine(),
          data,
          model: { ...spec.model, hidden: fitted(spec), weights: null },
          fine_tuning: { ...spec.fine_tuning, labels: null },
        }
      : spec,
  );
  update({ specs });
}

/** @param {string[]} lines Such as "010/111 = cross". Spaces and commas may stand between the units. */
function dataFrom(lines) {
  const parts = lines.map((line) => (machine() === "stack" ? line.split(/=(.*)/) : [line]));
  const x = parts.map(([pattern]) => pattern.replace(/[\s,]/g, "").split("/"));
  return machine() === "stack" ? { x, y: parts.map(([, name = ""]) => name.trim()) } : { x };
}

/** In any of the forms that the API takes. @param {any} pattern */
function lineOf(pattern) {
  const isFlat = typeof pattern[0] === "number";
  /** @type {(string | number[])[]} */
  const rows = typeof pattern === "string" ? pattern.split("\n") : isFlat ? [pattern] : pattern;
  const text = (/** @type {string | number[]} */ row) =>
    typeof row === "string" ? row.replaceAll(" ", ".") : row.map((unit) => Number(unit > 0)).join("");
  return rows
    .filter((row) => row.length)
    .map(text)
    .join("/");
}

function dataMenu() {
  const chosen = () => (selectedSpec().data?.x ? "own" : setting("data.name"));
  return dropdown(
    "Patterns",
    () => Object.entries({ [chosen()]: chosen(), ...DATA[machine()], own: "My own…" }),
    chosen,
    (name) => chooseData(name === "own" ? dataFrom(FIRST_OWN[machine()]) : { name }),
  );
}

/** A pattern a line, and for a stack its class after an equals sign. @returns {Control} */
function patternEditor() {
  const area = h("textarea", {
    class: "boltzmann-patterns",
    "aria-label": "Your patterns",
    rows: 4,
    spellcheck: "false",
    wrap: "off",
  });
  area.addEventListener("change", () => chooseData(dataFrom(area.value.split("\n").filter((line) => line.trim()))));
  /** @type {Json | undefined} */
  let shown;
  const sync = () => {
    const { data } = selectedSpec();
    if (data === shown) return;
    shown = data;
    /** @type {unknown[]} */
    const patterns = data.x;
    area.value = patterns.map((x, k) => `${lineOf(x)}${data.y ? ` = ${data.y[k]}` : ""}`).join("\n");
  };
  const hint = remark(
    () => `One a line, in 0s and 1s; / starts a new row${machine() === "stack" ? "; then = and its class" : ""}.`,
  );
  const apply = link("Use these patterns", () => area.blur());
  return when(() => selectedSpec().data?.x, group(h("div"), { element: area, sync }, hint, apply));
}

function dataFacts() {
  const { patterns, held_out, visible, credit } = about().boltzmann;
  return `${whole(patterns)} patterns of ${whole(visible)} units${held_out ? `, and ${whole(held_out)} held out` : ""}. ${credit}`;
}

export const dataControls = () =>
  section(
    "Machine and data",
    segments(
      "Machine",
      Object.keys(OPENS_WITH).map((name) => [name, name]),
      (name) => name === machine(),
      (name) => name !== machine() && update({ ...preset(OPENS_WITH[name]), playing: false }),
    ),
    dataMenu(),
    when(
      ({ settings }) => settings.data.name === "bars",
      specSlider("data.side", { set: (path, side) => reshape({ [path]: side, "data.width": null }) }),
    ),
    patternEditor(),
    when(isMachine("stack"), specSlider("fine_tuning.labels")),
    remark(dataFacts),
  );
