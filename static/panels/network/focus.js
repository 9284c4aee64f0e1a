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
export function layerName(about, layer) {
  if (layer === about.layers.length - 1) return "output layer";
  return layer < convolutions(about) ? "convolution" : `hidden layer ${layer + 1 - convolutions(about)}`;
}

/** How many layers come before those of `model.hidden`. @param {About} about */
export const convolutions = ({ settings }) => Number(Boolean(settings.model.convolution));

/** @param {About} about @param {number} layer @param {number} input */
export function inputName(about, layer, input) {
  if (layer > convolutions(about)) return `unit ${input + 1}`;
  if (!convolutions(about)) return about.data.features[input];
  if (!layer) return `place ${input + 1}`;
  const each = about.layers[1].inputs / about.layers[0].units;
  return `filter ${Math.floor(input / each) + 1}${each > 1 ? ` at ${(input % each) + 1}` : ""}`;
}

/** The hidden unit under the pointer, as [layer, unit]. The decision surface shows it in place of the output. @type {number[] | null} */
export let pointedUnit = null;

/** @param {number[] | null} unit */
export function pointAt(unit) {
  if (String(unit) === String(pointedUnit)) return;
  pointedUnit = unit;
  update({});
}
