// Reading and changing the specs. The runs of a comparison share their data and model, and differ in how they train.

import { cursor, lastStep, selectedIndex, selectedRun, state, update } from "./store.js";

const OF_ONE_RUN =
  /^(title|seed|optimizer|batch_size|shuffle|edits|loss|margin|label_smoothing|penalty|model\.output)\b/;
const OF_THE_SHAPE = /^(model\.(hidden|bias|init|init_scale|output)|data\.(inputs|terms|degree))$/;

/** @param {Json} object @param {string} path @returns {any} */
export const read = (object, path) => path.split(".").reduce((holder, name) => holder?.[name], object);

/** A copy with new values for some dotted fields. @param {Json} object @param {Json} changes @returns {Json} */
export function withValues(object, changes) {
  const copy = { ...object };
  for (const [path, value] of Object.entries(changes)) {
    const [name, ...rest] = path.split(".");
    copy[name] = rest.length ? withValues(copy[name] ?? {}, { [rest.join(".")]: value }) : value;
  }
  return copy;
}

/** A field's entry in the spec's JSON schema: its title, default and slider. @param {string} path @returns {Json} */
export function schemaOf(path) {
  const { $defs, properties } = state.catalog.schema;
  const [group, name] = path.split(".");
  if (!name) return properties[group];
  return $defs[group === "data" ? "BuiltinData" : properties[group].$ref.split("/").pop()].properties[name];
}

export const selectedSpec = () => state.specs[selectedIndex()];

/** The catalog's entry for the data, or undefined for inline data. @param {Spec} spec @returns {Json | undefined} */
export const dataSetOf = (spec) => (spec.data?.x ? undefined : state.catalog.data_sets[spec.data?.name ?? "linear"]);

/** The selected run's value of a field, or its default. @param {string} path */
export function setting(path) {
  const spec = selectedSpec();
  const dataSet = dataSetOf(spec);
  return (
    read(spec, path) ?? read({ data: { ...dataSet?.knobs, ...dataSet?.preparation } }, path) ?? schemaOf(path).default
  );
}

/** Given weights mean nothing to a model of another shape. @param {Spec} spec */
export function withoutWeights(spec) {
  const others = (/** @type {Json} */ edit) =>
    Object.entries(edit.set).filter(([name]) => !name.startsWith("model.weights"));
  const edits = (spec.edits ?? []).map((/** @type {Json} */ edit) => ({
    step: edit.step,
    set: Object.fromEntries(others(edit)),
  }));
  return withValues(spec, {
    "model.weights": null,
    edits: edits.filter((/** @type {Json} */ edit) => others(edit).length),
  });
}

/** Change the selected run, or all runs, as each field requires. @param {Json} changes */
export function change(changes) {
  if ("data.arms" in changes) refitOutputs();
  const specs = state.specs.map((spec, index) => {
    const own = Object.entries(changes).filter(([path]) => index === selectedIndex() || !OF_ONE_RUN.test(path));
    const reshaped = own.some(([path]) => OF_THE_SHAPE.test(path));
    return withValues(reshaped ? withoutWeights(spec) : spec, Object.fromEntries(own));
  });
  update({ specs });
}

/** Make a change to the selected run take effect after this step. @param {number} step @param {string} path @param {unknown} value */
export function editAt(step, path, value) {
  /** @type {Json[]} */
  const edits = selectedSpec().edits ?? [];
  const set = { ...edits.find((edit) => edit.step === step)?.set, [path]: value };
  change({ edits: [...edits.filter((edit) => edit.step !== step), { step, set }].sort((a, b) => a.step - b.step) });
}

export function isMidRun() {
  const run = selectedRun();
  return Boolean(run && !state.playing && cursor() > 0 && cursor() < lastStep(run));
}

const editsFromHere = () => state.fromHere && isMidRun();

/** An editable field's value, at the start or, if changes apply from here, at the cursor. @param {string} path */
export function editableSetting(path) {
  /** @type {Json[]} */
  const edits = editsFromHere() ? (selectedSpec().edits ?? []) : [];
  return edits.findLast((edit) => edit.step <= cursor() && path in edit.set)?.set[path] ?? setting(path);
}

/** @type {{before: Spec[], after: Spec[], path: string, value: unknown, step: number, index: number} | undefined} */
let latest;

const latestStands = () =>
  latest?.after === state.specs && latest.step === cursor() && latest.index === selectedIndex();

/** Change a field that can also change in mid-run. @param {string} path @param {unknown} value */
export function changeEditable(path, value) {
  const before = latest && latestStands() && latest.path === path ? latest.before : state.specs;
  const step = cursor();
  if (editsFromHere()) editAt(step, path, value);
  else change({ [path]: value });
  latest = { before, after: state.specs, path, value, step, index: selectedIndex() };
}

/** Choose from where changes apply. The change that was just made moves there too. @param {boolean} fromHere */
export function applyFrom(fromHere) {
  const redo = latestStands() ? latest : undefined;
  update({ fromHere, specs: redo?.before ?? state.specs });
  if (redo) changeEditable(redo.path, redo.value);
}

/** Whether the page has every row, and so can turn them into inline data. @param {About} about */
export const canEditRows = ({ data, layers }) =>
  data.rows.length === data.count &&
  data.x[0].length === data.names.length - 1 &&
  (data.classes || layers.at(-1)?.units === 1);

/** @param {About} about @returns {{x: number[][], y: any[]}} */
export function currentRows({ data }) {
  const { x, y } = selectedSpec().data ?? {};
  return x ? { x, y } : { x: data.x, y: data.y.map((target) => data.classes?.[target] ?? target) };
}

/** Before the number of classes changes: forget what was chosen for the old number. */
function refitOutputs() {
  state.specs = state.specs.map((spec) => withValues(withoutWeights(spec), { threshold: 0.5, "model.output": null }));
}

/** Replace the data by these rows, prepared as before. @param {About} about @param {{x: number[][], y: any[]}} rows */
export function setRows(about, rows) {
  const kept = ["split", "scale", "scale_target", "terms", "degree", "seed"].map((name) => [
    name,
    setting(`data.${name}`),
  ]);
  const task = about.data.classes ? "classification" : "regression";
  const isRelabelled = about.data.classes && new Set(rows.y).size !== about.data.classes.length;
  if (isRelabelled) refitOutputs();
  change({ data: { ...Object.fromEntries(kept), source: "inline", task, names: about.data.names, ...rows } });
}

export const MOST_RUNS = 8;

/** Add a copy of the selected run, and select it. @param {Json} changes */
export function addRun(changes) {
  // The seed may differ between runs, but the data must not.
  const specs = state.specs.map((spec) =>
    spec.data?.seed == null ? withValues(spec, { "data.seed": spec.seed ?? 0 }) : spec,
  );
  update({
    specs: [...specs, withValues(specs[selectedIndex()], changes)],
    view: { ...state.view, selected: specs.length },
  });
}

/** @param {number} index */
export function removeRun(index) {
  const selected = selectedIndex() - Number(index < selectedIndex());
  update({ specs: state.specs.toSpliced(index, 1), view: { ...state.view, selected } });
}
