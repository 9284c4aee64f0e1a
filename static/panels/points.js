// Moving, adding and removing examples with the pointer. The first edit turns a built-in data set into inline rows.

import { button, h, showIf } from "../base/dom.js";
import { indexes } from "../base/numbers.js";
import { draggable } from "../draw/drag.js";
import { canEditRows, currentRows, setRows } from "../state/rows.js";
import { notify, redraw, selectedRun } from "../state/store.js";

const TOOLS = [
  ["move", "✥", "Move points"],
  ["add", "+", "Add points"],
  ["remove", "−", "Remove points"],
];
const REACH = 14; // pixels
const BRUSH_GAP = 14;

/**
 * @typedef {object} Layout How examples appear in the chart.
 * @property {(x: number[], y: any) => number[]} place
 * @property {(x: number[], y: any, at: {x: number, y: number}) => [number[], any]} moved
 * @property {(about: About) => any} [label] The class to draw with. With one, dragging adds a trail of points.
 */

/** @param {PanelFrame} frame @param {import("../draw/chart.js").Chart} chart @param {() => Layout | null} currentLayout */
export function editablePoints(frame, chart, currentLayout) {
  let tool = "move";
  const buttons = TOOLS.map(([name, sign, title]) => button(sign, () => use(name), { "aria-label": title, title }));
  const group = h("div", { class: "segments", role: "group", "aria-label": "Tool" }, ...buttons);
  frame.tools.append(group);

  /** @param {string} name */
  function use(name) {
    tool = name;
    for (const [k, each] of buttons.entries()) each.setAttribute("aria-pressed", String(TOOLS[k][0] === name));
    redraw();
  }
  use(tool);

  draggable(chart.element, (event) => {
    const [about, layout, at, pixels] = [selectedRun()?.about, currentLayout(), chart.pointer(event), chart.frame];
    if (!about || !layout || !at?.inside || !pixels || !canEditRows(about)) return null;
    const { x, y } = currentRows(about);
    if (tool === "add" && layout.label) return brush(about, layout, event);
    if (tool === "add") {
      const mean = indexes(x[0].length).map((i) =>
        Number((x.reduce((sum, row) => sum + row[i], 0) / x.length).toPrecision(4)),
      );
      const move = mover(about, layout, x.length, mean, 0);
      move(event);
      return move;
    }
    const distances = x.map((row, k) => {
      const [across, up] = layout.place(row, y[k]);
      return Math.hypot(pixels.x(across) - at.left, pixels.y(up) - at.top);
    });
    const nearest = distances.indexOf(Math.min(...distances));
    if (distances[nearest] > REACH) return null;
    if (tool === "move") return mover(about, layout, nearest, x[nearest], y[nearest]);
    const left = { x: x.toSpliced(nearest, 1), y: y.toSpliced(nearest, 1) };
    const isEnough = about.data.classes ? new Set(left.y).size > 1 : left.y.length > 0;
    if (isEnough) setRows(about, left);
    else
      notify(
        "refused",
        `That point is needed: there must be ${about.data.classes ? "two classes" : "an example"} to learn from.`,
      );
    return () => {};
  });

  /** @param {About} about @param {Layout} layout @param {number} row @param {number[]} inputs @param {any} target */
  function mover(about, layout, row, inputs, target) {
    const { x, y } = currentRows(about);
    return (/** @type {PointerEvent} */ event) => {
      const at = chart.pointer(event);
      if (!at) return;
      const [newInputs, newTarget] = layout.moved(inputs, target, at);
      setRows(about, { x: x.toSpliced(row, 1, newInputs), y: y.toSpliced(row, 1, newTarget) });
    };
  }

  /** @param {About} about @param {Layout} layout @param {PointerEvent} first */
  function brush(about, layout, first) {
    let last = [Infinity, Infinity];
    const paint = (/** @type {PointerEvent} */ event) => {
      if (Math.hypot(event.clientX - last[0], event.clientY - last[1]) < BRUSH_GAP || !chart.pointer(event)?.inside)
        return;
      last = [event.clientX, event.clientY];
      mover(about, layout, currentRows(about).x.length, [0, 0], layout.label?.(about))(event);
    };
    paint(first);
    return paint;
  }

  return {
    sync: (/** @type {About} */ about) => showIf(group, currentLayout() && canEditRows(about)),
    isAdding: () => tool === "add",
  };
}
