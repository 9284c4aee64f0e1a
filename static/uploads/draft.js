// What the dialog holds: a file, how it is read, and the columns that are chosen.

import { api } from "../base/api.js";
import { resendFile, sendFile } from "./send.js";

/** @typedef {{target: string, features: string[], task: string, missing: string}} Choice */

export const draft = {
  /** Null for an earlier upload, whose file the server has. @type {File | null} */
  file: null,
  /** @type {Json} */
  overrides: {},
  /** The latest upload of this file that could be read. @type {Json | null} */
  dataset: null,
  /** Whether nothing can have used that upload yet, so that a new reading may replace it. */
  isFresh: false,
  /** @type {Choice} */
  choice: { target: "", features: [], task: "regression", missing: "mean" },
  /** What the visitor chose by hand, which outlasts a new reading. @type {{target?: string, task?: string, ticks: Map<string, boolean>}} */
  wishes: { ticks: new Map() },
  refusal: "",
  isBusy: false,
};

let latest = 0;
let redraw = () => {};

/** @param {() => void} listener */
export function onDraft(listener) {
  redraw = listener;
}

/** @returns {Json[]} */
export const columns = () => draft.dataset?.columns ?? [];

/** @param {string | undefined} name */
export const columnNamed = (name) => columns().find((column) => column.name === name);

/** The visitor's wishes where there are any, and the server's suggestions elsewhere. */
export function settleChoice() {
  const { wishes } = draft;
  const target = columnNamed(wishes.target) ?? columnNamed(draft.dataset?.target);
  if (!target) return;
  const features = columns().filter(
    (column) => column !== target && (wishes.ticks.get(column.name) ?? !column.left_out),
  );
  const task = target.type === "text" ? target.task : (wishes.task ?? target.task);
  Object.assign(draft.choice, { target: target.name, features: features.map((column) => column.name), task });
}

/** @param {File | null} [file] */
export function startOver(file = null) {
  latest += 1;
  Object.assign(draft, { file, overrides: {}, dataset: null, isFresh: false, refusal: "", isBusy: false });
  draft.wishes = { ticks: new Map() };
  draft.choice.missing = "mean";
}

/** @param {string} id */
const discard = (id) => api("DELETE", `/datasets/${id}`).catch(() => {}); // If this fails, it stays in the list.

/** Of several requests, only the last one counts. @param {Promise<Json>} request @param {boolean} isNew */
async function receive(request, isNew) {
  const turn = ++latest;
  draft.isBusy = true;
  redraw();
  try {
    const dataset = await request;
    if (turn !== latest) return isNew && discard(dataset.id);
    if (draft.isFresh) discard(draft.dataset?.id);
    Object.assign(draft, { dataset, isFresh: isNew, refusal: "" }, isNew || { overrides: dataset.reading });
    settleChoice();
  } catch (error) {
    if (turn !== latest) return;
    draft.refusal = /** @type {Error} */ (error).message;
  }
  draft.isBusy = false;
  redraw();
}

/** @param {Json} [changes] To the overrides. */
export function read(changes = {}) {
  draft.overrides = { ...draft.overrides, ...changes };
  const { file, dataset, overrides } = draft;
  return receive(file ? sendFile(file, overrides) : resendFile(dataset?.id, overrides), true);
}

/** Reads with a note's `fix`, whose lists add to those so far. @param {Json} fix */
export function mend(fix) {
  const added = (/** @type {[string, any]} */ [name, value]) => [
    name,
    Array.isArray(value) ? [...(draft.overrides[name] ?? []), ...value] : value,
  ];
  return read(Object.fromEntries(Object.entries(fix).map(added)));
}

/** @param {string} name @param {string} type */
export function retype(name, type) {
  const list = (/** @type {string} */ kind) => [
    ...(draft.overrides[`${kind}_columns`] ?? []).filter((/** @type {string} */ each) => each !== name),
    ...(kind === type ? [name] : []),
  ];
  return read({ text_columns: list("text"), number_columns: list("number") });
}

/** Opens an earlier upload. @param {Json} data As in a spec: its `id`, and any choices. */
export async function reopen({ id, target, features, task, missing }) {
  startOver();
  const request = api("GET", `/datasets/${id}`).then((dataset) => {
    if (dataset.format !== "table") throw new Error("That upload is not a table.");
    return dataset;
  });
  await receive(request, false);
  if (draft.dataset?.id !== id) return;
  const nameOf = (/** @type {string | number} */ each) => (typeof each === "number" ? columns()[each]?.name : each);
  const chosen = features && new Set(features.map(nameOf));
  const others = chosen ? columns().filter(({ name }) => name !== nameOf(target)) : [];
  draft.wishes = { target: nameOf(target), task, ticks: new Map(others.map(({ name }) => [name, chosen.has(name)])) };
  draft.choice.missing = missing ?? "mean";
  settleChoice();
  redraw();
}
