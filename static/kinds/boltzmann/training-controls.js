// How the selected Boltzmann machine is built and trained.

import { h, setText, setValue } from "../../base/dom.js";
import { indexes } from "../../base/numbers.js";
import { dropdown, group, link, slider, specCheckbox, specSlider, when } from "../../controls/widgets.js";
import { change, selectedSpec, setting } from "../../state/setup.js";
import { runTitle, selectedIndex, state, update } from "../../state/store.js";
import { isMachine, linkName } from "./about.js";
import { about, MOST_GENERAL_UNITS, machine, reshape } from "./data-controls.js";

const TYPED_WEIGHTS = 10;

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
