// Reading and changing the specs. The runs of a comparison share their data and model, and differ in how they train.

import { concessions } from "./conflicts.js";
import { KINDS, kindOf } from "./kinds.js";
import { cursor, lastStep, selectedIndex, selectedRun, state, update } from "./store.js";

const OF_ONE_RUN =
  /^(title|seed|optimizer|batch_size|shuffle|edits|noise|loss|margin|label_smoothing|penalty|stop\.patience|ensemble|posterior|model\.(output|dropout|convolution))\b/;
const OF_THE_SHAPE = /^(model\.(hidden|convolution.*|bias|init|init_scale|output)|data\.(inputs|terms|degree))$/;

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

/** A field's entry in the spec's JSON schema: its title, default and slider. @param {string} path @param {string} [kind] @returns {Json} */
export function schemaOf(path, kind = kindOf(selectedSpec())) {
  const { $defs } = state.catalog.schema;
  /** The objects that a field may hold. @param {Json} entry @returns {Json[]} */
  const shapes = (entry) =>
    entry.$ref
      ? shapes($defs[entry.$ref.split("/").pop()])
      : ((entry.oneOf ?? entry.anyOf)?.flatMap(shapes) ?? [entry]);
  const within = (/** @type {Json[]} */ holders, /** @type {string} */ name) =>
    holders.flatMap(shapes).flatMap(({ properties }) => properties?.[name] ?? []);
  // Controls that kinds share are built whichever kind is on show, so the others' fields serve too.
  const kinds = shapes(state.catalog.schema);
  const own = kinds.filter(({ properties }) => properties.kind.const === kind);
  return path.split(".").reduce(within, [...own, ...kinds])[0];
}

/** @param {Spec} spec */
export const isFunction = (spec) => spec.kind === "function";

/** @param {Spec} spec */
export const isNetwork = (spec) => kindOf(spec) === "network";

export const selectedSpec = () => state.specs[selectedIndex()];

/** The catalog's entry for the data, or undefined for the visitor's own. @param {Spec} spec @returns {Json | undefined} */
export const dataSetOf = (spec) =>
  spec.data?.x || spec.data?.id ? undefined : state.catalog.data_sets[spec.data?.name ?? (isNetwork(spec) && "linear")];

/** The selected run's value of a field, or its default. @param {string} path */
export function setting(path) {
  const spec = selectedSpec();
  const dataSet = dataSetOf(spec);
  const { settings } = state.catalog.optimizers[spec.optimizer?.name ?? "sgd"] ?? {};
  const usual = { data: { ...dataSet?.knobs, ...dataSet?.preparation }, optimizer: settings };
  const given = read(spec, path) ?? read(usual, path);
  const about = selectedRun()?.about;
  // The defaults of the other kinds and of uploads depend on much, so they are as the server resolved them.
  const followsUpload = spec.data?.id && /^(data\.|penalty\.l2)/.test(path);
  const isResolved = about?.kind === kindOf(spec) && (about.kind in KINDS || followsUpload);
  return given ?? (isResolved ? read(about.settings, path) : undefined) ?? schemaOf(path)?.default;
}

/** @param {Spec} spec @param {RegExp} fields @returns {Json[]} Its edits, without the changes to these fields. */
function editsWithout(spec, fields) {
  /** @type {Json[]} */
  const edits = spec.edits ?? [];
  const kept = edits.map(({ step, set }) => ({
    step,
    set: Object.fromEntries(Object.entries(set).filter(([name]) => !fields.test(name))),
  }));
  return kept.filter(({ set }) => Object.keys(set).length);
}

/** Given weights mean nothing to a model of another shape. @param {Spec} spec */
export const withoutWeights = (spec) =>
  isNetwork(spec) ? withValues(spec, { "model.weights": null, edits: editsWithout(spec, /^model\.weights/) }) : spec;

/** With whatever else must change for it to run. @param {Spec} spec @param {number} index Of the run that it was. */
export const reconciled = (spec, index) =>
  isNetwork(spec) ? withValues(spec, concessions(spec, state.runs[index]?.about)) : spec;

/** Change the selected run, or all runs, as each field requires. @param {Json} changes */
export function change(changes, everyRun = false) {
  if ("data.arms" in changes) refitOutputs();
  const specs = state.specs.map((spec, index) => {
    if (kindOf(spec) !== kindOf(selectedSpec())) return spec;
    // Runs that were saved apart, or made by a fix, need not have the same number of weights.
    const fitsStart = state.runs[index]?.about.size === selectedRun()?.about.size;
    if (!fitsStart && (changes["model.weights"] || changes.start)) return spec;
    const ofOneRun = KINDS[kindOf(spec)]?.ofOneRun ?? OF_ONE_RUN;
    const own = Object.entries(changes).filter(
      ([path]) => everyRun || index === selectedIndex() || !ofOneRun.test(path),
    );
    if (changes.data && index !== selectedIndex() && ofOneRun.test("data.terms"))
      own.push(["data.terms", spec.data?.terms]);
    const reshaped = own.some(([path]) => OF_THE_SHAPE.test(path));
    return reconciled(withValues(reshaped ? withoutWeights(spec) : spec, Object.fromEntries(own)), index);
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

/** Whether a change could apply from the cursor on. A sampler takes none. */
export function isMidRun() {
  const run = selectedRun();
  return Boolean(run && !run.about.settings.posterior && !state.playing && cursor() > 0 && cursor() < lastStep(run));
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

/** Before the number of classes changes: forget what was chosen for the old number. */
export function refitOutputs() {
  state.specs = state.specs.map((spec) =>
    isNetwork(spec) ? withValues(withoutWeights(spec), { threshold: 0.5, "model.output": null }) : spec,
  );
}

export const MOST_RUNS = 8;

/** Add a run, and select it. @param {Spec} spec @param {Spec[]} [others] */
export function addSpec(spec, others = state.specs) {
  update({ specs: [...others, spec], view: { ...state.view, selected: others.length } });
}

/** Add a copy of the selected run. @param {Json} changes */
export function addRun(changes) {
  // The seed may differ between runs, but the data must not.
  const dataSeed = selectedRun()?.about.settings.data?.seed;
  const pinned = (/** @type {Spec} */ spec) =>
    withValues(
      spec,
      dataSeed == null || kindOf(spec) !== kindOf(selectedSpec()) || spec.data?.seed != null
        ? {}
        : { "data.seed": spec.data?.id ? 0 : (spec.seed ?? 0) },
    );
  addSpec(reconciled(withValues(pinned(selectedSpec()), changes), selectedIndex()), state.specs.map(pinned));
}

/** Give the selected run another optimizer, and drop what only the old one could do. @param {Json} optimizer @param {Json} [more] */
export function chooseOptimizer(optimizer, more = {}) {
  const spec = selectedSpec();
  const [before, after] = [setting("optimizer.name"), optimizer.name].map(
    (name) => state.catalog.optimizers[name].title,
  );
  const isUnnamed = !spec.title || spec.title === before || /^Run \d$|^Batch descent$|^Online \(delta/.test(spec.title);
  const dropsL1 = optimizer.name !== "sgd" && isNetwork(spec);
  const batch = state.catalog.on_full_batches.includes(optimizer.name) && isNetwork(spec) && { batch_size: "full" };
  const edits = editsWithout(spec, dropsL1 ? /^(optimizer|penalty\.l1)/ : /^optimizer/);
  change({
    optimizer,
    edits,
    ...(isUnnamed && { title: after }),
    ...(dropsL1 && { "penalty.l1": 0 }),
    ...batch,
    ...more,
  });
}

/** @param {number} index */
export function removeRun(index) {
  const selected = selectedIndex() - Number(index < selectedIndex());
  update({ specs: state.specs.toSpliced(index, 1), view: { ...state.view, selected } });
}
