// Controls that a lesson or an embed picks by name.

import { h } from "../base/dom.js";
import { change, read, schemaOf, selectedSpec, setting } from "../state/setup.js";
import { selectedRun } from "../state/store.js";
import { runList } from "./runs.js";
import { dropdown, group, segments, slider } from "./widgets.js";

const RATE = "optimizer.learning_rate";
const LONGEST_ROW = 34; // letters in a row of buttons; longer choices get a menu

/** The selected run's value, with "auto" and other defaults resolved. @param {string} field */
function current(field) {
  const about = selectedRun()?.about;
  const [given, resolved] = [read(selectedSpec(), field), about && read(about.settings, field)];
  const value = given === "auto" ? resolved : (given ?? resolved ?? setting(field));
  return value === "full" ? about?.data.training : value;
}

/** @param {Json} wanted As `Slider` in app/lessons/lesson.py. */
function fieldSlider({ field, title, low, high, step, every_run }) {
  const schema = schemaOf(field.replace(/\.\d+$/, "")) ?? {};
  const { type, minimum } = schema.items ?? schema.anyOf?.[0] ?? schema;
  const usual =
    schema.slider ??
    (field === "batch_size" ? { low: 1, high: selectedRun()?.about.data.training } : { low: 1e-4, high: 10 });
  const scale = {
    ...(low == null ? usual : { low, high, step }),
    isWhole: type === "integer",
    hasZero: minimum === 0 && field !== RATE,
  };
  /** A number at the end of a field picks one entry of a list. @param {number} value */
  function set(value) {
    const [, list, index] = field.match(/^(.*)\.(\d+)$/) ?? [];
    change(list ? { [list]: current(list).with(Number(index), value) } : { [field]: value }, every_run);
  }
  const limit = () => (field === RATE && selectedRun()?.about.phases[0]?.stable_rate) || null;
  return slider(title ?? schema.title ?? field, {
    get: () => Number(current(field) ?? 0),
    set,
    scale: () => scale,
    limit,
  });
}

/** @param {Json} wanted As `Choice` in app/lessons/lesson.py. */
function choiceOf({ title, options, every_run }) {
  const names = Object.keys(options);
  const isOn = (/** @type {string} */ name) =>
    Object.entries(options[name]).every(([field, value]) =>
      [read(selectedSpec(), field) ?? null, current(field)].some(
        (each) => JSON.stringify(each) === JSON.stringify(value),
      ),
    );
  const choose = (/** @type {string} */ name) => change(options[name], every_run);
  const choices = names.map((name) => /** @type {[string, string]} */ ([name, name]));
  if (names.join("  ").length > LONGEST_ROW)
    return dropdown(
      title,
      () => choices,
      () => names.find(isOn) ?? "",
      choose,
    );
  return group(h("div", { class: "field plain chosen" }, h("span", {}, title)), segments(title, choices, isOn, choose));
}

/** @param {Json[]} wanted @param {number} runs How many there are. @returns {Control[]} */
export const chosenControls = (wanted, runs) => [
  ...(runs > 1 ? [runList(true)] : []),
  ...wanted.map((each) => (each.options ? choiceOf(each) : fieldSlider(each))),
];
