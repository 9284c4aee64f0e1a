// The remedies for overfitting: a menu that switches one on, and the settings of those in use.

import { button, h, iconButton, menu, setChoices, showIf } from "../base/dom.js";
import { showPanels } from "../panels/board.js";
import { REMEDIES, runWithout, titleWithout, without } from "../state/remedies.js";
import {
  addRun,
  change,
  changeEditable,
  editableSetting,
  MOST_RUNS,
  read,
  selectedSpec,
  setting,
} from "../state/setup.js";
import { selectedIndex, selectedRun, state, updateView } from "../state/store.js";
import { dropdown, group, specSlider, when } from "./widgets.js";

/** @typedef {import("../state/remedies.js").Remedy} Remedy */

const about = () => /** @type {Run} */ (selectedRun()).about;

/** Some defaults depend on the data, so they are as the server resolved them. @param {string} path */
const resolved = (path) => read(selectedSpec(), path) ?? read(about().settings, path);

/** @param {Remedy} remedy */
const isOn = ({ field }) => Boolean(field === "stop.patience" ? resolved(field) : setting(field));

/** @param {string} title @param {string} path @param {[string, string][]} choices */
const choose = (title, path, choices) =>
  dropdown(
    title,
    () => choices,
    () => String(resolved(path)),
    (value) => change({ [path]: { true: true, false: false }[value] ?? value }),
  );

/** Its lowest notch would switch the remedy off under the pointer. @param {string} path */
const strength = (path) =>
  specSlider(path, { get: editableSetting, set: (_, value) => changeEditable(path, value || 1e-5) });

/** @param {string} path */
const amount = (path) => specSlider(path, { get: resolved });

/** @returns {Record<string, Control[]>} */
const settings = () => ({
  decay: [strength("penalty.l2")],
  elimination: [strength("penalty.elimination")],
  stopping: [amount("stop.patience")],
  dropout: [amount("model.dropout")],
  sharing: [
    amount("model.convolution.filters"),
    amount("model.convolution.size"),
    choose("Passes on", "model.convolution.pool", [
      ["true", "each filter’s mean"],
      ["false", "every position"],
    ]),
  ],
  ensemble: [
    amount("ensemble.members"),
    choose("They differ in", "ensemble.over", [
      ["seeds", "seed"],
      ["bootstrap", "seed and rows"],
    ]),
  ],
  posterior: [
    choose("Sampler", "posterior.method", [
      ["hamiltonian", "Hamiltonian"],
      ["langevin", "Langevin"],
    ]),
    amount("posterior.samples"),
    when(({ loss }) => loss === "squared", amount("posterior.noise")),
  ],
});

/** A list of activations fits only one number of layers, and a convolution is one more. @param {Remedy} remedy */
function oneActivation(remedy) {
  const activation = setting("model.activation");
  return remedy === REMEDIES.sharing && Array.isArray(activation) ? { "model.activation": activation[0] } : {};
}

/** Add the same run without it, and stay on this one. @param {Remedy} remedy */
function compare(remedy) {
  const selected = selectedIndex();
  const shape = remedy === REMEDIES.sharing && { "model.weights": null, edits: [] };
  addRun({ ...without(remedy, about()), ...oneActivation(remedy), ...shape, title: titleWithout(remedy) });
  updateView({ selected });
}

/** @param {Remedy} remedy @param {Control[]} controls */
function inUse(remedy, controls) {
  const title = `Add the same run without ${remedy.title.toLowerCase()}`;
  const comparing = button("compare", () => compare(remedy), { class: "link", title, "aria-label": title });
  const remove = iconButton("×", `Switch ${remedy.title.toLowerCase()} off`, () =>
    change({ ...without(remedy, about()), ...oneActivation(remedy) }),
  );
  const heading = {
    element: h("div", { class: "remedy" }, h("b", {}, remedy.title), comparing, remove),
    sync() {
      const hasTwin = runWithout(state.runs, /** @type {Run} */ (selectedRun()), remedy.field);
      showIf(comparing, !hasTwin && state.specs.length < MOST_RUNS);
    },
  };
  return when(() => isOn(remedy), group(h("div", { class: "section" }), heading, ...controls));
}

/** @returns {Control} */
function adder() {
  const select = menu("Add a remedy for overfitting", (name) => {
    change({ ...REMEDIES[name].on(about()), ...oneActivation(REMEDIES[name]) });
    showPanels(REMEDIES[name].panels);
    select.value = "";
  });
  return {
    element: select,
    sync() {
      const offered = Object.entries(REMEDIES).filter(
        ([, each]) => !isOn(each) && (!each.suits || each.suits(about())),
      );
      const choices = offered.map(([name, { title }]) => /** @type {[string, string]} */ ([name, title]));
      setChoices(select, [["", "Add a remedy for overfitting…"], ...choices], "");
    },
  };
}

export function remedyControls() {
  const blocks = Object.entries(settings()).map(([name, controls]) => inUse(REMEDIES[name], controls));
  return group(h("div", { class: "section", role: "group", "aria-label": "Against overfitting" }), adder(), ...blocks);
}
