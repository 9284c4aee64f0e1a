// Waiting until a panel shows the cursor's step, with all that belongs to it.

import { ApiError } from "../base/api.js";
import { hurry } from "../draw/chores.js";
import { isAwaitingPicture, RECONNECTING } from "../state/patience.js";
import { cursor, lastStep, redraw, runTitle, selectedIndex, selectedRun, state } from "../state/store.js";

/** @param {HTMLElement} panel */
function isComplete(panel) {
  const run = selectedRun();
  if (state.notices.connection === RECONNECTING) throw new ApiError("The server cannot be reached.", 0);
  if (!run) return false;
  const hasMoment = state.moment?.step === Math.min(cursor(), lastStep(run));
  if (!hasMoment && state.notices.picture) throw new Error(state.notices.picture);
  return hasMoment && !isAwaitingPicture() && !hurry(panel) && !panel.querySelector("[aria-busy=true]");
}

/** What has come is drawn in the next frame, and that may call for more. @param {HTMLElement} panel @param {AbortSignal} [signal] */
export async function completed(panel, signal) {
  for (let wasComplete = false; ;) {
    redraw();
    await new Promise(requestAnimationFrame);
    signal?.throwIfAborted();
    const isNow = isComplete(panel);
    if (isNow && wasComplete) return;
    wasComplete = isNow;
  }
}

/** Such as "batch-descent-error-surface". @param {HTMLElement} panel */
export const fileName = (panel) =>
  `${runTitle(selectedIndex()).slice(0, 40)} ${panel.ariaLabel}`
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join("-");
