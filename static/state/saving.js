// Saving the runs on show behind a link.

import { api } from "../base/api.js";
import { moveToSaved } from "./address.js";
import { markSaved, resultOf } from "./results.js";
import { cursor, notify, state, timelineEnd } from "./store.js";

/** A stored run is used again if it is the visitor's, or is being passed on unchanged. @param {Spec} spec @param {number} index */
function reference(spec, index) {
  const stored = resultOf(index)?.stored;
  return stored && stored.title === (spec.title ?? "") && (stored.owned || state.opened) ? stored.id : spec;
}

/** @returns {Promise<{url: string, runs: string[]}>} */
export async function saveRuns() {
  const { specs } = state;
  const view = { ...state.view, step: state.view.step === null && cursor() === timelineEnd() ? null : cursor() };
  const share = await api("POST", "/shares", { runs: specs.map(reference), view });
  notify("refused");
  if (specs === state.specs) {
    markSaved(share.runs);
    if (!document.body.matches(".lesson")) moveToSaved(share.url); // A lesson keeps its own address.
  }
  return share;
}
