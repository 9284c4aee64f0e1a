// The runs being compared. The selected one is the one that the training controls change.

import { h, iconButton, setText, showIf } from "../base/dom.js";
import { ENDINGS, number } from "../base/format.js";
import { indexes } from "../base/numbers.js";
import { KINDS } from "../state/kinds.js";
import { addRun, MOST_RUNS, removeRun, setting } from "../state/setup.js";
import { lastStep, phaseAt, runTitle, selectedIndex, selectedRun, state, updateView } from "../state/store.js";
import { group, link, section, when } from "./widgets.js";

/** @param {Run | undefined} run */
function standing(run) {
  if (!run) return "";
  if (!run.stopReason)
    return run.stored?.status === "paused"
      ? "paused"
      : `${Math.floor((100 * lastStep(run)) / run.about.planned_steps)}%`;
  const [first] = run.about.phases;
  return ENDINGS[run.stopReason] ?? (first ? `ε ${number(first.rate)}` : "");
}

/** @param {number} index @param {boolean} isFixed @returns {Control} */
function row(index, isFixed) {
  const [title, note] = [h("span", { class: "swatched", style: `--swatch: var(--run-${index})` }), h("small")];
  const choose = h("button", { type: "button", onclick: () => updateView({ selected: index }) }, title, note);
  const remove = iconButton("×", `Remove run ${index + 1}`, () => removeRun(index));
  const element = h("div", { class: "run", style: `--swatch: var(--run-${index})` }, choose, remove);
  return {
    element,
    sync({ specs, runs }) {
      showIf(element, index < specs.length);
      showIf(remove, specs.length > 1 && !isFixed);
      setText(title, runTitle(index));
      setText(note, standing(runs[index]));
      note.classList.toggle("bad", runs[index]?.stopReason === "diverged");
      choose.setAttribute("aria-pressed", String(index === selectedIndex()));
    },
  };
}

function addVariation() {
  const run = selectedRun();
  if (!run) return;
  const rate = phaseAt(run, 0)?.rate;
  const usual = rate ? { "optimizer.learning_rate": Number((rate / 2).toPrecision(2)) } : { seed: setting("seed") + 1 };
  addRun({ title: `Run ${state.specs.length + 1}`, ...(KINDS[run.about.kind]?.variation?.(run) ?? usual) });
}

/** @param {boolean} isFixed Whether runs can only be selected, and not removed. */
export const runList = (isFixed) =>
  group(h("div", { class: "runs" }), ...indexes(MOST_RUNS).map((index) => row(index, isFixed)));

export function runControls() {
  const adder = when(() => state.specs.length < MOST_RUNS, link("+ Add a run to compare", addVariation));
  return section("Runs", runList(false), adder);
}
