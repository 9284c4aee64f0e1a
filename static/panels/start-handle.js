// The starting weights, as a handle to drag or to move with the arrow keys.

import { h, showIf } from "../base/dom.js";
import { draggable } from "../draw/drag.js";
import { change, isFunction, read, selectedSpec } from "../state/setup.js";

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEY_STEP = 8; // pixels

const field = () => (isFunction(selectedSpec()) ? "start" : "model.weights");

/** @param {import("../draw/chart.js").Chart} chart @returns {(about: About, pair: number[] | null, height?: number) => void} Places the handle. With one weight, it sits at this height. */
export function startHandle(chart) {
  const name = "Start · drag me, or move the starting weights with the arrow keys";
  const handle = h(
    "button",
    { type: "button", class: "handle", "data-role": "start", "aria-label": name, hidden: true },
    h("span", {}, "start · drag me"),
  );
  chart.element.append(handle);
  let [start, pair] = [
    [0, 0],
    [0, 1],
  ];

  /** @param {{clientX: number, clientY: number}} place */
  function moveTo(place) {
    const at = chart.pointer(place);
    if (at) change({ [field()]: start.map((value, k) => (k === pair[0] ? at.x : k === pair[1] ? at.y : value)) });
    handle.classList.add("used");
  }
  draggable(handle, () => moveTo);
  handle.addEventListener("keydown", (event) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    const { x, y, width, height } = handle.getBoundingClientRect();
    moveTo({
      clientX: x + width / 2 + KEY_STEP * ARROWS[event.key][0],
      clientY: y + height / 2 + KEY_STEP * ARROWS[event.key][1],
    });
  });

  return (about, shownPair, height) => {
    const { frame } = chart;
    if (!frame || !about.start || !shownPair) return showIf(handle, false);
    // The spec is ahead of the results, so the handle keeps up with the pointer.
    const given = read(selectedSpec(), field());
    [start, pair] = [given?.length === about.size ? given : about.start, shownPair];
    const [left, top] = [frame.x(start[pair[0]]), frame.y(height ?? start[pair[1]])];
    showIf(
      handle,
      Math.abs(2 * (left - frame.left) - frame.width) <= frame.width + 9 &&
        Math.abs(2 * (top - frame.top) - frame.height) <= frame.height + 9,
    );
    handle.style.translate = `${left}px ${top}px`;
  };
}
