// The diagram's controls: the number of layers, each layer's size and activation, and any one weight's value.

import { button, h, iconButton, menu, setChoices, setText, setValue, showIf } from "../../base/dom.js";
import { counted, spoken, whole } from "../../base/format.js";
import { clamp, indexes } from "../../base/numbers.js";
import { change, editAt, setting } from "../../state/setup.js";
import { selectedRun, state, update } from "../../state/store.js";
import { numbered } from "../choice.js";
import { focusOf, focusOn, inputName, layerName } from "./focus.js";

const NEW_LAYER = 4; // units

/** @returns {{units: number, activation: string}[]} */
function hiddenLayers() {
  const activation = setting("model.activation");
  return setting("model.hidden").map((/** @type {number} */ units, /** @type {number} */ k) => ({
    units,
    activation: Array.isArray(activation) ? activation[k + Number(Boolean(setting("model.convolution")))] : activation,
  }));
}

/** @param {ReturnType<typeof hiddenLayers>} layers */
function setHiddenLayers(layers) {
  const ofConvolution = setting("model.convolution") ? [[setting("model.activation")].flat()[0]] : [];
  const names = [...ofConvolution, ...layers.map((layer) => layer.activation)];
  const units = String(layers.map((layer) => layer.units));
  const reshaped = state.specs.some((spec) => String(spec.model?.hidden ?? "") !== units);
  change({
    ...(reshaped && { "model.hidden": layers.map((layer) => layer.units) }),
    "model.activation": new Set(names).size > 1 ? names : (names[0] ?? "tanh"),
  });
}

export function addLayer() {
  const layers = hiddenLayers();
  setHiddenLayers([
    ...layers,
    layers.at(-1) ?? { units: NEW_LAYER, activation: String(setting("model.activation")) || "tanh" },
  ]);
}

export function layerButtons() {
  const fewer = iconButton("−", "Remove a layer", () => setHiddenLayers(hiddenLayers().slice(0, -1)));
  const [count, more] = [h("span"), iconButton("+", "Add a layer", addLayer)];
  return {
    element: h("div", { class: "stepper" }, fewer, count, more),
    sync() {
      const { length } = hiddenLayers();
      setText(count, counted(length, "hidden layer"));
      fewer.disabled = !length;
    },
  };
}

/** Above a hidden layer's column. @param {number} layer */
export function layerHeading(layer) {
  const set = (/** @type {Json} */ values) =>
    setHiddenLayers(hiddenLayers().with(layer, { ...hiddenLayers()[layer], ...values }));
  const resize = (/** @type {number} */ units) =>
    units < 1 ? setHiddenLayers(hiddenLayers().toSpliced(layer, 1)) : set({ units: Math.round(units) });
  const name = `hidden layer ${layer + 1}`;
  const count = h("input", {
    type: "number",
    min: 1,
    "aria-label": `Units in ${name}`,
    onchange: () => count.value && resize(count.valueAsNumber),
  });
  const [fewer, more] = [-1, 1].map((by) =>
    iconButton(
      by < 0 ? "−" : "+",
      `${by < 0 ? "Remove a unit from" : "Add a unit to"} ${name}`,
      () => hiddenLayers()[layer] && resize(hiddenLayers()[layer].units + by),
    ),
  );
  const activation = menu(`Activation of ${name}`, (value) => set({ activation: value }));
  return {
    element: h("div", { class: "layer-heading" }, h("div", { class: "stepper" }, fewer, count, more), activation),
    sync() {
      const own = hiddenLayers()[layer];
      if (!own) return;
      setValue(count, String(own.units));
      setChoices(
        activation,
        state.catalog.activations.map((/** @type {string} */ each) => [each, spoken(each)]),
        own.activation,
      );
    },
  };
}

/** Sets a weight of the focused unit, from the cursor on. */
export function weightEditor() {
  let [input, isOpen] = [0, false];
  const about = () => /** @type {Run} */ (selectedRun()).about;
  const units = menu("Unit to edit", (value) => focusOn(about(), focusOf(about()).layer, Number(value)));
  const layers = menu("Layer to edit", (value) => focusOn(about(), Number(value), 0));
  const inputs = menu("Incoming weight", (value) => open(Number(value)));
  const value = h("input", { type: "number", step: "any", "aria-label": "Value of the weight" });
  const opener = button("Edit a weight", () => toggle(!isOpen));
  const note = h("span", { class: "muted" });
  const element = h(
    "div",
    { class: "weight-editor", hidden: true },
    layers,
    units,
    inputs,
    value,
    note,
    iconButton("×", "Close the editor", () => toggle(false)),
  );
  value.addEventListener("change", () => {
    const { moment } = state;
    if (moment?.backprop && Number.isFinite(value.valueAsNumber))
      editAt(moment.step, `model.weights.${moment.backprop.places[input]}`, value.valueAsNumber);
  });

  /** @param {boolean} shown */
  function toggle(shown) {
    isOpen = shown;
    update({});
  }

  /** @param {number} index Among the unit's inputs; the bias comes last. */
  function open(index) {
    input = index;
    toggle(true);
  }

  /** @param {Moment | null} moment */
  function sync(moment) {
    const canEdit = !about().settings.posterior;
    isOpen &&= canEdit;
    showIf(opener, canEdit);
    showIf(element, isOpen);
    if (!isOpen) return;
    const { layer, unit } = focusOf(about());
    const shape = about().layers[layer];
    const names = [
      ...indexes(shape.inputs).map((k) => `from ${inputName(about(), layer, k)}`),
      ...(about().bias ? ["bias"] : []),
    ];
    input = clamp(input, 0, names.length - 1);
    setChoices(layers, numbered(about().layers.map((_, k) => layerName(about(), k))), layer);
    setChoices(units, numbered(indexes(shape.units).map((k) => `unit ${k + 1}`)), unit);
    setChoices(inputs, numbered(names), input);
    if (moment?.backprop?.layer !== layer || moment.backprop.unit !== unit) return;
    setValue(value, String(Number(moment.backprop.weights[input].toPrecision(6))));
    setText(note, `at update ${whole(moment.step)}`);
  }

  return {
    element,
    open,
    sync,
    opener,
    marked: () => (isOpen ? [{ ...focusOf(about()), input }] : []),
  };
}
