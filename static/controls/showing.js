// Keeps a set of controls in step with the state.

import { sameItems } from "../base/numbers.js";
import { palette } from "../draw/palette.js";
import { kindOf } from "../state/kinds.js";
import { selectedSpec } from "../state/setup.js";
import { onFrame, redraw, selectedRun, state } from "../state/store.js";
import { group } from "./widgets.js";

const WHILE_DRAGGING = 60; // milliseconds between updates, which leaves the time to the pictures

/**
 * @param {HTMLElement} holder @param {(kind: string) => Control[]} build Called anew when the kind or `subject` changes.
 * @param {() => unknown} [subject]
 */
export function showControls(holder, build, subject = () => "") {
  /** @type {Control | undefined} */
  let controls;
  /** @type {unknown[][]} */
  let [shownFor, builtFor] = [[], []];
  let shownAt = 0;
  onFrame(() => {
    const { specs, runs, view, playing, dragging, fromHere, notices } = state;
    const now = [specs, runs, view.selected, playing ? null : view.step, playing, dragging, fromHere, notices, palette];
    const kind = selectedRun()?.about.kind;
    // Until the results of another kind come, the old kind's controls would put their fields into its spec.
    const isStale = Boolean(kind) && kind !== kindOf(selectedSpec());
    holder.classList.toggle("stale", isStale);
    if (!kind || isStale || sameItems(now, shownFor)) return;
    if (dragging && performance.now() - shownAt < WHILE_DRAGGING) return void setTimeout(redraw, WHILE_DRAGGING);
    [shownFor, shownAt] = [now, performance.now()];
    if (!controls || !sameItems([kind, subject()], builtFor)) {
      const hadFocus = holder.contains(document.activeElement);
      holder.replaceChildren();
      [controls, builtFor] = [group(holder, ...build(kind)), [kind, subject()]];
      if (hadFocus) holder.querySelector("select")?.focus();
    }
    controls.sync(state);
  });
}
