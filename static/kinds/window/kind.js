// The kind `window` in the playground.

import { section } from "../../controls/widgets.js";

/** @type {Kind} */
export const wordWindow = {
  presets: {},
  panels: [],
  borrows: ["error"],
  opening: ["error"],
  controls: () => section("Data"),
  ofOneRun: /^(title|seed)\b/,
};
