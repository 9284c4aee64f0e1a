// The remedies for overfitting: how each is switched on and off, and set-ups that show it beside the same run without it.

import { read, selectedSpec, setting, withValues } from "./setup.js";
import { selectedRun } from "./store.js";

/**
 * @typedef {object} Remedy
 * @property {string} title
 * @property {string} field It is in use if this has a value.
 * @property {0 | null} off That field's value without it.
 * @property {(about: About) => Json} on The changes that switch it on.
 * @property {string[]} panels Its pictures. Those that do not suit the model are passed over.
 * @property {string[]} board What they are shown among, unless the visitor has chosen the panels.
 * @property {(about: About) => unknown} [suits]
 */

const HELD_OUT = 0.3;

/** Of these, the first that suits the model goes in the middle. */
const ANSWERS = ["surface", "decision", "fit", "data"];

/** @type {Record<string, Remedy>} */
export const REMEDIES = {
  decay: {
    title: "Weight decay",
    field: "penalty.l2",
    off: 0,
    on: () => ({ "penalty.l2": 0.01 }),
    panels: ["histogram", "penalty"],
    board: ANSWERS,
  },
  elimination: {
    title: "Weight elimination",
    field: "penalty.elimination",
    off: 0,
    on: () => ({ "penalty.elimination": 0.01 }),
    panels: ["histogram", "penalty"],
    board: ANSWERS,
  },
  stopping: {
    title: "Early stopping",
    field: "stop.patience",
    off: null,
    on({ settings: { data } }) {
      const [training, validation, test] = data.split;
      const split = [training * (1 - HELD_OUT), training * HELD_OUT, test];
      return { "stop.patience": 20, posterior: null, ...(!validation && { "data.split": split }) };
    },
    panels: ["stopping"],
    board: ANSWERS,
  },
  dropout: {
    title: "Dropout",
    field: "model.dropout",
    off: 0,
    on: () => ({ "model.dropout": 0.2, posterior: null }),
    panels: ["masks"],
    board: ["network", ...ANSWERS],
    suits: ({ layers }) => layers.length > 1,
  },
  sharing: {
    title: "Weight sharing",
    field: "model.convolution",
    off: null,
    on: ({ image }) => ({ "model.convolution": image ? { filters: 8, size: 3 } : { filters: 4, size: 5 } }),
    panels: ["filters", "responses"],
    board: ["network"],
    suits: ({ data }) => data.features.length > 5,
  },
  ensemble: {
    title: "Model averaging",
    field: "ensemble",
    off: null,
    on: () => ({ ensemble: { members: 8, over: "bootstrap" }, posterior: null }),
    panels: ["members", "member-errors"],
    board: ANSWERS,
  },
  posterior: {
    title: "Bayesian fitting",
    field: "posterior",
    off: null,
    on: ({ planned_steps }) => ({
      posterior: {},
      ...(planned_steps < 400 && { "stop.steps": 400, "stop.epochs": null }),
    }),
    panels: ["landscape", "member-errors"],
    board: ANSWERS,
    suits: ({ loss }) => loss !== "hinge",
  },
};

/** @param {Remedy} remedy */
export const boardFor = ({ board, panels }) => [...board, ...panels, "error", "remedies"];

/** Some defaults depend on the data, so they are as the server resolved them. @param {string} path */
export const resolved = (path) =>
  read(selectedSpec(), path) ?? read(selectedRun()?.about.settings ?? {}, path) ?? setting(path);

/** Whether the selected run uses it. @param {Remedy} remedy */
export const isOn = ({ field }) => Boolean(field === "stop.patience" ? resolved(field) : setting(field));

/** A list of activations fits only one number of layers, and a convolution is one more. @param {Remedy} remedy */
export function oneActivation(remedy) {
  const activation = setting("model.activation");
  return remedy === REMEDIES.sharing && Array.isArray(activation) ? { "model.activation": activation[0] } : {};
}

/** The changes that switch a remedy off. @param {Remedy} remedy @param {About} about @returns {Json} */
export const without = ({ field, off }, about) => ({
  [field]: off,
  // A run on an upload stops early by default, unless it is told how long to go on.
  ...(field === "stop.patience" && { "stop.steps": about.planned_steps }),
});

/** @param {Remedy} remedy */
export const titleWithout = ({ title }) => `No ${title.replace(/^(?!Bayes)./, (first) => first.toLowerCase())}`;

/** The latest other run that lacks this field's remedy. @param {Run[]} runs @param {Run} run @param {string[]} fields */
export const runWithout = (runs, run, ...fields) =>
  runs.findLast(
    ({ about }) =>
      about !== run.about && about.kind === "network" && !fields.some((field) => read(about.settings, field)),
  );

/** @param {Json} data @param {number[]} hidden @param {number} rate @param {number | "full"} batch @param {number} steps */
const roomy = (data, hidden, rate, batch, steps) => ({
  data: { seed: 0, ...data },
  model: { hidden },
  optimizer: { name: "adam", learning_rate: rate },
  batch_size: batch,
  stop: { steps },
});

// Each has few training rows for its weights, and many held-out ones to judge by.
const MOONS = roomy({ name: "moons", points: 300, noise: 0.5, split: [0.3, 0.7, 0] }, [16, 16], 0.01, 30, 2000);
const WAVE = roomy({ name: "wave", points: 60, noise: 0.3, split: [0.4, 0.6, 0] }, [16], 0.03, "full", 4000);
const SHIFTED = roomy({ name: "shifted", points: 200, split: [0.2, 0.8, 0] }, [8], 0.03, 20, 1000);
const DIGITS = withValues(roomy({ name: "digits", split: [0.06, 0.84, 0.1] }, [32], 0.003, 16, 1000), {
  "model.init_scale": 0.3,
});
const SPARSE_WAVE = withValues(roomy({ ...WAVE.data, seed: 1, split: [0.3, 0.7, 0] }, [12], 0.03, "full", 2000), {
  "penalty.l2": 0.002,
});
const LINE = {
  data: { name: "linear", seed: 0, inputs: 1, points: 8, noise: 0.5, offset: 0.7 },
  model: { weights: [-0.5, 1.2] },
  optimizer: { learning_rate: 0.1 },
  batch_size: "full",
  stop: { steps: 400 },
};

/** @param {string} name Of the remedy. @param {Spec} plain @param {Json} changes @returns {Preset} */
function beside(name, plain, changes, title = REMEDIES[name].title) {
  return {
    title,
    example: true,
    panels: { [plain.model.hidden ? "network" : "neuron"]: boardFor(REMEDIES[name]) },
    specs: () => [
      { ...plain, title: titleWithout(REMEDIES[name]) },
      withValues(plain, { ...changes, title: REMEDIES[name].title }),
    ],
  };
}

/** @type {Record<string, Preset>} */
export const REMEDY_PRESETS = {
  decay: beside("decay", MOONS, { "penalty.l2": 0.01 }),
  elimination: beside("elimination", MOONS, { "penalty.elimination": 0.01 }),
  stopping: beside("stopping", WAVE, { "stop.patience": 300 }),
  dropout: beside("dropout", MOONS, { "model.dropout": 0.2 }),
  sharing: beside("sharing", SHIFTED, { "model.convolution": { filters: 4, size: 5 } }),
  filters: beside("sharing", DIGITS, { "model.convolution": { filters: 8, size: 3 } }, "Weight sharing on digits"),
  ensemble: beside("ensemble", { ...MOONS, stop: { steps: 800 } }, { ensemble: { members: 8, over: "bootstrap" } }),
  posterior: beside("posterior", SPARSE_WAVE, { posterior: { noise: 0.3 } }),
  line: beside("posterior", LINE, { posterior: { noise: 0.5, samples: 100 } }, "Bayesian straight line"),
};
