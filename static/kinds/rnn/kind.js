// The kind `rnn` in the playground.

import { section } from "../../controls/widgets.js";

/** @type {Kind} */
export const rnn = {
  presets: {},
  panels: [],
  borrows: ["error"],
  opening: ["error"],
  controls: () => section("Data"),
  ofOneRun: /^(title|seed)\b/,
};
