// The held-out sequence that the pictures follow, and how its symbols are written.

import { h, setValue } from "../../base/dom.js";
import { option, setOptions } from "../../state/store.js";

const ID = "rnn-unrolled"; // Both panels show the same sequence, so they share this option.

/** @type {Record<string, string>} */
const BLANKS = { " ": "␣", "\n": "↵", "\t": "⇥" };

/** @param {string} symbol */
export const visible = (symbol) => BLANKS[symbol] ?? symbol;

export const needsSequence = () => ({
  show: ["unrolled"],
  focus: { "rnn.sequence": Math.min(option(ID, "sequence", 0), 1e9) },
});

/** @param {PanelFrame} frame @returns {(about: About, shown: number) => void} */
export function sequencePicker({ tools }) {
  const input = h("input", { type: "number", min: 1, "aria-label": "Held-out sequence", title: "Held-out sequence" });
  input.addEventListener(
    "input",
    () => input.valueAsNumber >= 1 && setOptions(ID, { sequence: Math.round(input.valueAsNumber) - 1 }),
  );
  tools.append("sequence", input);
  return ({ sequences }, shown) => {
    if (input.max !== String(sequences.held_out)) input.max = sequences.held_out;
    setValue(input, String(shown + 1));
  };
}
