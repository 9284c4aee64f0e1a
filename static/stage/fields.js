// The fields of the run on show that an embed can have a control for.

import { spoken } from "../base/format.js";
import { read, schemaOf, selectedSpec } from "../state/setup.js";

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

/** Fields that every spec holds, but that act only on some. @type {Record<string, (about: About) => unknown>} */
const ACTS = {
  margin: ({ kind, loss }) => kind !== "network" || loss === "hinge",
  label_smoothing: ({ loss }) => loss === "cross_entropy",
  threshold: ({ data }) => data.classes?.length === 2,
  "model.dropout": ({ layers }) => layers.length > 1,
  "model.activation": ({ layers, settings }) => layers.length > 1 || settings.model.hidden > 0,
  "model.forget_bias": ({ settings }) => settings.model.cell === "lstm",
  "model.init": () => !selectedSpec().model?.weights,
  "model.init_scale": () => !selectedSpec().model?.weights,
  "optimizer.schedule.period": ({ settings }) => settings.optimizer.schedule.name !== "constant",
  "optimizer.schedule.factor": ({ settings }) => settings.optimizer.schedule.name !== "constant",
  "penalty.l1": ({ settings }) => settings.optimizer.name === "sgd",
  "stop.steps": ({ settings }) => !settings.stop.epochs,
};

/** @param {Json} settings @returns {string[]} The dotted fields that have a value. */
const fieldsIn = (settings) =>
  Object.entries(settings).flatMap(([name, value]) => {
    if (value === null || Array.isArray(value)) return [];
    return typeof value === "object" ? fieldsIn(value).map((rest) => `${name}.${rest}`) : [name];
  });

/** @param {string} field @param {About} about @returns {Json | undefined} */
function controlFor(field, { settings, kind, data }) {
  const schema = schemaOf(field, kind) ?? {};
  const names = schema.enum ?? schema.anyOf?.[0].enum;
  if (CHOICES[field] && names) {
    const options = names.map((/** @type {string} */ name) => [spoken(name), { [field]: name }]);
    return { title: CHOICES[field], options: Object.fromEntries(options) };
  }
  if (schema.slider) return { title: schema.title };
  if (field === "batch_size" && !data?.training) return { ...SLIDERS[field], low: 1, high: 256 };
  return typeof read(settings, field) === "number" || field === "batch_size" ? SLIDERS[field] : undefined;
}

/** As `chosenControls` takes them, with the usual ones first. @param {About} about @returns {Json[]} */
export function offeredControls(about) {
  const present = fieldsIn(about.settings);
  const fields = new Set([...Object.keys(SLIDERS).filter((field) => present.includes(field)), ...present]);
  return [...fields].flatMap((field) => {
    const control = (!ACTS[field] || ACTS[field](about)) && controlFor(field, about);
    return control ? [{ field, ...control }] : [];
  });
}
