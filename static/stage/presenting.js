// Presentation mode. The page's own panels fill the screen, magnified, so type and lines grow inside the plots too.

import { button, byId, h, iconButton, setText } from "../base/dom.js";
import { clamp } from "../base/numbers.js";
import { magnify } from "../draw/canvas.js";
import { boardPanels, showOnly } from "../panels/board.js";
import { onFrame, state, update, updateView } from "../state/store.js";

const PANEL = [380, 300]; // the room that a panel needs before it is magnified, in pixels
const LEAST = [720, 520]; // and that the whole screen needs
const [BARS, CONTROLS] = [84, 340];
const LEGEND = [
  ["Space", "play"],
  ["← →", "step"],
  ["↑ ↓", "panel"],
  ["1–9", "add or hide"],
  ["A", "all"],
  ["C", "controls"],
  ["+ −", "size"],
  ["Esc", "leave"],
];

/** The panels on the screen, and the one that was enlarged before. @type {{ids: string[], before: string | null} | null} */
let showing = null;
let boost = 1;

const allIds = () => boardPanels().map(({ id }) => id);

/** The grid in which the panels can be magnified most. */
function fit() {
  if (!showing) return;
  const [count, aside] = [showing.ids.length, document.body.matches(".with-controls") ? CONTROLS : 0];
  const room = (/** @type {number} */ columns) =>
    Math.min(
      innerWidth / Math.max(LEAST[0], columns * PANEL[0] + aside),
      innerHeight / Math.max(LEAST[1], Math.ceil(count / columns) * PANEL[1] + BARS),
    );
  const columns = showing.ids.reduce((best, _, k) => (room(k + 1) > room(best) ? k + 1 : best), 1);
  byId("board").style.setProperty("--columns", String(columns));
  magnify(Math.max(1, room(columns)) * boost);
}

/** @param {string[]} wanted */
function show(wanted) {
  const ids = allIds().filter((id) => wanted.includes(id));
  if (!showing || !ids.length) return;
  showing.ids = ids;
  fit();
  showOnly(ids);
  updateView({ enlarged: ids.length === 1 ? ids[0] : null });
}

/** @param {number} by */
function turn(by) {
  const [all, from] = [allIds(), showing?.ids.at(by > 0 ? -1 : 0) ?? ""];
  show([all.at((all.indexOf(from) + by) % all.length) ?? ""]);
}

/** @param {string} id */
function toggle(id) {
  const ids = showing?.ids ?? [];
  show(ids.includes(id) ? ids.filter((each) => each !== id) : [...ids, id]);
}

/** @param {number} factor */
function resize(factor) {
  boost = clamp(boost * factor, 0.6, 1.5);
  fit();
}

function enter() {
  const [all, before] = [allIds(), state.view.enlarged];
  if (!all.length) return;
  showing = { ids: [], before };
  document.body.classList.add("presenting", "fitted");
  // Where full screen is refused, the window will do.
  document.documentElement.requestFullscreen?.().catch(() => {});
  show([all.find((id) => id === before) ?? all[0]]);
}

function leave() {
  if (!showing) return;
  const { before } = showing;
  showing = null;
  document.body.classList.remove("presenting", "fitted", "with-controls");
  if (document.fullscreenElement) document.exitFullscreen();
  magnify(1);
  showOnly([]);
  updateView({ enlarged: before });
}

/** The timeline has its own. A presenter's remote sends Page Up and Page Down. @type {Record<string, () => void>} */
const KEYS = {
  arrowdown: () => turn(1),
  pagedown: () => turn(1),
  arrowup: () => turn(-1),
  pageup: () => turn(-1),
  a: () => show(showing?.ids.length === allIds().length ? allIds().slice(0, 1) : allIds()),
  c: () => [document.body.classList.toggle("with-controls"), fit()],
  "+": () => resize(1.1),
  "=": () => resize(1.1),
  "-": () => resize(1 / 1.1),
  escape: leave,
  ...Object.fromEntries([..."123456789"].map((digit, k) => [digit, () => toggle(allIds()[k])])),
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  const [key, { target }] = [event.key?.toLowerCase(), event];
  if (!showing || !KEYS[key] || event.altKey || event.ctrlKey || event.metaKey) return;
  const users = key.startsWith("arrow") ? "input, .handle" : "input:not([type=range], [type=checkbox])";
  const taken = key === "escape" ? "dialog" : `${users}, select, textarea, dialog`;
  if (target instanceof Element && target.closest(taken)) return;
  event.preventDefault();
  event.stopPropagation();
  KEYS[key]();
}

export function showPresenting() {
  if (document.body.matches(".embed")) return;
  const place = h("b", { role: "status" });
  const keys = LEGEND.map(([key, use]) => h("span", {}, h("kbd", {}, key), ` ${use}`));
  const present = button(
    "Present",
    () => {
      present.blur(); // The space bar is to play.
      if (showing) leave();
      else enter();
      update({});
    },
    { class: "present" },
  );
  const [back, on] = [iconButton("‹", "Previous panel", () => turn(-1)), iconButton("›", "Next panel", () => turn(1))];
  byId("transport").append(present, h("p", { class: "shortcuts" }, h("span", {}, back, place, on), ...keys));
  addEventListener("keydown", onKey, true);
  addEventListener("resize", fit);
  // In full screen, the browser keeps Escape for itself.
  addEventListener("fullscreenchange", () => document.fullscreenElement || leave());
  onFrame(() => {
    setText(present, showing ? "Leave" : "Present");
    if (!showing) return;
    const all = allIds();
    // The controls can bring another model, with other panels.
    if (all.length && !showing.ids.every((id) => all.includes(id))) setTimeout(() => show(all.slice(0, 1)));
    setText(place, `Panel ${showing.ids.map((id) => all.indexOf(id) + 1).join(", ")} of ${all.length}`);
  });
}
