// The kind `perceptron` in the playground.

import { bound } from "./bound.js";
import { boundary } from "./boundary.js";
import { cases } from "./cases.js";
import { cone } from "./cone.js";
import { dataControls, ruleControls } from "./controls.js";
import { correction } from "./correction.js";
import { labellings } from "./labellings.js";
import { proof } from "./proof.js";
import { PRESETS } from "./setups.js";
import { tally } from "./tally.js";
import { wiring } from "./wiring.js";

/** @type {Kind} */
export const perceptron = {
  presets: PRESETS,
  panels: [cone, correction, boundary, proof, bound, tally, cases, wiring, labellings],
  borrows: ["differences"],
  opening: ["cone", "correction", "boundary", "proof", "bound"],
  controls: dataControls,
  training: ruleControls,
  ofOneRun: /^(title|seed|shuffle|pick|pocket|model|data\.(terms|degree))\b/,
  variation: ({ about }) => ({ shuffle: true, seed: about.settings.seed + 1 }),
  onTable: (data) => ({ kind: "perceptron", title: "Pocket", data, pocket: true, stop: { steps: 1000 } }),
  lossName: "share of mistakes",
};
