// The rarer settings.

import { h, setValue } from "../base/dom.js";
import { spoken } from "../base/format.js";
import { change, schemaOf, selectedSpec, setting } from "../state/setup.js";
import { isLayered, selectedRun, state } from "../state/store.js";
import { knobSlider } from "./data.js";
import { EDITABLE, scheduleControls } from "./optimizer.js";
import { dropdown, group, section, slider, specCheckbox, specNumber, specSlider, when } from "./widgets.js";

/** @param {string[]} names @returns {[string, string][]} */
export const spokenChoices = (names) => names.map((name) => [name, spoken(name)]);

const about = () => /** @type {Run} */ (selectedRun()).about;

/** @returns {Control} */
function titleField() {
  const input = h("input", { maxlength: 200, onchange: () => change({ title: input.value }) });
  return {
    element: h("label", { class: "field plain" }, h("span", {}, "Name"), input),
    sync: () => setValue(input, selectedSpec().title ?? ""),
  };
}

const heldOutSlider = () =>
  slider("Held out", {
    get: () => setting("data.split")?.[1] ?? 0,
    set(share) {
      const test = Math.min(setting("data.split")?.[2] ?? 0, Math.max(0, 0.95 - share));
      change({ "data.split": [Number((1 - share - test).toFixed(6)), share, test] });
    },
    scale: () => ({ low: 0, high: 0.9, step: 0.05 }),
  });

function outputChoice() {
  const names = () =>
    state.catalog.outputs[about().loss].filter(
      (/** @type {string} */ name) => about().data.classes || name !== "softmax",
    );
  return dropdown(
    "Output",
    () => spokenChoices(names()),
    () => about().layers.at(-1)?.activation ?? "",
    (name) => change({ "model.output": name, loss: about().loss }),
  );
}

export function moreControls() {
  const degree = specSlider("data.degree", { set: (path, value) => change({ [path]: value, "data.terms": null }) });
  const starts = () => spokenChoices([...(setting("model.weights") ? ["given"] : []), ...schemaOf("model.init").enum]);
  const dataSeed = specNumber("data.seed");
  dataSeed.element.querySelector("span")?.replaceChildren("Data seed");
  const onData = (/** @type {Control} */ control) => when(({ kind }) => kind === "network", control);
  const start = dropdown(
    "Start",
    starts,
    () => (setting("model.weights") ? "given" : setting("model.init")),
    (name) => change({ "model.init": name }),
  );
  const model = section(
    "Model and start",
    specCheckbox("Biases", "model.bias"),
    when(isLayered, outputChoice()),
    start,
    specSlider("model.init_scale"),
    when(({ loss }) => loss === "cross_entropy", specSlider("label_smoothing")),
    when(({ loss }) => loss === "hinge", specSlider("margin")),
  );
  const penalties = section(
    "Penalties",
    specSlider("penalty.l2", EDITABLE),
    when(() => setting("optimizer.name") === "sgd", specSlider("penalty.l1", EDITABLE)),
    specSlider("penalty.elimination", EDITABLE),
  );
  const data = section(
    "Data",
    knobSlider("inputs"),
    when(({ data }) => data.names.length <= 5, degree),
    heldOutSlider(),
    dataSeed,
  );
  const details = h(
    "details",
    { ontoggle: () => all.sync(state) },
    h("summary", { title: "Schedule, start, penalties and stopping" }, "More settings"),
  );
  const all = group(
    details,
    section("This run", titleField(), specNumber("seed"), onData(specCheckbox("Shuffle each epoch", "shuffle"))),
    scheduleControls(),
    onData(model),
    onData(penalties),
    section(
      "Also stop at",
      onData(specNumber("stop.epochs")),
      when(({ settings }) => !settings.posterior, specNumber("stop.target_loss")),
      ...["min_gradient", "min_change"].map((name) =>
        when(({ settings }) => !settings.posterior && !settings.ensemble, specNumber(`stop.${name}`)),
      ),
    ),
    onData(data),
  );
  return { element: details, sync: () => details.open && all.sync(state) };
}
