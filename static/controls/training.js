// How the selected run trains, and its changes in mid-run.

import { button, h, iconButton, setText, showIf } from "../base/dom.js";
import { number, weightName, whole } from "../base/format.js";
import { remembered } from "../base/numbers.js";
import {
  applyFrom,
  change,
  changeEditable,
  editableSetting,
  isMidRun,
  schemaOf,
  selectedSpec,
  setting,
} from "../state/setup.js";
import { cursor, phaseAt, runTitle, selectedIndex, selectedRun, state } from "../state/store.js";
import { EDITABLE, optimizerMenu, tuningSliders } from "./optimizer.js";
import { group, segments, slider, specSlider, when } from "./widgets.js";

const RATE = "optimizer.learning_rate";

const run = () => /** @type {Run} */ (selectedRun());
const phase = () => phaseAt(run(), state.fromHere && isMidRun() ? cursor() : 0);

/** @returns {Control} */
function rateControls() {
  const rate = slider("Learning rate", {
    get: () => (typeof editableSetting(RATE) === "number" ? editableSetting(RATE) : phase().rate),
    set: (value) => changeEditable(RATE, value),
    limit: () => phase().stable_rate,
    scale() {
      const high = 10 ** Math.ceil(Math.log10(2 * (phase().stable_rate ?? 5)));
      return { low: high / (phase().stable_rate ? 1e4 : 1e5), high };
    },
  });
  const auto = button("auto", () => change({ [RATE]: "auto" }), { class: "link", title: schemaOf(RATE).description });
  const restart = button(
    "new start",
    () =>
      change({
        seed: setting("seed") + 1,
        "data.seed": setting("data.seed") ?? setting("seed"),
        "model.weights": null,
      }),
    { class: "link", title: "Draw other starting weights" },
  );
  const limit = h("span");
  const sync = () => {
    const { stable_rate, batch } = phase();
    showIf(restart, !stable_rate && run().about.kind === "network");
    auto.setAttribute("aria-pressed", String(editableSetting(RATE) === "auto"));
    setText(
      limit,
      stable_rate
        ? `${batch === run().about.data.training ? "unstable" : "may be unstable"} above ${number(stable_rate)}`
        : "",
    );
  };
  return group(h("div"), rate, { element: h("p", { class: "remark rate" }, auto, restart, limit), sync });
}

const batchSlider = () =>
  slider("Batch size", {
    get: () => (typeof editableSetting("batch_size") === "number" ? editableSetting("batch_size") : phase().batch),
    set: (size) => changeEditable("batch_size", size >= run().about.data.training ? "full" : size),
    scale: () => ({ low: 1, high: Math.max(2, run().about.data.training), isWhole: true }),
  });

const lengthSlider = () =>
  slider("Updates", {
    get: () => selectedSpec().stop?.steps ?? run().about.planned_steps,
    set: (steps) => change({ "stop.steps": steps, "stop.epochs": null }),
    scale: () => ({ ...schemaOf("stop.steps").slider, isWhole: true }),
  });

/** @returns {Control} */
function fromWhere() {
  /** @type {[string, string][]} */
  const choices = [
    ["start", "from the start"],
    ["here", "from here"],
  ];
  const which = segments(
    "Where changes apply",
    choices,
    (name) => state.fromHere === (name === "here"),
    (name) => applyFrom(name === "here"),
  );
  return when(isMidRun, group(h("div", { class: "field plain" }, h("span", {}, "Change")), which));
}

/** @param {string} path @param {unknown} value */
function describeChange(path, value) {
  const index = path.match(/^model\.weights\.(\d+)$/)?.[1];
  const name = index ? weightName(run().about, Number(index)) : path.split(".").pop()?.replaceAll("_", " ");
  return Array.isArray(value) ? "new weights" : `${name} ${typeof value === "number" ? number(value) : value}`;
}

/** @returns {Control} */
function editList() {
  const element = h("ul", { class: "edits", "aria-label": "Changes in mid-run" });
  const show = remembered((/** @type {Json[] | undefined} */ edits) => {
    const items = (edits ?? []).map((edit, index) => {
      const text = `After ${whole(edit.step)}: ${Object.entries(edit.set)
        .map(([path, value]) => describeChange(path, value))
        .join(", ")}`;
      return h(
        "li",
        {},
        h("span", {}, text),
        iconButton("×", `Undo the change after update ${edit.step}`, () =>
          change({ edits: edits?.toSpliced(index, 1) }),
        ),
      );
    });
    element.replaceChildren(...items);
  });
  return { element, sync: () => show(selectedSpec().edits) };
}

export function trainingControls() {
  const heading = h("h2");
  const named = {
    element: heading,
    sync: () => setText(heading, state.specs.length > 1 ? `Training · ${runTitle(selectedIndex())}` : "Training"),
  };
  return group(
    h("div", { class: "section" }),
    named,
    optimizerMenu(),
    rateControls(),
    ...tuningSliders(false),
    when(({ kind }) => kind === "function", specSlider("noise", EDITABLE)),
    when(({ settings }) => settings.batch_size && !settings.posterior, batchSlider()),
    lengthSlider(),
    fromWhere(),
    editList(),
  );
}
