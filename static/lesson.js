// A lesson: the playground's panels, under the few controls that the lesson names.

import { api } from "./base/api.js";
import { button, byId, setText } from "./base/dom.js";
import { number } from "./base/format.js";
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
  const view = checkedView({ selected: setup.runs.length - 1, ...setup.view, panels: { any: setup.panels } });
  // The old runs go at once: the new panels may not suit them.
  update({ specs: [...setup.runs], runs: [], moment: null, view, playing: false });
}

async function fillNumbers() {
  const { numbers } = await patiently(() => api("GET", pagePath()));
  for (const place of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-number]"))) {
    const value = numbers[place.dataset.number ?? ""];
    setText(place, typeof value === "string" ? value : number(value));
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
byId("tabs").append(...tabs);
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
