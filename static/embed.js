// An embed: saved runs in a frame on another site, with the panels and controls that its address names.

import { byId, menu, setChoices, setText, showIf } from "./base/dom.js";
import { clamp } from "./base/numbers.js";
import { pagePath, ROOT } from "./base/root.js";
import { startBench } from "./bench.js";
import { chosenControls } from "./controls/chosen.js";
import { showControls } from "./controls/showing.js";
import { watchSize } from "./draw/canvas.js";
import { boardPanels, showOnly } from "./panels/board.js";
import { offeredControls } from "./stage/fields.js";
import { addressOf, fromSaved } from "./state/address.js";
import { family, notify, onChange, onFrame, redraw, selectedRun, state, update, updateView } from "./state/store.js";

const PANEL = [340, 260]; // the least room for one, in pixels

const query = new URLSearchParams(location.search);
const listed = (/** @type {string} */ name) => (query.get(name) ?? "").split(",").filter(Boolean);

/** No request of this page carries the visitor's cookie. A key of its own lets it delete the drafts that it starts. */
function askAsNobody() {
  const [key, plainFetch] = [crypto.getRandomValues(new Uint32Array(8)).join("-"), fetch];
  globalThis.fetch = (address, request) =>
    plainFetch(address, { ...request, credentials: "omit", headers: { ...request?.headers, "Ravine-Embed": key } });
}

/** As many panels as fit. A menu leads to the others. */
function fitPanels() {
  let [size, first, fitted] = [[0, 0], "", ""];
  const pages = menu("Panel", (id) => {
    first = id;
    updateView({ enlarged: null });
  });
  byId("embed-bar").prepend(pages);
  watchSize(byId("board"), (...measured) => {
    size = measured;
    redraw();
  });
  onFrame(() => {
    const panels = boardPanels();
    const [columns, rows] = size.map((length, k) => clamp(Math.floor(length / PANEL[k]), 1, panels.length || 1));
    const count = columns * rows;
    const groups = panels.flatMap((_, k) => (k % count ? [] : [panels.slice(k, k + count)]));
    const shown = groups.find((group) => group.some(({ id }) => id === first)) ?? groups[0] ?? [];
    showIf(pages, groups.length > 1);
    setChoices(
      pages,
      groups.map((group) => [group[0].id, group.map(({ title }) => title).join(", ")]),
      shown[0]?.id ?? "",
    );
    byId("board").style.setProperty("--columns", String(Math.ceil(shown.length / Math.ceil(shown.length / columns))));
    const ids = shown.map(({ id }) => id);
    // What changes within a frame is not drawn, so this waits until after it.
    if (fitted !== String(ids)) setTimeout(() => showOnly(ids));
    fitted = String(ids);
  });
}

/** The saved runs' link or, once something has been changed, the address of the changed set-up. @param {string} saved */
function linkToPlayground(saved) {
  /** @type {unknown[]} */
  let linked = [];
  onFrame(({ specs, view, opened, playing, dragging }) => {
    const run = selectedRun();
    if (!run || playing || dragging || (linked[0] === specs && linked[1] === view)) return;
    linked = [specs, view];
    const panels = view.panels.any ? { [family(run.about)]: view.panels.any } : view.panels;
    byId("playground").setAttribute("href", opened ? saved : addressOf(specs, { ...view, panels }));
    showIf(byId("again"), !opened);
  });
}

function namedControls() {
  const about = selectedRun()?.about;
  const offered = about ? offeredControls(about) : [];
  const wanted = listed("controls").flatMap((name) => offered.filter(({ field }) => field === name));
  return chosenControls(wanted, state.specs.length);
}

/** A panel that the run does not have, or a slip in its name, must not leave the frame empty. */
function requirePanels() {
  onFrame(({ runs, view }) => {
    if (!runs.length || !view.panels.any || boardPanels().length) return;
    setTimeout(() => {
      notify("address", `This run has none of these panels: ${listed("panels").join(", ")}.`);
      updateView({ panels: {} });
    });
  });
}

async function open() {
  const id = pagePath().split("/")[2];
  const saved = await fromSaved(id);
  const panels = listed("panels").length ? { any: listed("panels") } : saved.view.panels;
  const start = { ...saved, view: { ...saved.view, enlarged: null, panels }, playing: false, notices: state.notices };
  const begin = () => update(start);
  begin();
  onChange(({ opened, specs }) => opened && specs !== opened.specs && update({ opened: null }));
  byId("again").addEventListener("click", begin);
  const same = new URLSearchParams([...query].filter(([name]) => name === "view" || name === "with"));
  linkToPlayground(`${ROOT}/r/${id}?${same}`);
}

askAsNobody();
await startBench(() => {
  showControls(byId("controls"), namedControls);
  fitPanels();
  requirePanels();
});
await open().catch((error) => {
  setText(byId("waiting"), `This embed cannot be opened. ${error.message}`);
  showIf(byId("transport"), false);
});
