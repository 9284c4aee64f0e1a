// The fields of the run on show that an embed can have a control for.

import { spoken } from "../base/format.js";
import { read, schemaOf } from "../state/setup.js";

/** Numbers whose sliders the schema does not describe. @type {Record<string, Json>} */
const SLIDERS = {
  "optimizer.learning_rate": { title: "Learning rate" },
  batch_size: { title: "Batch size" },
  seed: { title: "Seed", low: 0, high: 20, step: 1 },
};
/** Choices that can be made without changing anything else. @type {Record<string, string>} */
const CHOICES = {
  "model.activation": "Activation",
  "model.init": "Starting weights",
  "model.cell": "Cell",
  "data.scale": "Input scaling",
};

/** @param {Json} settings @returns {string[]} The dotted fields that have a value. */
const fieldsIn = (settings) =>
  Object.entries(settings).flatMap(([name, value]) => {
    if (value === null || Array.isArray(value)) return [];
    return typeof value === "object" ? fieldsIn(value).map((rest) => `${name}.${rest}`) : [name];
  });

/** @param {string} field @param {About} about @returns {Json | undefined} */
function controlFor(field, { settings, kind, data, layers }) {
  const schema = schemaOf(field, kind) ?? {};
  const names = schema.enum ?? schema.anyOf?.[0].enum;
  if (field === "model.activation" && kind === "network" && layers.length === 1) return;
  if (CHOICES[field] && names) {
    const options = names.map((/** @type {string} */ name) => [spoken(name), { [field]: name }]);
    return { title: CHOICES[field], options: Object.fromEntries(options) };
  }
  if (schema.slider) return field === "stop.steps" && settings.stop.epochs ? undefined : { title: schema.title };
  if (field === "batch_size" && !data?.training) return { ...SLIDERS[field], low: 1, high: 256 };
  return typeof read(settings, field) === "number" || field === "batch_size" ? SLIDERS[field] : undefined;
}

/** As `chosenControls` takes them, with the usual ones first. @param {About} about @returns {Json[]} */
export function offeredControls(about) {
  const present = fieldsIn(about.settings);
  const fields = new Set([...Object.keys(SLIDERS).filter((field) => present.includes(field)), ...present]);
  return [...fields].flatMap((field) => {
    const control = controlFor(field, about);
    return control ? [{ field, ...control }] : [];
  });
}
