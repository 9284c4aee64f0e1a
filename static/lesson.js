// A lesson: the playground's panels, under the few controls that the lesson names.

import { api } from "./base/api.js";
import { button, byId, h, setText } from "./base/dom.js";
import { number, whole } from "./base/format.js";
import { pagePath } from "./base/root.js";
import { startBench } from "./bench.js";
import { chosenControls } from "./controls/chosen.js";
import { noteLessonsKnown } from "./controls/first-visit.js";
import { showControls } from "./controls/showing.js";
import { addressOf, checkedView } from "./state/address.js";
import { patiently } from "./state/patience.js";
import { family, onFrame, selectedRun, state, update } from "./state/store.js";

/** @type {Json[]} */
const setups = JSON.parse(byId("setups").textContent);
const tabs = setups.length > 1 ? setups.map((each) => button(each.title, () => open(each))) : [];
let setup = setups[0];

/** @param {Json} chosen */
function open(chosen) {
  setup = chosen;
  for (const [k, tab] of tabs.entries()) tab.setAttribute("aria-pressed", String(setups[k] === setup));
  byId("board").classList.toggle("stacked", !setup.view.columns);
  const view = checkedView({ selected: setup.runs.length - 1, ...setup.view, panels: { any: setup.panels } });
  // The old runs go at once: the new panels may not suit them.
  update({ specs: [...setup.runs], runs: [], moment: null, view, playing: false });
}

/** As a book prints it: 96,250 and 0.000152, and 8.08 × 10⁻⁹ for the very small. @param {number} value */
function inProse(value) {
  const size = Math.abs(value);
  if (size >= 1000) return whole(Math.round(value)).replace("-", "−");
  if (size >= 1e-5) return String(Number(value.toPrecision(3))).replace("-", "−");
  const raised = (/** @type {string} */ digits) => digits.replace(/\d/g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)]);
  return number(value).replace(/e−(\d+)/, (_, power) => ` × 10⁻${raised(power)}`);
}

async function fillNumbers() {
  const { numbers } = await patiently(() => api("GET", pagePath()));
  for (const place of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-number]"))) {
    const value = numbers[place.dataset.number ?? ""];
    setText(place, typeof value === "string" ? value : inProse(value));
  }
}

function linkToPlayground() {
  /** @type {unknown[]} */
  let linked = [];
  onFrame(({ specs, view, playing, dragging }) => {
    const run = selectedRun();
    if (!run || playing || dragging || (linked[0] === specs && linked[1] === view)) return;
    linked = [specs, view];
    byId("playground").setAttribute(
      "href",
      addressOf(specs, { ...view, panels: { [family(run.about)]: view.panels.any } }),
    );
  });
}

noteLessonsKnown();
if (tabs.length) byId("board").before(h("div", { id: "tabs", role: "group", "aria-label": "Set-up" }, ...tabs));
byId("again").addEventListener("click", () => open(setup));
await startBench(() => {
  showControls(
    byId("controls"),
    () => chosenControls(setup.controls, state.specs.length),
    () => setup,
  );
  linkToPlayground();
});
open(setup);
// The server trains the runs again for these, so they wait until the pictures have theirs.
let isAsked = false;
onFrame(({ runs }) => {
  if (!isAsked && runs.length) fillNumbers();
  isAsked ||= runs.length > 0;
});
