// The kind `perceptron` in the playground.

import { section } from "../../controls/widgets.js";

/** @type {Kind} */
export const perceptron = {
  presets: {},
  panels: [],
  borrows: ["error"],
  opening: ["error"],
  controls: () => section("Data"),
  ofOneRun: /^(title|seed)\b/,
};
