// Set-ups to start from, and the settings that suit each data set.

import { KINDS } from "./kinds.js";
import { REMEDY_PRESETS } from "./remedies.js";
import { dataSetOf, isNetwork, read, reconciled, selectedSpec, withoutWeights, withValues } from "./setup.js";
import { freshView, state, update } from "./store.js";
import { onSurface, race } from "./surfaces.js";

/** @type {Record<string, string[]>} */
export const DATA_FOR = {
  neuron: ["linear", "cashier", "cashier_together", "engel"],
  logistic: ["gaussians", "moons", "xor", "circle", "drawn"],
  softmax: ["iris", "penguins", "digits", "spiral"],
  network: [
    "circle",
    "xor",
    "gaussians",
    "moons",
    "spiral",
    "plane",
    "bumps",
    "wave",
    "step",
    "vee",
    "shifted",
    "iris",
    "penguins",
    "digits",
    "drawn",
  ],
};

const CASHIER = { "model.bias": false, "model.weights": [50, 50, 50], shuffle: false };

/** For a neuron: what goes with each data set, and the rates for the full batch and for online learning. @type {Record<string, Json>} */
const NEURON = {
  linear: {
    rates: [0.3, 0.35],
    set: {
      "data.points": 6,
      "data.noise": 0.1,
      "data.seed": 38,
      "model.bias": false,
      "model.weights": [-2.4, 1.2],
      shuffle: false,
      stop: { steps: 40 },
    },
  },
  cashier: { rates: [0.04, 1 / 35], set: { ...CASHIER, stop: { steps: 100 } } },
  cashier_together: { rates: [0.04, 1 / 35], set: { ...CASHIER, stop: { steps: 600 } } },
  engel: {
    rates: [0.05, 0.03],
    set: {
      "data.split": [1, 0, 0],
      "model.bias": true,
      "model.weights": [-1, 1.2],
      shuffle: true,
      stop: { steps: 200 },
    },
  },
};

/** For a network: hidden layers, rate, batch size and updates. @type {Record<string, [number[], number, number, number]>} */
const NETWORK = {
  circle: [[4, 2], 0.1, 20, 2000],
  xor: [[6, 2], 0.1, 20, 2000],
  spiral: [[12, 12], 0.1, 20, 10000],
  bumps: [[8, 8], 0.1, 10, 10000],
  wave: [[6], 0.1, 10, 10000],
  step: [[6], 0.05, 10, 6000],
  vee: [[6], 0.05, 10, 6000],
  shifted: [[8], 0.2, 20, 4000],
  digits: [[32], 0.2, 32, 2000],
};

/** The rates above are for plain descent. @param {Spec} spec @param {number | string} rate */
const rateFor = (spec, rate) => ((spec.optimizer?.name ?? "sgd") === "sgd" ? rate : "auto");

/** @param {string} name */
const networkFor = (name) => NETWORK[name] ?? NETWORK.circle;

/** @param {string} name @returns {Json} */
function dataNamed(name) {
  if (name !== "drawn") return { name, seed: 0, ...(name === "spiral" && { scale: "standardize" }) };
  const x = [
    [-4, -4],
    [-3, -2],
    [4, 4],
    [3, 2],
  ];
  return { source: "inline", task: "classification", x, y: [0, 0, 1, 1] };
}

/** @param {Spec} spec @param {string} name */
function onNeuronData(spec, name) {
  const { rates, set } = NEURON[name];
  const rate = rateFor(spec, spec.batch_size === "full" ? rates[0] : spec.batch_size === 1 ? rates[1] : "auto");
  const model = { init: "gaussian", init_scale: 2 };
  return withValues(spec, { data: dataNamed(name), model, edits: [], "optimizer.learning_rate": rate, ...set });
}

/** @param {Spec} spec @param {string} name */
function asSuits(spec, name) {
  const [hidden, rate, batch, steps] = networkFor(name);
  return withValues(spec, {
    "model.hidden": hidden,
    "optimizer.learning_rate": rateFor(spec, rate),
    batch_size: batch,
    stop: { steps, ...(spec.stop?.patience && { patience: spec.stop.patience }) },
  });
}

/** @param {string} name @param {Json} [set] */
const network = (name, set = {}) => withValues(asSuits({ title: "Network", data: dataNamed(name) }, name), set);

/** @param {string} name @param {number} rate @param {Json} [set] */
const layer = (name, rate, set = {}) =>
  withValues(
    { data: dataNamed(name), optimizer: { learning_rate: rate }, batch_size: "full", stop: { steps: 300 } },
    set,
  );

/** @type {Record<string, Preset>} */
const PRESETS = {
  neuron: {
    title: "Linear neuron",
    step: 5,
    specs: () =>
      [
        { title: "Batch descent", batch_size: "full" },
        { title: "Online (delta rule)", batch_size: 1 },
      ].map((spec) => onNeuronData(spec, "linear")),
  },
  logistic: {
    title: "Logistic neuron",
    step: 60,
    panels: { layer: ["landscape", "formula", "decision", "error", "slope"] },
    specs: () =>
      [
        { title: "Cross-entropy", loss: "cross_entropy" },
        { title: "Squared error", loss: "squared" },
      ].map((own) =>
        layer("gaussians", 0.5, {
          ...own,
          "data.noise": 0.5,
          "data.points": 200,
          model: { bias: false, weights: [-3, -1.5] },
          "stop.steps": 600,
        }),
      ),
  },
  softmax: { title: "Softmax regression", specs: () => [layer("iris", 0.5, { title: "Softmax" })] },
  network: { title: "Network", specs: () => [network("circle")] },
  function: { title: "Typed surface", step: 30, specs: () => race("ravine", ["sgd", "rmsprop", "adam", "momentum"]) },
  race: {
    title: "Race of eight optimizers",
    example: true,
    specs: () =>
      race("rosenbrock", ["sgd", "nesterov", "adagrad", "rprop", "adam", "conjugate_gradient", "newton", "momentum"]),
  },
  noise: {
    title: "Noise escapes a poor minimum",
    example: true,
    specs: () =>
      [0, 2].map((noise) =>
        onSurface(
          { title: noise ? "Noisy gradients" : "Exact gradients", noise, optimizer: { schedule: { name: "cosine" } } },
          "bumpy",
        ),
      ),
  },
  spiral: { title: "Three-arm spiral", example: true, specs: () => [network("spiral", { "data.arms": 3 })] },
  digits: { title: "Handwritten digits", example: true, specs: () => [network("digits", { "model.init_scale": 0.2 })] },
  curve: { title: "Fitting a curve", example: true, specs: () => [network("wave")] },
  deep: {
    title: "Six layers of eight",
    example: true,
    specs: () => [network("circle", { "model.hidden": [8, 8, 8, 8, 8, 8], "optimizer.learning_rate": 0.03 })],
  },
};

/** @returns {Record<string, Preset>} */
export const allPresets = () =>
  Object.assign({}, PRESETS, REMEDY_PRESETS, ...Object.values(KINDS).map(({ presets }) => presets));

/** @param {string} name @returns {{specs: Spec[], view: View}} */
export function preset(name) {
  const { step = null, panels = {}, options = {}, specs: make } = allPresets()[name];
  const specs = make();
  return { specs, view: { ...freshView(), selected: specs.length - 1, step, panels, options } };
}

/** Which of the models in the menu this is. @param {About} about */
export function modelName({ kind, layers, data }) {
  if (kind !== "network") return kind;
  if (layers.length > 1) return "network";
  return !data.classes ? "neuron" : data.classes.length === 2 ? "logistic" : "softmax";
}

/** Keep the runs and put other data under them. A network that the visitor has reshaped stays as it is. @param {string} name */
export function chooseData(name) {
  const before = selectedSpec();
  const hidden = String(read(before, "model.hidden") ?? "");
  const untouched = hidden === String(networkFor(dataSetOf(before) ? before.data?.name : "drawn")[0]);
  const classes = name === "drawn" ? 2 : state.catalog.data_sets[name].classes;
  const specs = state.specs.map((spec) => {
    if (!isNetwork(spec)) return spec;
    const loss = classes && !(dataSetOf(before)?.classes === 0) ? spec.loss : null;
    const smoothing = classes ? (spec.label_smoothing ?? 0) : 0;
    const fitted = withValues(withoutWeights(spec), {
      loss,
      label_smoothing: smoothing,
      threshold: 0.5,
      "model.output": null,
      // A convolution suits only inputs that lie on a ring or in an image.
      "model.convolution": ["shifted", "digits"].includes(name) && spec.model?.convolution ? {} : null,
      ...(spec.posterior && { "posterior.noise": null }),
      ...(spec.stop?.patience && name === "drawn" && { "stop.patience": null }), // No row of it is held out.
    });
    if (name in NEURON) return onNeuronData(fitted, name);
    const moved = withValues(fitted, { data: dataNamed(name) });
    if (!hidden) return withValues(moved, { "model.bias": true, ...(name === "spiral" && { "data.arms": 3 }) });
    const activation = read(spec, "model.activation");
    return untouched && !Array.isArray(activation) ? asSuits(moved, name) : moved;
  });
  update({ specs: specs.map(reconciled) });
}

/** For saved runs that are opened side by side. @type {View["panels"]} */
export const COMPARISON_PANELS = {
  neuron: ["surface", "results", "differences", "error", "weights"],
  layer: ["landscape", "results", "differences", "error", "between"],
  network: ["landscape", "results", "differences", "error", "between"],
  function: ["terrain", "curve", "results", "differences", "error", "forces"],
};
