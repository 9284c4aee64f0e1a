// Every panel, and those that each family of models opens with.

import { KINDS } from "../state/kinds.js";
import { family } from "../state/store.js";
import { scaling } from "./course/scaling.js";
import { timing } from "./course/timing.js";
import { data, fit } from "./data.js";
import { error } from "./error.js";
import { formula } from "./formula.js";
import { curve } from "./function/curve.js";
import { hills, terrain } from "./function/terrain.js";
import { backprop } from "./network/backprop.js";
import { between } from "./network/between.js";
import { decision } from "./network/decision.js";
import { diagram } from "./network/diagram.js";
import { hidden } from "./network/hidden.js";
import { landscape, relief } from "./network/landscape.js";
import { layers } from "./network/layers.js";
import { sharpness } from "./network/sharpness.js";
import { slope } from "./network/slope.js";
import { bowl } from "./neuron/bowl.js";
import { sections } from "./neuron/sections.js";
import { stepCut } from "./neuron/step-cut.js";
import { surface } from "./neuron/surface.js";
import { differences } from "./race/differences.js";
import { forces } from "./race/forces.js";
import { modes } from "./race/modes.js";
import { results } from "./race/results.js";
import { REMEDY_PANELS } from "./remedies/all.js";
import { coefficients } from "./scoring/coefficients.js";
import { mistakes, worst } from "./scoring/mistakes.js";
import { predict } from "./scoring/predict.js";
import { score } from "./scoring/score.js";
import { weights } from "./weights.js";

/** @type {Panel[]} */
const PANELS = [
  surface,
  formula,
  data,
  bowl,
  sections,
  stepCut,
  error,
  weights,
  diagram,
  backprop,
  decision,
  fit,
  landscape,
  relief,
  slope,
  layers,
  hidden,
  sharpness,
  between,
  scaling,
  timing,
  terrain,
  curve,
  hills,
  results,
  differences,
  forces,
  modes,
  score,
  mistakes,
  worst,
  coefficients,
  predict,
  ...REMEDY_PANELS,
];

/** The first goes in the middle. One that does not apply to the model in hand is passed over. @type {Record<string, string[]>} */
const DEFAULT_PANELS = {
  neuron: ["surface", "formula", "data", "bowl", "sections", "step", "error", "weights"],
  function: ["terrain", "curve", "formula", "results", "error", "hills", "forces", "modes"],
  layer: ["network", "backprop", "decision", "fit", "landscape", "error"],
  upload: ["error", "score", "predict", "decision", "fit", "data", "coefficients", "mistakes", "worst"],
  network: ["network", "backprop", "decision", "fit", "landscape", "error"],
};

/** @param {About} about */
export function panelsFor(about) {
  const kind = KINDS[about.kind];
  if (!kind) return PANELS.filter((panel) => panel.applies(about));
  return [
    ...kind.panels.filter((panel) => panel.applies(about)),
    ...PANELS.filter(({ id }) => kind.borrows.includes(id)),
  ];
}

/** @param {About} about */
export const openingPanels = (about) =>
  KINDS[about.kind]?.opening ?? DEFAULT_PANELS[about.settings.data?.id ? "upload" : family(about)];
