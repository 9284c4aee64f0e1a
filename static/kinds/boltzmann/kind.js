// The kind `boltzmann` in the playground.

import { section } from "../../controls/widgets.js";

/** @type {Kind} */
export const boltzmann = {
  presets: {},
  panels: [],
  borrows: ["error"],
  opening: ["error"],
  controls: () => section("Data"),
  ofOneRun: /^(title|seed)\b/,
};
