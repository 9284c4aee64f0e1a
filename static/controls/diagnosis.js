// A quiet card that says what is wrong with the selected run, and offers a fix that the server has tried.

import { button, byId, h, showIf } from "../base/dom.js";
import { remembered } from "../base/numbers.js";
import { KINDS } from "../state/kinds.js";
import { onDemand } from "../state/patience.js";
import { addSpec, MOST_RUNS } from "../state/setup.js";
import { isAtRest, onFrame, redraw, selectedRun, state } from "../state/store.js";

/** @param {Json} finding @param {boolean} hasRoom */
function item({ message, fix, fix_title, fix_result }, hasRoom) {
  if (!fix) return h("li", {}, message);
  const title = hasRoom ? "Run the fix beside the original" : "Remove a run first";
  const tryIt = button("Try it", () => addSpec({ ...fix, title: fix_title }), { disabled: !hasRoom, title });
  return h(
    "li",
    {},
    message,
    h("div", { class: "fix" }, tryIt, h("b", {}, `Fix: ${fix_title}. `), h("span", { class: "muted" }, fix_result)),
  );
}

export function showDiagnosis() {
  const [card, diagnoses] = [byId("diagnosis"), onDemand("/preview/diagnosis")];
  const show = remembered((/** @type {Json | null} */ found, /** @type {boolean} */ hasRoom) => {
    /** @type {Json[]} */
    const findings = found?.findings ?? [];
    const verdict = found ? (found.error ?? (findings.length ? "" : "nothing wrong found")) : "looking…";
    card.replaceChildren(
      h("h2", {}, "Diagnosis ", h("span", {}, verdict)),
      h("ul", {}, ...findings.map((each) => item(each, hasRoom))),
    );
  });
  /** @type {Run | undefined} */
  let examined;
  let timer = 0;
  onFrame(() => {
    const about = selectedRun()?.about;
    const run = KINDS[about?.kind ?? ""] || about?.settings.posterior ? undefined : selectedRun();
    showIf(card, run);
    // Trying fixes costs the server more than the run did, so it waits until the visitor has stopped changing things.
    if (run?.stopReason && run.serial !== examined?.serial) {
      clearTimeout(timer);
      if (isAtRest() || state.playing) examined = run;
      else timer = setTimeout(redraw, 300);
    }
    const found = examined
      ? diagnoses.get([examined.serial], () => [{ run: examined?.reference }], examined.serial)
      : null;
    const isCurrent = found?.tag === run?.serial;
    card.inert = !isCurrent;
    show(found, state.specs.length < MOST_RUNS);
  });
}
