// The settings of the remedies that the selected run uses.

import { button, h, showIf } from "../../base/dom.js";
import { remembered } from "../../base/numbers.js";
import { dropdown, group, specSlider, when } from "../../controls/widgets.js";
import { isOn, oneActivation, REMEDIES, resolved, titleWithout, without } from "../../state/remedies.js";
import { addRun, change, changeEditable, editableSetting, MOST_RUNS } from "../../state/setup.js";
import { selectedIndex, selectedRun, state, updateView } from "../../state/store.js";

/** @typedef {import("../../state/remedies.js").Remedy} Remedy */

const about = () => /** @type {Run} */ (selectedRun()).about;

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
    specSlider("model.convolution.size", {
      get: resolved,
      set: (path, size) => change({ [path]: Math.min(size, ...about().settings.model.convolution.shape) }),
    }),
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

/** Add the same run without it, and stay on this one. @param {Remedy} remedy */
function compare(remedy) {
  const selected = selectedIndex();
  const shape = remedy === REMEDIES.sharing && { "model.weights": null, edits: [] };
  addRun({ ...without(remedy, about()), ...oneActivation(remedy), ...shape, title: titleWithout(remedy) });
  updateView({ selected });
}

/** @param {Remedy} remedy @param {Control[]} controls */
function inUse(remedy, controls) {
  const comparing = button("Compare without it", () => compare(remedy));
  const off = button("Switch off", () => change({ ...without(remedy, about()), ...oneActivation(remedy) }));
  const heading = {
    element: h("div", { class: "heading" }, h("b", {}, remedy.title), comparing, off),
    sync() {
      const hasTwin = state.specs.some(({ title }) => title === titleWithout(remedy));
      const isPrior = remedy === REMEDIES.decay && about().settings.posterior && !about().bowls; // and so needed
      showIf(comparing, !isPrior && !hasTwin && state.specs.length < MOST_RUNS);
      showIf(off, !isPrior);
    },
  };
  const block = h("div", { class: "remedy", role: "group", "aria-label": remedy.title });
  return when(() => isOn(remedy), group(block, heading, ...controls));
}

/** @type {Panel} */
export const remedySettings = {
  id: "remedies",
  title: "Against overfitting",
  place: "under",
  applies: ({ kind }) => kind === "network",
  mount(frame) {
    const blocks = Object.entries(settings()).map(([name, controls]) => inUse(REMEDIES[name], controls));
    const all = group(frame.body.appendChild(h("div", { class: "remedies" })), ...blocks);
    const sync = remembered((/** @type {unknown[]} */ ..._) => all.sync(state));
    return {
      update({ specs, runs, view, playing, dragging }) {
        sync(specs, runs, view.selected, playing || view.step, dragging);
        const isUsed = Object.values(REMEDIES).some(isOn);
        frame.say(isUsed ? "" : "This run uses no remedy. Choose one at the foot of the set-up.");
      },
    };
  },
};
