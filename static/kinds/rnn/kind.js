// The kind `rnn` in the playground.

import { runSettings, taskControls } from "./controls.js";
import { gradientLength, lags } from "./gradients.js";
import { sample } from "./sample.js";
import { sharedWeights, states } from "./states.js";
import { unrolled } from "./unrolled.js";

/** @param {string} title @param {Spec} [fields] @returns {Spec} */
const run = (title, fields) => ({ kind: "rnn", title, ...fields });

/** @param {number} delay */
const memory = (delay) => ({ task: "memory", delay, seed: 0 });

/** Large starting weights make the states chaotic, and the surface full of cliffs. @param {number} clip */
const amongCliffs = (clip) => ({
  data: memory(40),
  model: { units: 32, gain: 2 },
  optimizer: { name: "sgd", learning_rate: 0.3, clip },
  stop: { steps: 400 },
});

/** @type {Kind} */
export const rnn = {
  presets: {
    rnn: { title: "Recurrent network", specs: () => [run("Recurrent net")] },
    rnn_delay: {
      title: "Long delay: tanh against LSTM",
      example: true,
      step: 8,
      panels: { rnn: ["rnn-lags", "rnn-states", "error", "rnn-length"] },
      specs: () => [run("tanh", { data: memory(50) }), run("LSTM", { data: memory(50), model: { cell: "lstm" } })],
    },
    rnn_clipping: {
      title: "Exploding gradients and clipping",
      example: true,
      panels: { rnn: ["rnn-length", "rnn-states", "error", "rnn-lags"] },
      specs: () => [run("Not clipped", amongCliffs(0)), run("Clipped", amongCliffs(0.5))],
    },
    rnn_truncation: {
      title: "Truncation hides the cause",
      example: true,
      specs: () => [run("Whole sequence", { data: memory(20) }), run("Cut at 4", { data: memory(20), truncation: 4 })],
    },
    rnn_addition: {
      title: "Binary addition",
      example: true,
      specs: () => [run("Adder", { data: { task: "addition" }, model: { units: 4 }, stop: { steps: 1000 } })],
    },
  },
  panels: [unrolled, sample, states, lags, gradientLength, sharedWeights],
  borrows: ["error", "results", "differences", "landscape", "relief", "sharpness"],
  opening: ["rnn-unrolled", "rnn-sample", "rnn-states", "error", "rnn-lags", "rnn-weights", "rnn-length"],
  controls: taskControls,
  training: runSettings,
  ofOneRun: /^(title|seed|model|truncation|optimizer|batch_size|shuffle|edits)\b/,
  variation: ({ about }) =>
    about.settings.model.cell === "tanh"
      ? { "model.cell": "lstm", title: "LSTM" }
      : { "model.cell": "tanh", title: "tanh" },
  lossName: "cross-entropy",
};
