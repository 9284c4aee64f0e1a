// The selected run's optimizer, its own settings, and its schedule.

import { menu, setChoices } from "../base/dom.js";
import { change, changeEditable, chooseOptimizer, editableSetting, schemaOf, setting } from "../state/setup.js";
import { selectedRun, state } from "../state/store.js";
import { dropdown, section, slider, specSlider, when } from "./widgets.js";

const RARE = ["eps", "beta2"];
export const EDITABLE = { get: editableSetting, set: changeEditable };

/** @returns {Record<string, Json>} */
const optimizers = () => state.catalog.optimizers;

/** Those that can train the selected model. */
function offered() {
  const { kind, size, settings } = /** @type {Run} */ (selectedRun()).about;
  /** @type {string[]} */
  const names = state.catalog.kinds[kind].optimizers ?? Object.keys(optimizers());
  return names.filter((name) => {
    const { most_weights, takes_convolution } = optimizers()[name];
    return size <= most_weights && (takes_convolution || !settings.model?.convolution);
  });
}

/** @returns {Control} */
export function optimizerMenu() {
  const kept = () => ({ clip: setting("optimizer.clip"), schedule: setting("optimizer.schedule") });
  const select = menu("Optimizer", (name) => chooseOptimizer({ name, learning_rate: "auto", ...kept() }));
  const choices = () => offered().map((name) => /** @type {[string, string]} */ ([name, optimizers()[name].title]));
  return { element: select, sync: () => setChoices(select, choices(), setting("optimizer.name")) };
}

/** A slider for each setting that the optimizer has. @param {boolean} rare */
export function tuningSliders(rare) {
  const names = [...new Set(Object.values(optimizers()).flatMap(({ settings }) => Object.keys(settings)))];
  const has = (/** @type {string} */ name) => name in optimizers()[setting("optimizer.name")].settings;
  return names
    .filter((name) => RARE.includes(name) === rare)
    .map((name) => when(() => has(name), specSlider(`optimizer.${name}`, EDITABLE)));
}

export function scheduleControls() {
  const path = (/** @type {string} */ name) => `optimizer.schedule.${name}`;
  const decay = () => setting(path("name"));
  const names = () =>
    schemaOf(path("name")).enum.map((/** @type {string} */ name) => [name, name === "inverse" ? "1/t" : name]);
  const period = slider("Period", {
    get: () => setting(path("period")) ?? selectedRun()?.about.settings.optimizer.schedule.period ?? 1,
    set: (value) => change({ [path("period")]: value }),
    scale: () => ({ ...schemaOf(path("period")).slider, isWhole: true }),
  });
  return section(
    "Schedule and clipping",
    dropdown("Rate decays", names, decay, (name) => change({ [path("name")]: name, [path("period")]: null })),
    when(() => decay() !== "constant", period),
    when(() => ["step", "exponential"].includes(decay()), specSlider(path("factor"))),
    specSlider(path("warmup")),
    specSlider("optimizer.clip", EDITABLE),
    ...tuningSliders(true),
  );
}
