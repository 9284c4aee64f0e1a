// The set-up's building blocks. Each is an element with a `sync` that makes it show the state.

import { button, h, menu, setChoices, setText, setValue, showIf } from "../base/dom.js";
import { clamp } from "../base/numbers.js";
import { change, schemaOf, setting } from "../state/setup.js";
import { selectedRun } from "../state/store.js";

const NOTCHES = 200;

/** @typedef {{low: number, high: number, step?: number | null, isWhole?: boolean, hasZero?: boolean}} Scale Logarithmic if it has no step. */

/**
 * A slider beside a field for typing, which also takes values beyond the slider's ends.
 * @param {string} title
 * @param {{get(): number, set(value: number): void, scale(): Scale, limit?(): number | null}} source
 * @returns {Control}
 */
export function slider(title, { get, set, scale, limit }) {
  const range = h("input", { type: "range", "aria-label": title });
  const typed = h("input", { type: "number", step: "any", "aria-label": `${title}, typed` });
  const unstable = h("span", { class: "unstable", hidden: true });
  let shown = scale();
  const notchOf = (/** @type {number} */ value) =>
    (NOTCHES * Math.log(Math.max(value, 1e-300) / shown.low)) / Math.log(shown.high / shown.low);
  range.addEventListener("input", () => {
    const { low, high, step, isWhole, hasZero } = shown;
    const notch = range.valueAsNumber;
    const value = step ? notch : hasZero && notch === 0 ? 0 : low * (high / low) ** (notch / NOTCHES);
    const rounded = step || (isWhole && notch === NOTCHES) ? value : Number(value.toPrecision(2));
    set(isWhole ? Math.round(rounded) : rounded);
  });
  // Among small whole numbers one notch changes nothing, so a key moves by at least one.
  range.addEventListener("keydown", (event) => {
    const by = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 }[event.key];
    if (!by || shown.step) return;
    event.preventDefault();
    const next = Number((Math.max(get(), shown.low) * 1.12 ** by).toPrecision(2));
    const value = shown.isWhole ? get() + by * Math.max(1, Math.round(Math.abs(next - get()))) : next;
    set(shown.hasZero && value < shown.low ? 0 : clamp(value, shown.low, shown.high));
  });
  typed.addEventListener("change", () => Number.isFinite(typed.valueAsNumber) && set(typed.valueAsNumber));
  return {
    element: h("div", { class: "field" }, h("span", {}, title), h("span", { class: "track" }, range, unstable), typed),
    sync({ dragging }) {
      const isHeld = dragging && document.activeElement === range;
      if (!isHeld) shown = scale();
      const [min, max, step] = shown.step ? [shown.low, shown.high, shown.step] : [0, NOTCHES, 1];
      if (`${range.min} ${range.max}` !== `${min} ${max}`) Object.assign(range, { min, max, step });
      if (!isHeld) range.value = String(shown.step ? get() : Math.max(0, notchOf(get())));
      range.setAttribute("aria-valuetext", String(get()));
      setValue(typed, String(shown.isWhole ? get() : Number(get().toPrecision(Math.abs(get()) < 0.1 ? 3 : 4))));
      const edge = limit?.();
      showIf(unstable, edge);
      if (edge) unstable.style.left = `calc(7px + (100% - 14px) * ${clamp(notchOf(edge) / NOTCHES, 0, 1)})`;
    },
  };
}

/** A slider for a field of the spec, with the title and range that the schema gives it. @param {string} path @param {{get?(path: string): number, set?(path: string, value: number): void}} [access] */
export function specSlider(path, { get = setting, set = (name, value) => change({ [name]: value }) } = {}) {
  const schema = schemaOf(path);
  const { type, minimum } = schema.anyOf?.[0] ?? schema;
  const scale = { ...schema.slider, isWhole: type === "integer", hasZero: minimum === 0 };
  return slider(schema.title, { get: () => get(path) ?? 0, set: (value) => set(path, value), scale: () => scale });
}

/** A field for a number that may be left empty. @param {string} path @returns {Control} */
export function specNumber(path) {
  const { title, description, default: usual } = schemaOf(path);
  const input = h("input", { type: "number", step: "any", placeholder: "off" });
  input.addEventListener("change", () => change({ [path]: input.value ? input.valueAsNumber : usual }));
  return {
    element: h("label", { class: "field plain", title: description }, h("span", {}, title), input),
    sync: () => setValue(input, String(setting(path) ?? "")),
  };
}

/** @param {string} title @param {string} path @returns {Control} */
export function specCheckbox(title, path) {
  const input = h("input", { type: "checkbox", onchange: () => change({ [path]: input.checked }) });
  return {
    element: h("label", { class: "check" }, input, title),
    sync() {
      input.checked = setting(path);
    },
  };
}

/** @param {string} title @param {() => [string, string][]} choices @param {() => string} get @param {(value: string) => void} set @returns {Control} */
export function dropdown(title, choices, get, set) {
  // What is shown may be a state that cannot be set, such as "mixed".
  const select = menu(title, (value) => value !== get() && set(value));
  return {
    element: h("label", { class: "field plain" }, h("span", {}, title), select),
    sync: () => setChoices(select, choices(), get()),
  };
}

/**
 * A row of buttons that show whether they are on.
 * @param {string} title @param {[string, string][]} choices @param {(value: string) => boolean} isOn @param {(value: string) => void} press
 * @returns {Control}
 */
export function segments(title, choices, isOn, press) {
  const buttons = choices.map(([value, text]) => button(text, () => press(value)));
  return {
    element: h("div", { class: "segments", role: "group", "aria-label": title }, ...buttons),
    sync() {
      for (const [k, each] of buttons.entries()) each.setAttribute("aria-pressed", String(isOn(choices[k][0])));
    },
  };
}

/** @param {HTMLElement} element @param {Control[]} controls @returns {Control} */
export function group(element, ...controls) {
  element.append(...controls.map((control) => control.element));
  return {
    element,
    sync(state) {
      for (const control of controls) control.sync(state);
    },
  };
}

/** @param {string} title @param {Control[]} controls */
export const section = (title, ...controls) => group(h("div", { class: "section" }, h("h2", {}, title)), ...controls);

/** Shown only where it applies. @param {(about: About) => unknown} applies @param {Control} control @returns {Control} */
export const when = (applies, { element, sync }) => ({
  element,
  sync(state) {
    const run = selectedRun();
    showIf(element, run && applies(run.about));
    if (!element.hidden) sync(state);
  },
});

/** A line of small print. @param {() => string} text @returns {Control} */
export function remark(text) {
  const element = h("p", { class: "remark" });
  return {
    element,
    sync: () => setText(element, text()),
  };
}

/** A button that looks like a link. @param {string} text @param {() => void} press @returns {Control} */
export const link = (text, press) => ({ element: button(text, press, { class: "link" }), sync() {} });
