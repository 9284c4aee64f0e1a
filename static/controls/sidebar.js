// The set-up: model, data, runs and training.

import { byId, h, setValue } from "../base/dom.js";
import { addLayer } from "../panels/network/diagram-editor.js";
import { KINDS } from "../state/kinds.js";
import { allPresets, modelName, preset } from "../state/presets.js";
import { change, setting } from "../state/setup.js";
import { selectedRun, state, update } from "../state/store.js";
import { dataControls } from "./data.js";
import { moreControls, spokenChoices } from "./more.js";
import { remedyControls } from "./remedies.js";
import { runControls } from "./runs.js";
import { showControls } from "./showing.js";
import { surfaceControls } from "./surfaces.js";
import { trainingControls } from "./training.js";
import { dropdown, link, section, specSlider, when } from "./widgets.js";

/** @returns {Control} */
function modelMenu() {
  const options = (/** @type {boolean} */ examples) =>
    Object.entries(allPresets()).flatMap(([value, { title, example = false }]) =>
      example === examples ? [h("option", { value }, title)] : [],
    );
  const select = h(
    "select",
    { "aria-label": "Model" },
    h("optgroup", { label: "Models" }, ...options(false)),
    h("optgroup", { label: "Presets" }, ...options(true)),
  );
  select.addEventListener("change", () => update({ ...preset(select.value), playing: false, fromHere: false }));
  return { element: select, sync: () => setValue(select, modelName(/** @type {Run} */ (selectedRun()).about)) };
}

function modelControls() {
  const isMixed = () => Array.isArray(setting("model.activation"));
  const activations = () => spokenChoices([...(isMixed() ? ["mixed"] : []), ...state.catalog.activations]);
  const activation = dropdown(
    "Activation",
    activations,
    () => (isMixed() ? "mixed" : setting("model.activation")),
    (name) => change({ "model.activation": name }),
  );
  const loss = dropdown(
    "Loss",
    () => spokenChoices(Object.keys(state.catalog.outputs).filter((name) => name !== "hinge" || !setting("posterior"))),
    () => selectedRun()?.about.loss ?? "",
    (name) => {
      const output = setting("model.output");
      // Weights fit another loss only if it has as many outputs, and the hinge has one for every class.
      const reshaped = output || name === "hinge" || selectedRun()?.about.loss === "hinge";
      change({ loss: name, label_smoothing: 0, ...(reshaped && { "model.output": null }) });
    },
  );
  return section(
    "Model",
    modelMenu(),
    when(({ layers }) => layers.length > 1, activation),
    when(({ layers }) => layers.length === 1, link("+ Add a hidden layer", addLayer)),
    when(({ data }) => data.classes, loss),
    when(({ data }) => data.classes?.length === 2, specSlider("threshold")),
  );
}

/** @param {string} kind @returns {Control[]} */
function controlsFor(kind) {
  if (kind === "network")
    return [modelControls(), dataControls(), runControls(), trainingControls(), remedyControls(), moreControls()];
  const menu = section("Model", modelMenu());
  if (kind === "function") return [menu, surfaceControls(), runControls(), trainingControls(), moreControls()];
  const { controls, training } = KINDS[kind];
  return [menu, controls(), runControls(), ...(training ? [training()] : [])];
}

export const showSidebar = () => showControls(byId("setup"), controlsFor);
