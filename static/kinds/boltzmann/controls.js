// The set-up of a Boltzmann machine.

import { h, setText, setValue } from "../../base/dom.js";
import { whole } from "../../base/format.js";
import { indexes } from "../../base/numbers.js";
import {
  dropdown,
  group,
  link,
  remark,
  section,
  segments,
  slider,
  specCheckbox,
  specSlider,
  when,
} from "../../controls/widgets.js";
import { preset } from "../../state/presets.js";
import { change, selectedSpec, setting } from "../../state/setup.js";
import { runTitle, selectedIndex, selectedRun, state, update } from "../../state/store.js";
import { isMachine, linkName } from "./about.js";

const MOST_GENERAL_UNITS = 12;
const TYPED_WEIGHTS = 10;
/** @type {Record<string, string>} */
const OPENS_WITH = { general: "boltzmann", restricted: "boltzmann_bars", stack: "boltzmann_stack" };
/** @type {Record<string, Record<string, string>>} */
const DATA = {
  general: { parity: "Parity of 3 bits", pair: "An equal pair", encoder: "4-2-4 encoder" },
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

const about = () => /** @type {Run} */ (selectedRun()).about;
const machine = () => about().boltzmann.machine;

/** Weights that were given fit no other shape. @param {Json} changes */
const reshape = (changes) => change({ ...changes, "model.weights": null });

/** Other patterns may leave less room for hidden units, or fewer rows to label. @param {Json} data */
function chooseData(data) {
  const visible = data.x?.[0]?.join("").length ?? (data.name === "encoder" ? 8 : 3);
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

/** @param {number} layer */
const layerSlider = (layer) =>
  slider(layer ? `Layer ${layer + 1} units` : "Hidden units", {
    get: () => setting("model.hidden")[layer] ?? 0,
    set: (units) =>
      reshape({ "model.hidden": setting("model.hidden").toSpliced(layer, 1, ...(units || !layer ? [units] : [])) }),
    scale: () =>
      machine() === "general"
        ? { low: 0, high: MOST_GENERAL_UNITS - about().boltzmann.visible, step: 1, isWhole: true }
        : { low: 1, high: 200, isWhole: true, hasZero: layer > 0 },
  });

/** @param {number} index @returns {Control} */
function weightField(index) {
  const [name, input] = [h("span"), h("input", { type: "number", step: "any" })];
  const start = () => selectedSpec().model?.weights ?? about().start ?? [];
  input.addEventListener("change", () => {
    if (Number.isFinite(input.valueAsNumber))
      change({ "model.weights": start().toSpliced(index, 1, input.valueAsNumber) });
  });
  const sync = () => {
    setText(name, linkName(about(), index));
    setValue(input, String(Number(start()[index]?.toPrecision(3))));
  };
  return when(({ size }) => index < size, { element: h("label", {}, name, input), sync });
}

const ruleMenu = () =>
  dropdown(
    "Rule",
    () =>
      Object.entries(
        machine() === "general"
          ? { sampled: "Sampled phases", exact: "Exact phases" }
          : { cd: "CD-k", pcd: "Persistent CD" },
      ),
    () => setting("rule"),
    (rule) => change({ rule, ...(rule === "exact" && { sweeps: null, batch_size: null }) }),
  );

export function trainingControls() {
  const heading = h("h2");
  const named = () => setText(heading, state.specs.length > 1 ? `Training · ${runTitle(selectedIndex())}` : "Training");
  const generates = (/** @type {About} */ { boltzmann }) => boltzmann.tuning_from !== 0;
  const starts = h("div", { class: "boltzmann-weights", role: "group", "aria-label": "Starting weights" });
  return group(
    h("div", { class: "section" }),
    { element: heading, sync: named },
    layerSlider(0),
    ...[1, 2, 3].map((layer) =>
      when(
        ({ boltzmann }) => machine() === "stack" && layer < Math.max(2, boltzmann.hidden.length),
        layerSlider(layer),
      ),
    ),
    when(isMachine("general"), specSlider("temperature")),
    when(isMachine("stack"), specSlider("pretraining.steps")),
    when(generates, ruleMenu()),
    when((about) => generates(about) && about.settings.sweeps, specSlider("sweeps")),
    when(generates, specSlider("learning_rate")),
    when(isMachine("restricted"), specSlider("weight_decay")),
    when((about) => !isMachine("stack")(about) && about.settings.batch_size, specSlider("batch_size")),
    when(isMachine("stack"), specSlider("fine_tuning.learning_rate")),
    ...["fine_tuning.l2", "model.init_scale"].map((path) => when((about) => !generates(about), specSlider(path))),
    specSlider("stop.steps", {
      get: () => selectedSpec().stop?.steps ?? about().planned_steps,
      set: (path, steps) => change({ [path]: steps, "stop.epochs": null }),
    }),
    when(
      (about) => isMachine("general")(about) && !selectedSpec().model?.weights,
      specCheckbox("Biases", "model.bias"),
    ),
    when(
      (about) => isMachine("general")(about) && about.size <= TYPED_WEIGHTS,
      group(starts, ...indexes(TYPED_WEIGHTS).map(weightField)),
    ),
    link("Another seed, for all runs", reseed),
  );
}

/** Other starting weights, samples, split and labels. A race between starts stays fair. */
function reseed() {
  const seed = setting("seed") + 1;
  update({
    specs: state.specs.map((spec) =>
      spec.kind === "boltzmann" ? { ...spec, seed, data: { ...spec.data, seed } } : spec,
    ),
  });
}
