// The unit that the diagram and the backpropagation panel are both looking at.

import { clamp } from "../../base/numbers.js";
import { option, setOptions, update } from "../../state/store.js";

/** Stages run up through the layers and down again. @param {About} about */
export function focusOf({ layers, data }) {
  const stage = clamp(option("backprop", "stage", 0), 0, 2 * layers.length - 1);
  const isForward = stage < layers.length;
  const layer = isForward ? stage : 2 * layers.length - 1 - stage;
  const unit = Math.min(option("backprop", "unit", 0), layers[layer].units - 1);
  return { stage, isForward, layer, unit, example: Math.min(option("backprop", "example", 0), data.training - 1) };
}

/** @param {About} about @param {number} layer @param {number} unit */
export function focusOn(about, layer, unit) {
  setOptions("backprop", { stage: focusOf(about).isForward ? layer : 2 * about.layers.length - 1 - layer, unit });
}

/** For a request. @param {About | undefined} about */
export function unitFocus(about) {
  if (!about) return {};
  const { layer, unit, example } = focusOf(about);
  return { layer, unit, example };
}

/** @param {About} about @param {number} layer */
export const layerName = ({ layers }, layer) =>
  layer === layers.length - 1 ? "output layer" : `hidden layer ${layer + 1}`;

/** @param {About} about @param {number} layer @param {number} input */
export const inputName = ({ data }, layer, input) => (layer ? `unit ${input + 1}` : data.features[input]);

/** The hidden unit under the pointer, as [layer, unit]. The decision surface shows it in place of the output. @type {number[] | null} */
export let pointedUnit = null;

/** @param {number[] | null} unit */
export function pointAt(unit) {
  if (String(unit) === String(pointedUnit)) return;
  pointedUnit = unit;
  update({});
}
