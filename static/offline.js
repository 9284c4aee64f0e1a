// A run in one HTML file: the playground's panels and timeline, with packed answers in place of a server.

import { answerWith } from "./base/api.js";
import { byId, h, setText } from "./base/dom.js";
import { ENDINGS, whole } from "./base/format.js";
import { lastAtMost } from "./base/numbers.js";
import { startBench } from "./bench.js";
import { answersFrom, NEEDS_ENGINE } from "./exports/answers.js";
import { whatPanelsNeed } from "./panels/board.js";
import { openingPanels } from "./panels/registry.js";
import { checkedView } from "./state/address.js";
import { loadSaved } from "./state/results.js";
import { family, notify, onChange, runTitle, state, update } from "./state/store.js";

const NOTICE_TIME = 4000; // milliseconds
const ALL_ENGINE = ["predict", "remedies"]; // panels that would have nothing to show

/** @param {string} id Of an element that holds gzip in base64. */
function unpacked(id) {
  const text = atob(byId(id).textContent);
  const bytes = new Uint8Array(text.length);
  for (let k = 0; k < text.length; k++) bytes[k] = text.charCodeAt(k);
  byId(id).remove();
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream, { headers: { "Content-Type": "text/javascript;charset=utf-8" } });
}

async function loadPlotly() {
  const src = URL.createObjectURL(await unpacked("packed-plotly").blob());
  await new Promise((onload, onerror) => document.head.append(h("script", { src, onload, onerror })));
}

/** Between two kept steps, the cursor goes to the one that it was heading for. @param {number[]} steps */
function keepCursorOn(steps) {
  let before = Infinity;
  onChange(({ view, playing }) => {
    const [step, below] = [view.step ?? Infinity, lastAtMost(steps, view.step ?? Infinity)];
    if (steps[below] !== step && below < steps.length - 1) {
      const isLeaving = !playing && step > before && steps[below] === before;
      state.view = { ...view, step: steps[below + Number(isLeaving)] };
    }
    before = state.view.step ?? Infinity;
  });
}

/** What the engine would have to compute anew under these options. @param {View["options"]} options */
function subjectUnder(options) {
  const { view } = state;
  state.view = { ...view, options };
  const { plane, i, j, through } = options.landscape ?? {};
  const subject = JSON.stringify([whatPanelsNeed(), plane, i, j, through, options.capacity]);
  state.view = view;
  return subject;
}

/** An edit is undone, and so is a menu's choice that would leave the old numbers under a new name. @param {Spec[]} specs */
function refuseChanges(specs) {
  let [{ options }, timer] = [state.view, 0];
  onChange(({ view }) => {
    const isRefocused = view.options !== options && subjectUnder(view.options) !== subjectUnder(options);
    if (isRefocused) state.view = { ...view, options };
    options = state.view.options;
    if (!isRefocused && state.specs === specs) return;
    state.specs = specs;
    notify("offline", NEEDS_ENGINE);
    clearTimeout(timer);
    timer = setTimeout(() => notify("offline"), NOTICE_TIME);
  });
}

/** @param {View} view @param {About} about */
function playable(view, about) {
  const ids = view.panels[family(about)] ?? view.panels.any ?? openingPanels(about);
  return { ...view, enlarged: null, panels: { any: ids.filter((id) => !ALL_ENGINE.includes(id)) } };
}

/** @param {number[]} steps @param {number} count Of runs. */
function describe(steps, count) {
  const kept = steps.length > steps[steps.length - 1] ? "every step" : `${whole(steps.length)} of its steps`;
  setText(byId("copy-note"), `An offline copy, with ${kept}. Editing needs Ravine.`);
  for (let k = 0; count > 1 && k < count; k++)
    byId("run-key").append(h("li", { class: "swatched", style: `--swatch: var(--run-${k})` }, runTitle(k)));
}

const [packed] = await Promise.all([unpacked("packed-answers").json(), loadPlotly()]);
const steps = packed.moments.map((/** @type {Moment} */ moment) => moment.step);
ENDINGS.exported = "unfinished";
answerWith(answersFrom(packed));
const specs = await loadSaved(packed.runs.map((/** @type {Json} */ _, /** @type {number} */ k) => String(k)));
const view = playable(checkedView(packed.view), packed.runs[packed.view.selected].item.about);
Object.assign(state, { specs, view, opened: { specs, address: "" } });
// These come first, so that nothing else sees what they undo.
keepCursorOn(steps);
refuseChanges(specs);
await startBench(() => describe(steps, specs.length));
update({});
