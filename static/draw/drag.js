// Dragging with a mouse, a pen or a finger.

import { state, update } from "../state/store.js";

/**
 * @param {HTMLElement} element
 * @param {(event: PointerEvent) => ((event: PointerEvent) => void) | null} grab Returns what to do on each move, or
 *   null to leave the event to Plotly and the page.
 */
export function draggable(element, grab) {
  /** @type {((event: PointerEvent) => void) | null} */
  let move = null;
  const claim = (/** @type {Event} */ event) => {
    if (!move) return;
    event.preventDefault();
    event.stopPropagation();
  };
  const press = (/** @type {PointerEvent} */ event) => {
    if (event.button !== 0) return;
    move = grab(event);
    if (move) element.setPointerCapture(event.pointerId);
    claim(event);
  };
  element.addEventListener("pointerdown", press, true);
  element.addEventListener("touchstart", claim, { capture: true, passive: false });
  element.addEventListener("pointermove", (event) => move?.(event));
  element.addEventListener("lostpointercapture", ({ target }) => {
    if (target === element) move = null;
  });
}

/** While a slider or a handle is held, axes stay still and the address bar waits. */
export function noticeDragging() {
  const press = (/** @type {PointerEvent} */ { target, button }) => {
    if (button === 0 && target instanceof Element && target.closest("[type=range], .chart")) update({ dragging: true });
  };
  addEventListener("pointerdown", press, true);
  for (const end of ["pointerup", "pointercancel"])
    addEventListener(end, () => state.dragging && update({ dragging: false }), true);
}
