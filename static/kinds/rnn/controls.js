// The task, the cell, and how far and how hard the gradient is followed.

import { h } from "../../base/dom.js";
import { whole } from "../../base/format.js";
import { moreControls } from "../../controls/more.js";
import { trainingControls } from "../../controls/training.js";
import { group, link, remark, section, segments, specSlider, when } from "../../controls/widgets.js";
import { change, changeEditable, editableSetting, selectedSpec, setting } from "../../state/setup.js";
import { selectedRun, state, update } from "../../state/store.js";

/** @type {[string, string][]} */
const TASKS = [
  ["text", "Text"],
  ["memory", "Memory"],
  ["addition", "Addition"],
];
/** @type {[string, string][]} */
const CELLS = [
  ["tanh", "tanh"],
  ["lstm", "LSTM"],
];

/** Each task has its own usual size and length of run. @param {string} task */
function chooseTask(task) {
  const moved = (/** @type {Spec} */ spec) => ({
    ...spec,
    data: { task },
    model: { ...spec.model, units: null },
    stop: {},
  });
  update({ specs: state.specs.map((spec) => (spec.kind === "rnn" ? moved(spec) : spec)) });
}

/** @param {string} task @param {Control} control */
const during = (task, control) => when(({ settings }) => settings.data.task === task, control);

/** @returns {Control} */
function textField() {
  const area = h("textarea", {
    class: "pasted-text",
    "aria-label": "Your own text",
    placeholder: "Paste your own text here",
  });
  const use = () => change({ "data.text": area.value || null });
  area.addEventListener("change", () => area.value !== (selectedSpec().data?.text ?? "") && use());
  area.addEventListener("input", (event) => /** @type {InputEvent} */ (event).inputType === "insertFromPaste" && use());
  /** @type {string | undefined} */
  let shown;
  return {
    element: area,
    sync() {
      const text = selectedSpec().data?.text ?? "";
      if (text !== shown && text !== area.value) area.value = text;
      shown = text;
    },
  };
}

function describeTask() {
  const { settings, sequences } = /** @type {Run} */ (selectedRun()).about;
  if (settings.data.task === "memory") return "Read a bit, then random letters. At the ?, give the bit back.";
  if (settings.data.task === "addition") return "Add two binary numbers a column at a time, from the right.";
  const used = whole((sequences.training + sequences.held_out) * sequences.length);
  return `Guess what comes next, in ${used} characters of ${settings.data.text ? "your text" : "Shakespeare’s sonnets"}.`;
}

export function taskControls() {
  const sonnets = link("Back to the sonnets", () => change({ "data.text": null }));
  return section(
    "Task",
    segments(
      "Task",
      TASKS,
      (task) => task === setting("data.task"),
      (task) => task !== setting("data.task") && chooseTask(task),
    ),
    remark(describeTask),
    during(
      "text",
      group(
        h("div"),
        textField(),
        when(() => selectedSpec().data?.text, sonnets),
        specSlider("data.length"),
      ),
    ),
    during("memory", specSlider("data.delay")),
    during("addition", specSlider("data.bits")),
  );
}

function rarerControls() {
  const more = moreControls();
  const isGated = () => setting("model.cell") === "lstm";
  const start = section("Start", specSlider("model.gain"), when(isGated, specSlider("model.forget_bias")));
  const all = group(h("div"), more, start);
  more.element.querySelector("summary")?.after(start.element);
  more.element.querySelector("summary")?.replaceChildren("More: start, schedule, stopping");
  return all;
}

export function runSettings() {
  const cells = segments(
    "Cell",
    CELLS,
    (cell) => cell === setting("model.cell"),
    (cell) => change({ "model.cell": cell }),
  );
  const clip = specSlider("optimizer.clip", { get: editableSetting, set: changeEditable });
  const training = trainingControls();
  const own = group(
    h("div"),
    cells,
    specSlider("model.units"),
    specSlider("truncation"),
    clip,
    remark(() => "0 turns truncation or clipping off."),
  );
  const all = group(h("div"), training, own, rarerControls());
  training.element.querySelector("h2")?.after(own.element);
  return all;
}
