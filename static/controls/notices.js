// What the visitor must be told: a refusal, a lost connection, a run that diverged.

import { byId, h, setText } from "../base/dom.js";
import { number, whole } from "../base/format.js";
import { remembered } from "../base/numbers.js";
import { lastStep, onFrame, phaseAt, runTitle, state } from "../state/store.js";

/** @param {Run} run @param {number} index */
function trouble(run, index) {
  const { rate, stable_rate } = phaseAt(run, lastStep(run)) ?? {};
  if (run.stopReason === "failed") return `${runTitle(index)} failed: ${run.stored?.error}`;
  if (run.stopReason === "deleted") return `${runTitle(index)} has been deleted by its owner.`;
  if (run.stopReason === "undefined")
    return `${runTitle(index)} ended at update ${whole(lastStep(run))}: from there the expression or its slope is undefined.`;
  if (run.stopReason !== "diverged") return "";
  const cause =
    stable_rate && rate > stable_rate
      ? `Its rate ${number(rate)} is above the stability limit ${number(stable_rate)}.`
      : "Try a lower learning rate.";
  return `${runTitle(index)} diverged at update ${whole(lastStep(run))}. ${cause}`;
}

const DISAGREES =
  "This step was recomputed here, and does not agree with the stored run: rounding differs between machines and versions. The curves are the stored ones.";

export function showNotices() {
  const show = remembered((/** @type {string} */ texts) => {
    byId("notices").replaceChildren(
      ...texts
        .split("\n")
        .filter(Boolean)
        .map((text) => h("p", { class: "notice" }, text)),
    );
    document.body.classList.toggle("noticing", Boolean(texts.trim()));
  });
  onFrame(() => {
    const { refused, ...others } = state.notices;
    const undo = document.getElementById("again") ? "“Start again”" : "Back";
    const stale = refused && state.runs.length ? `${refused} (${undo} undoes the change.)` : refused;
    const troubles = state.runs.map(trouble).filter(Boolean);
    const more = troubles.length > 1 ? ` (And ${troubles.length - 1} more.)` : "";
    show(
      [
        stale,
        ...Object.values(others),
        troubles[0] && troubles[0] + more,
        state.moment?.agrees === false ? DISAGREES : "",
      ].join("\n"),
    );
    const waiting = document.getElementById("waiting");
    if (waiting && refused) setText(waiting, "This set-up cannot be run. Choose Playground above to start afresh.");
  });
}
