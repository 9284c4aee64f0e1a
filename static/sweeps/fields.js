// One field of a sweep that is being set up: which it is, and its values as a range or a list.

import { h, iconButton, menu, setChoices, showIf } from "../base/dom.js";
import { read, schemaOf } from "../state/setup.js";
import { titleOf } from "./cells.js";

/** The dotted names of a resolved spec's settings. @param {Json} settings @returns {string[]} */
export function fieldsIn(settings, prefix = "") {
  return Object.entries(settings).flatMap(([name, value]) => {
    if (/^(kind|edits|data\.(source|id|rows|names|task|target|text|vectors)|model\.weights)$/.test(prefix + name))
      return [];
    if (value === null && prefix !== "stop.") return [];
    return value?.constructor === Object ? fieldsIn(value, `${prefix}${name}.`) : [prefix + name];
  });
}

/** Values to start from. @param {string} field @param {Json} settings @returns {Json | unknown[]} */
export function usualValues(field, settings) {
  const [now, schema] = [read(settings, field), schemaOf(field) ?? {}];
  const choices = [schema, ...(schema.anyOf ?? [])].flatMap((each) => each.enum ?? []);
  if (field.endsWith("seed")) return [0, 1, 2, 3, 4];
  if (field === "model.hidden") return [[2], [4], [8], [4, 4], [8, 8]];
  if (field === "batch_size") return [1, 4, 16, 64, "full"];
  if (field === "optimizer.name") return ["sgd", "momentum", "rmsprop", "adam"];
  if (typeof now === "boolean") return [false, true];
  if (choices.length) return choices;
  if (schema.slider)
    return {
      low: schema.slider.low,
      high: schema.slider.high,
      scale: schema.slider.step ? "linear" : "log",
      count: 12,
    };
  if (!(now > 0)) return [now];
  return { low: Number((now / 100).toPrecision(1)), high: Number((now * 10).toPrecision(1)), scale: "log", count: 12 };
}

/** JSON without the outer brackets, in which a plain word needs no quotes. @param {string} text @param {string} field @returns {unknown[]} */
function parseList(text, field) {
  const quoted = text.replace(/"(?:\\.|[^"\\])*"|[^\s,:[\]{}"]+/g, (word) =>
    /^("|true$|false$|null$)/.test(word) ? word : JSON.stringify(Number.isFinite(Number(word)) ? Number(word) : word),
  );
  try {
    return JSON.parse(`[${quoted}]`);
  } catch {
    throw new Error(`${field}: expected values with commas between them, such as 0.1, 0.3 or [4], [8, 8].`);
  }
}

/** @param {string} first @param {Json | unknown[]} given @param {Json} settings @param {() => void} remove */
export function fieldRow(first, given, settings, remove) {
  const field = menu("Field", (name) => show(usualValues(name, settings)));
  const form = menu("Values as", () => showForm());
  const list = h("input", { "aria-label": "Values", class: "list" });
  const [low, high, count] = ["From", "To", "Count"].map((name) =>
    h("input", { type: "number", step: "any", "aria-label": name }),
  );
  const counted = h("label", {}, count, " values");
  const range = h("span", { class: "range" }, low, "to", high, counted);
  const showForm = () => {
    showIf(list, form.value === "list");
    showIf(range, form.value !== "list");
  };
  /** @param {any} values */
  function show(values) {
    const isList = Array.isArray(values);
    setChoices(
      form,
      [
        ["log", "log range"],
        ["linear", "linear range"],
        ["list", "list"],
      ],
      isList ? "list" : values.scale,
    );
    list.value = isList ? values.map((each) => (/^[a-z_]+$/i.test(each) ? each : JSON.stringify(each))).join(", ") : "";
    [low.value, high.value, count.value] = isList ? ["", "", "12"] : [values.low, values.high, values.count];
    showForm();
  }
  setChoices(
    field,
    [...new Set([...fieldsIn(settings), first])].map((name) => [name, titleOf(name)]),
    first,
  );
  show(given);
  return {
    element: h("li", {}, field, form, list, range, iconButton("×", "Do not vary this field", remove)),
    /** @param {boolean} isRandom @returns {[string, any]} */
    read(isRandom) {
      showIf(counted, !isRandom);
      if (form.value === "list") return [field.value, parseList(list.value, field.value)];
      return [
        field.value,
        {
          low: low.valueAsNumber,
          high: high.valueAsNumber,
          scale: form.value,
          count: isRandom ? null : count.valueAsNumber,
        },
      ];
    },
  };
}
