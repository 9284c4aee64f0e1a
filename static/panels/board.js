// Puts the panels that suit the model on the page, and lets the visitor enlarge, close and add them.

import { byId, h, iconButton, menu, setChoices, setText, showIf } from "../base/dom.js";
import { pictureButton } from "../stage/picture-menu.js";
import { kindOf } from "../state/kinds.js";
import { selectedSpec, withValues } from "../state/setup.js";
import { family, onFrame, redraw, selectedRun, state, update, updateView } from "../state/store.js";
import { openingPanels, panelsFor } from "./registry.js";

const HURRY = 60; // milliseconds

/** A lesson's or an embed's panels are for `any` model. @param {About} about */
const chosenIds = (about) => state.view.panels[family(about)] ?? state.view.panels.any ?? openingPanels(about);

/** @param {About} about */
function chosenPanels(about) {
  const ids = chosenIds(about);
  const offered = panelsFor(about);
  return [...new Set(ids)].flatMap((id) => offered.filter((panel) => panel.id === id));
}

/** The panels on the board, whether or not they are in sight. */
export function boardPanels() {
  const about = selectedRun()?.about;
  return about ? chosenPanels(about) : [];
}

/** @type {string[]} */
let inSight = [];
/** @type {string | null} */
let attended = null;

/** Hide the other panels, without changing the view that links hold. With none, all show. @param {string[]} ids */
export function showOnly(ids) {
  inSight = ids;
  update({});
}

/** Leave the other panels as they are, and fetch nothing for them. Null ends that. @param {string | null} id */
export function attendTo(id) {
  attended = id;
  update({});
}

/** @param {About} about */
function visiblePanels(about) {
  const chosen = chosenPanels(about);
  const among = (/** @type {unknown[]} */ ids) => chosen.filter((panel) => ids.includes(panel.id));
  return [among([state.view.enlarged]), among(inSight)].find((panels) => panels.length) ?? chosen;
}

/** @param {About} about */
const livePanels = (about) => visiblePanels(about).filter(({ id }) => id === (attended ?? id));

/** @param {(ids: string[]) => string[]} changed */
function changePanels(changed) {
  const about = selectedRun()?.about;
  if (!about) return;
  const ids = chosenIds(about);
  updateView({ enlarged: null, panels: { ...state.view.panels, [family(about)]: changed(ids) } });
}

/** Put these beside the main panel, ahead of the others. @param {string[]} wanted */
export const showPanels = (wanted) =>
  changePanels(([main, ...others]) => [...new Set([...(main ? [main] : []), ...wanted, ...others])]);

export function whatPanelsNeed() {
  const about = selectedRun()?.about;
  const needs = about ? livePanels(about).map((panel) => panel.needs?.(state)) : [];
  return {
    show: [...new Set(needs.flatMap((each) => each?.show ?? []))],
    focus: withValues({}, Object.assign({}, ...needs.map((each) => each?.focus))),
  };
}

/** @param {Panel} panel */
function mount(panel) {
  const { id, title } = panel;
  const [tools, body] = [h("div", { class: "tools" }), h("div", { class: "body" })];
  const [sentence, facts] = [h("p", { class: "sentence" }), h("p", { class: "facts" })];
  facts.addEventListener("pointerenter", () => facts.setAttribute("title", facts.textContent)); // It may be cut short.
  const enlarge = iconButton("⤢", `Enlarge ${title}`, () =>
    updateView({ enlarged: state.view.enlarged === id ? null : id }),
  );
  const close = iconButton("×", `Close ${title}`, () => changePanels((ids) => ids.filter((each) => each !== id)));
  const heading = h("header", {}, h("h2", {}, title), tools, pictureButton(panel, attendTo), enlarge, close);
  const attributes = { "data-panel": id, "aria-label": title };
  const element = h("section", attributes, heading, sentence, body, facts);
  const frame = { id, body, tools, say: setText.bind(null, sentence), report: setText.bind(null, facts) };
  return { element, enlarge, ...panel.mount(frame) };
}

export function showBoard() {
  const [middle, side] = [h("div", { class: "middle" }), h("div", { class: "beside" })];
  const add = menu("Add a panel", (id) => changePanels((ids) => [...ids, id]));
  /** @type {Map<Panel, ReturnType<typeof mount>>} */
  const mounted = new Map();
  let arranged = "";
  let { runs } = state;
  let [changedAt, turn, catchUp] = [0, 0, 0];

  /** @param {About} about */
  function arrange(about) {
    const [chosen, visible] = [chosenPanels(about), visiblePanels(about)];
    const others = panelsFor(about).filter((panel) => !chosen.includes(panel));
    setChoices(
      add,
      [["", "Add a panel…"], ...others.map((panel) => /** @type {[string, string]} */ ([panel.id, panel.title]))],
      "",
    );
    add.disabled = !others.length;
    const signature = [about.kind, ...[chosen, visible].map((panels) => panels.map((panel) => panel.id))].join("|");
    if (signature === arranged) return;
    if (!arranged) {
      byId("board").replaceChildren(middle, side);
      document.getElementById("add-panel")?.append(add);
    }
    arranged = signature;
    for (const [panel, { element, destroy }] of mounted) {
      if (chosen.includes(panel)) continue;
      destroy?.();
      element.remove();
      mounted.delete(panel);
    }
    const isEnlarged = visible[0]?.id === state.view.enlarged;
    const main = chosen.find((panel) => panel.place !== "under" && panel.place !== "row");
    const inMiddle = (/** @type {Panel} */ panel) => panel === main || panel.place === "under";
    const added = chosen.filter((panel) => !mounted.has(panel));
    for (const panel of chosen) {
      const each = mounted.get(panel) ?? mount(panel);
      mounted.set(panel, each);
      each.element.className = `card panel ${panel === main ? "main" : (panel.place ?? "")}`;
      (inMiddle(panel) ? middle : side).append(each.element);
      showIf(each.element, visible.includes(panel));
      each.enlarge.setAttribute("aria-pressed", String(isEnlarged));
    }
    const beside = visible.filter((panel) => !inMiddle(panel));
    const tables = beside.filter((panel) => panel.isTable);
    const halves = beside.filter(({ place }) => place !== "row" && place !== "wide");
    for (const panel of tables) mounted.get(panel)?.element.classList.add("table");
    if (halves.length % 2) mounted.get(halves[halves.length - 1])?.element.classList.add("alone");
    side.classList.toggle("with-tables", tables.length > 0 && !isEnlarged);
    side.style.setProperty("--tables", String(tables.length));
    showIf(middle, visible.some(inMiddle));
    showIf(side, beside.length);
    byId("board").classList.toggle("enlarged", isEnlarged);
    if (added.length === 1) mounted.get(added[0])?.element.scrollIntoView({ block: "nearest" });
  }

  onFrame(() => {
    const run = selectedRun();
    // Panels read the spec too, and until its results come it may be of another kind.
    if (!run || run.about.kind !== kindOf(selectedSpec())) return;
    arrange(run.about);
    // While a drag keeps bringing new results, the main panel and the one in hand keep up, and the others take turns.
    if (state.runs !== runs) [runs, changedAt] = [state.runs, performance.now()];
    const isHurried = state.dragging && performance.now() - changedAt < HURRY;
    const panels = livePanels(run.about).map((panel) => mounted.get(panel));
    turn = (turn + 1) % (panels.length || 1);
    for (const [index, each] of panels.entries()) {
      if (!isHurried || index === turn || each?.element.matches(".main, :hover")) each?.update(state, run);
    }
    clearTimeout(catchUp);
    if (isHurried) catchUp = setTimeout(redraw, HURRY);
  });
  addEventListener("keydown", ({ key }) => key === "Escape" && state.view.enlarged && updateView({ enlarged: null }));
}
