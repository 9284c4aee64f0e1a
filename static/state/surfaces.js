// Typed surfaces, and the settings that suit the preset ones.

import { change, isFunction, withValues } from "./setup.js";
import { state, update } from "./store.js";

/** For a typed surface: the rates of plain descent, of momentum and of the methods that scale each weight; and the updates. @type {Record<string, number[]>} */
const SURFACE = {
  bowl: [0.05, 0.02, 0.08, 100],
  ravine: [0.037, 0.006, 0.1, 120],
  saddle: [0.04, 0.015, 0.05, 200],
  plateau: [0.3, 0.05, 0.04, 200],
  rosenbrock: [0.0015, 0.0008, 0.02, 2000],
  himmelblau: [0.005, 0.001, 0.08, 150],
  bumpy: [0.1, 0.01, 0.05, 600],
};

/** @param {Spec} spec @param {string} name */
export function onSurface(spec, name) {
  const [{ expression, start }, optimizer] = [state.catalog.surfaces[name], spec.optimizer?.name ?? "sgd"];
  const kind =
    state.catalog.optimizers[optimizer].rate === "length" ? 2 : { sgd: 0, momentum: 1, nesterov: 1 }[String(optimizer)];
  const rate = kind === undefined ? "auto" : SURFACE[name][kind] * (optimizer === "adagrad" ? 10 : 1);
  return withValues(spec, {
    kind: "function",
    expression,
    start,
    edits: [],
    "optimizer.learning_rate": rate,
    stop: { steps: SURFACE[name][3] },
  });
}

/** @param {string} surface @param {string[]} optimizers */
export const race = (surface, optimizers) =>
  optimizers.map((name) => onSurface({ title: state.catalog.optimizers[name].title, optimizer: { name } }, surface));

/** @param {string} name */
export const chooseSurface = (name) =>
  update({ specs: state.specs.map((spec) => (isFunction(spec) ? onSurface(spec, name) : spec)) });

/** The old start and rates may suit the new surface badly, so they are chosen anew. @param {string} expression */
export function typeSurface(expression) {
  state.specs = state.specs.map((spec) =>
    isFunction(spec) ? withValues(spec, { "optimizer.learning_rate": "auto", edits: [] }) : spec,
  );
  change({ expression, preset: null, start: null });
}
