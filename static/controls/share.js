// Saving the runs behind a link, and the bar that a saved run is shown under.

import { api } from "../base/api.js";
import { button, byId, h, setText, showIf } from "../base/dom.js";
import { moveToSaved } from "../state/address.js";
import { markSaved, resultOf } from "../state/results.js";
import { cursor, notify, onFrame, state, timelineEnd, update } from "../state/store.js";

/** A stored run is used again if it is the visitor's, or is being passed on unchanged. @param {Spec} spec @param {number} index */
function reference(spec, index) {
  const stored = resultOf(index)?.stored;
  return stored && stored.title === (spec.title ?? "") && (stored.owned || state.opened) ? stored.id : spec;
}

async function share() {
  const { specs } = state;
  const view = { ...state.view, step: state.view.step === null && cursor() === timelineEnd() ? null : cursor() };
  const link = /** @type {HTMLInputElement} */ (byId("shared-link"));
  try {
    const { url, runs } = await api("POST", "/shares", { runs: specs.map(reference), view });
    notify("refused");
    if (specs === state.specs) {
      markSaved(runs);
      moveToSaved(url);
    }
    link.value = url;
  } catch (error) {
    return notify("refused", `Not saved. ${/** @type {Error} */ (error).message}`);
  }
  /** @type {HTMLDialogElement} */ (byId("shared")).showModal();
  link.select();
  // Browsers offer the clipboard only on https and on this machine itself.
  const isCopied = await navigator.clipboard?.writeText(link.value).then(
    () => true,
    () => false,
  );
  setText(byId("shared-note"), isCopied ? "The link is on your clipboard." : "Copy the link from here.");
}

/** The visitor's own saved runs that are still training. */
const ownUnfinished = () => state.runs.filter((run) => run.stored?.owned && run.stored.saved && !run.stopReason);

/** @param {string} action */
async function manage(action) {
  try {
    await Promise.all(ownUnfinished().map((run) => api("POST", `/runs/${run.stored?.id}/${action}`)));
  } catch (error) {
    notify("refused", /** @type {Error} */ (error).message);
  }
}

export function showSharing() {
  const shareButton = /** @type {HTMLButtonElement} */ (byId("share"));
  let isSharing = false;
  shareButton.addEventListener("click", async () => {
    if (isSharing) return;
    isSharing = true;
    await share();
    isSharing = false;
  });
  const [hold, goOn, stop] = [
    ["Hold", "pause"],
    ["Resume", "resume"],
    ["Cancel", "cancel"],
  ].map(([text, action]) =>
    button(text, () => manage(action), { "aria-label": `${text} training`, title: `${text} training on the server` }),
  );
  const fork = button("Fork", () => update({ specs: [...state.specs] }), {
    title: "Make a copy to change. Any edit does that too; the original stays as it is.",
  });
  byId("saved").append(h("span", { class: "muted" }, "Saved · read-only"), hold, goOn, stop, fork);
  onFrame(({ opened, runs, specs }) => {
    shareButton.disabled = runs.length !== specs.length;
    showIf(byId("saved"), opened);
    const isPaused = ownUnfinished().some((run) => run.stored?.status === "paused");
    showIf(hold, ownUnfinished().length && !isPaused);
    showIf(goOn, isPaused);
    showIf(stop, ownUnfinished().length);
  });
}
