// The kind `window` in the playground.

import { trainingControls } from "../../controls/training.js";
import { withValues } from "../../state/setup.js";
import { windowControls } from "./controls.js";
import { oneWindow } from "./one-window.js";
import { sentences } from "./sentences.js";
import { f1, tally } from "./tally.js";
import { vectors } from "./vectors.js";

/** @param {string} title @param {Json} changes @returns {Spec} */
const run = (title, changes) =>
  withValues({ kind: "window", title, optimizer: { name: "adam", learning_rate: 0.01 } }, changes);

/** @type {Kind} */
export const wordWindow = {
  presets: {
    window: {
      title: "Word windows",
      specs: () => [
        run("Frozen vectors", { "model.retrain": false }),
        run("Retrained vectors", { "model.retrain": true }),
      ],
    },
    "window-width": {
      title: "Word windows: one word or five",
      example: true,
      specs: () => [
        run("One word", { "model.width": 1, "model.retrain": false }),
        run("Five words", { "model.width": 5, "model.retrain": false }),
      ],
    },
    "window-margin": {
      title: "Word windows: the max-margin loss",
      example: true,
      specs: () => [run("Max-margin", { loss: "max_margin", "stop.steps": 120 })],
    },
  },
  panels: [vectors, oneWindow, sentences, tally, f1],
  borrows: ["error", "results", "differences", "landscape", "relief", "sharpness"],
  opening: ["word-vectors", "one-window", "sentences", "word-tally", "word-f1", "error"],
  controls: windowControls,
  training: trainingControls,
  ofOneRun: /^(title|seed|model|loss|optimizer|batch_size|shuffle|penalty|edits)\b/,
  variation: ({ about }) => ({ "model.width": about.settings.model.width === 1 ? 5 : 1 }),
  lossName: "loss",
};
