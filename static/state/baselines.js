// How well a constant and a linear model do on a run's data.

import { onDemand } from "./patience.js";
import { isAtRest, redraw, state } from "./store.js";

const source = onDemand("/preview/view");
/** @type {{key: string, reference: Run["reference"]} | undefined} */
let asked;
let timer = 0;

/** By part and baseline, or null until they have come. @param {Run} run @returns {Json | null} */
export function baselinesOf(run) {
  if (run.about.kind !== "network") return null;
  const key = JSON.stringify(run.about.settings.data);
  if (key !== asked?.key) {
    // Dragging a point changes the data with every move, and the path should not wait for these.
    clearTimeout(timer);
    if (isAtRest() || state.playing || !asked) asked = { key, reference: run.reference };
    else timer = setTimeout(redraw, 300);
  }
  const found = asked && source.get([asked.key], () => [{ run: asked?.reference, name: "baselines" }], asked.key);
  return found?.tag === key && !found.error ? found : null;
}

/** @param {About} about @returns {Record<string, string>} */
export const baselineNames = ({ data }) => ({
  linear: "a linear model",
  constant: data.classes ? "always the commonest class" : "always the mean",
});
