// The kind `boltzmann` in the playground.

import { dataControls } from "./data-controls.js";
import { distribution, states } from "./distribution.js";
import { filters, reconstructions, samples } from "./images.js";
import { machine, phases } from "./links.js";
import { presets } from "./presets.js";
import { likelihood, race } from "./progress.js";
import { trainingControls } from "./training-controls.js";

const OPENING = [distribution, race, filters, machine, phases, reconstructions, samples, likelihood];

/** @type {Kind} */
export const boltzmann = {
  presets,
  panels: [...OPENING, states],
  borrows: ["error", "differences"],
  opening: OPENING.map(({ id }) => id),
  controls: dataControls,
  training: trainingControls,
  ofOneRun: /^(?!data\b|machine$|stop\b|fine_tuning\.labels$)/,
  lossName: "loss",
};
