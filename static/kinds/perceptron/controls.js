// The perceptron's set-up: its data, its features and its rule.

import { button, h } from "../../base/dom.js";
import { dropdown, group, link, remark, section, specCheckbox, specSlider, when } from "../../controls/widgets.js";
import { kindOf } from "../../state/kinds.js";
import { change, selectedSpec, setting, withValues } from "../../state/setup.js";
import { selectedRun, state, update } from "../../state/store.js";
import { openUploads } from "../../uploads/dialog.js";
import { dataNamed, FEATURES } from "./setups.js";

const SETS = { separable: "Margin", random_line: "Line", and: "AND", xor: "XOR", same_bits: "Same", shifts: "Shifts" };
const FEATURE_NAMES = {
  raw: "the inputs",
  product: "with x₁x₂",
  quadratic: "all of degree 2",
  wired: "OR, AND units",
  pairs: "adjacent pairs",
};

/** @returns {Json | undefined} */
function chosenSet() {
  const { data = {} } = selectedSpec();
  return data.x || data.id ? undefined : state.catalog.kinds.perceptron.data_sets[data.name ?? "separable"];
}

/** Bits need a bias. Features stay if the new data has as many inputs. @param {string} name */
function chooseSet(name) {
  const fits = state.catalog.kinds.perceptron.data_sets[name].inputs + 1 === selectedRun()?.about.data.names.length;
  const specs = state.specs.map((spec) => {
    if (kindOf(spec) !== "perceptron") return spec;
    const data = dataNamed(name, fits ? { terms: spec.data?.terms } : {});
    return withValues(spec, { data, model: { bias: true, wired: fits ? spec.model?.wired : null } });
  });
  update({ specs });
}

/** @returns {Control} */
function setButtons() {
  const all = state.catalog.kinds.perceptron.data_sets;
  const buttons = Object.entries(SETS).map(([name, text]) =>
    button(text, () => chooseSet(name), { title: all[name].title }),
  );
  return {
    element: h("div", { class: "segments chips", role: "group", "aria-label": "Data set" }, ...buttons),
    sync() {
      for (const [k, name] of Object.keys(SETS).entries())
        buttons[k].setAttribute("aria-pressed", String(all[name] === chosenSet()));
    },
  };
}

function featureMenu() {
  const chosen = () => {
    const { data, model } = selectedSpec();
    const own = String([data?.terms, model?.wired]);
    const name = Object.keys(FEATURES).find((each) => String([FEATURES[each].terms, FEATURES[each].wired]) === own);
    return data?.degree > 1 ? "own" : (name ?? "own");
  };
  /** @returns {[string, string][]} */
  const choices = () => {
    const inputs = (selectedRun()?.about.data.names.length ?? 0) - 1;
    const suits = (/** @type {string} */ name) => name === "raw" || inputs === (name === "pairs" ? 16 : 2);
    return Object.entries({ ...FEATURE_NAMES, own: "your own" }).filter(([name]) =>
      name === "own" ? chosen() === name : suits(name),
    );
  };
  return dropdown("Features", choices, chosen, (name) => {
    const { terms = null, wired = null } = FEATURES[name];
    change({ "data.terms": terms, "data.degree": 1, "model.wired": wired, "model.weights": null });
  });
}

/** @returns {Control} */
function biasCheckbox() {
  const input = h("input", { type: "checkbox" });
  input.addEventListener("change", () => change({ "model.bias": input.checked, "model.weights": null }));
  return {
    element: h("label", { class: "check" }, input, "Bias"),
    sync() {
      input.checked = setting("model.bias");
    },
  };
}

function caption() {
  const [dataSet, about] = [chosenSet(), selectedRun()?.about];
  const name = selectedSpec().data?.name;
  const { title, credit } = dataSet ?? state.catalog.data_sets[name] ?? {};
  return title ? [title, credit].filter(Boolean).join(". ") : `Your own ${about?.data.count} examples.`;
}

export function dataControls() {
  const resample = link("new sample", () => change({ "data.seed": (setting("data.seed") ?? 0) + 1 }));
  const knobs = ["points", "margin", "offset", "noise"].map((knob) =>
    when(() => knob in (chosenSet()?.knobs ?? {}), specSlider(`data.${knob}`)),
  );
  return section(
    "Data",
    setButtons(),
    group(
      h("div", { class: "caption" }),
      remark(caption),
      when(() => chosenSet()?.knobs.points, resample),
    ),
    ...knobs,
    link("Use your own table…", () => openUploads(selectedSpec().data?.id && selectedSpec().data)),
  );
}

export function ruleControls() {
  /** @type {[string, string][]} */
  const orders = [
    ["given", "in turn"],
    ["shuffled", "shuffled"],
    ["random", "any mistake"],
  ];
  const order = dropdown(
    "Examples",
    () => orders,
    () => (setting("pick") === "random" ? "random" : setting("shuffle") ? "shuffled" : "given"),
    (name) => change({ shuffle: name === "shuffled", pick: name === "random" ? "random" : "next" }),
  );
  return section(
    "Rule",
    featureMenu(),
    order,
    biasCheckbox(),
    specCheckbox("Pocket the best weights", "pocket"),
    specSlider("stop.steps"),
    when(
      ({ start }) => start?.some(Boolean),
      link("Start from zero", () => change({ "model.weights": null })),
    ),
  );
}
