// Keeps `state.runs` in step with `state.specs`. A changed spec is previewed; one too long for that goes on as an
// unsaved run in the background.

import { api, oneAtATime } from "../base/api.js";
import { momentRequest, takeMoment } from "./moments.js";
import { patiently } from "./patience.js";
import { notify, onChange, selectedIndex, selectedRun, state, update } from "./store.js";

/** @type {WeakMap<Spec, string>} */
const keys = new WeakMap();
let serial = 0;

/** A title changes nothing about the training. @param {Spec} spec */
const untitled = (spec) => ({ ...spec, title: undefined });

/** @param {Spec} spec */
function keyOf(spec) {
  if (!keys.has(spec)) keys.set(spec, JSON.stringify(untitled(spec)));
  return /** @type {string} */ (keys.get(spec));
}

/** @param {Spec} spec @param {Json} item @returns {Run} */
function newRun(spec, { about, frames, stop_reason }) {
  return {
    key: keyOf(spec),
    serial: ++serial,
    spec,
    about,
    frames,
    stopReason: stop_reason,
    reference: untitled(spec),
    stored: null,
  };
}

/** @param {Json} run From the API. */
const storedAs = ({ id, title, owned, saved, status, error, unsealed }) => ({
  id,
  title,
  owned,
  saved,
  status,
  error,
  unsealed,
});

/** @type {WeakMap<Spec, Run>} Saved runs can have equal specs and yet differ, if one was cancelled. */
const openedAs = new WeakMap();

/** @param {string[]} ids @returns {Promise<Spec[]>} Their specs, whose results are then ready. */
export async function loadSaved(ids) {
  const stored = await Promise.all(ids.map((id) => api("GET", `/runs/${encodeURIComponent(id)}`)));
  const { items } = await api("POST", "/preview", { runs: ids });
  return stored.map((each, index) => {
    const run = { ...newRun(each.spec, items[index]), reference: each.id, stored: storedAs(each) };
    openedAs.set(each.spec, run);
    return each.spec;
  });
}

/** @param {(run: Run, index: number) => unknown} which @param {(run: Run, index: number) => Partial<Run>} changes */
export function amendRuns(which, changes) {
  const runs = state.runs.map((run, index) => (which(run, index) ? { ...run, ...changes(run, index) } : run));
  for (const run of runs)
    if (run.stored && run.stored.id === openedAs.get(run.spec)?.stored?.id) openedAs.set(run.spec, run);
  update({ runs });
}

/** @param {Spec} spec */
function known(spec) {
  // In a fork, only a run that got to its end can stand in for training the spec again.
  const usable = (/** @type {Run} */ run) =>
    !run.stored?.saved || state.opened || (run.stopReason ?? "cancelled") !== "cancelled";
  return [openedAs.get(spec), ...state.runs].find((run) => run?.key === keyOf(spec) && usable(run));
}

/** @param {Run[]} runs */
function discard(runs) {
  for (const { stored } of runs) if (stored && !stored.saved) api("DELETE", `/runs/${stored.id}`).catch(() => {});
}

/** The results of the spec at this place, unless they are still those of an earlier one. @param {number} index */
export const resultOf = (index) =>
  state.specs[index] && state.runs[index]?.key === keyOf(state.specs[index]) ? state.runs[index] : undefined;

/** @param {string[]} ids That the specs have just been saved under. */
export function markSaved(ids) {
  discard(state.runs.filter((run, index) => resultOf(index) && !ids.includes(run.stored?.id ?? "")));
  amendRuns(
    (_, index) => resultOf(index),
    ({ stored, spec, reference }, index) => {
      const [id, title] = [ids[index], state.specs[index].title ?? ""];
      if (stored?.id === id) return { stored: { ...stored, saved: true } };
      return {
        stored: { id, title, owned: true, saved: true, status: "running" },
        reference: stored ? untitled(spec) : reference,
      };
    },
  );
}

/** @type {Spec[] | undefined} */
let previewed;

const preview = oneAtATime(async () => {
  const { specs } = state;
  if (specs === previewed) return;
  previewed = specs;
  const had = specs.map(known);
  const missing = specs.filter((_, index) => !had[index]);
  const selected = missing.indexOf(specs[selectedIndex()]);
  // The panels on show say what they need, and another kind of run will get other panels.
  const isSameKind = (missing[selected]?.kind ?? "network") === selectedRun()?.about.kind;
  const moment = selected >= 0 && isSameKind ? momentRequest([state.view.step ?? Number.MAX_SAFE_INTEGER]) : null;
  try {
    const body = { runs: missing.map(untitled), selected: Math.max(0, selected), moment };
    const answer = missing.length ? await patiently(() => api("POST", "/preview", body)) : {};
    const runs = specs.map((spec, index) =>
      had[index] ? (known(spec) ?? had[index]) : newRun(spec, answer.items[missing.indexOf(spec)]),
    );
    discard(state.runs.filter((old) => !runs.some((run) => run.stored?.id === old.stored?.id)));
    if (moment) takeMoment(runs[specs.indexOf(missing[selected])], moment, answer.moment);
    update({ runs, notices: { ...state.notices, refused: "", picture: "" } });
  } catch (error) {
    notify("refused", /** @type {Error} */ (error).message);
  }
  // The next frame brings a newer place of the pointer. Asking before that would leave every answer a move behind.
  if (state.dragging && state.specs !== specs) await new Promise(requestAnimationFrame);
});

/** @type {WeakSet<Spec>} */
const refusedInBackground = new WeakSet();

const nextForBackground = () =>
  state.runs.find((run) => !run.stopReason && !run.stored && !refusedInBackground.has(run.spec));

// One after another, because the first request may be the one that gets the owner's cookie.
const continueInBackground = oneAtATime(async () => {
  const run = nextForBackground();
  if (!run || state.dragging) return;
  try {
    const stored = storedAs(await patiently(() => api("POST", "/runs?saved=false", run.spec)));
    const stillWanted = (/** @type {Run} */ each) => each.serial === run.serial && !each.stored;
    if (state.runs.some(stillWanted)) amendRuns(stillWanted, () => ({ stored }));
    else discard([{ ...run, stored }]);
  } catch (error) {
    refusedInBackground.add(run.spec);
    notify("refused", /** @type {Error} */ (error).message);
  }
});

export function keepResultsCurrent() {
  onChange(() => {
    if (state.specs !== previewed) preview();
    if (nextForBackground()) continueInBackground();
  });
  addEventListener("pagehide", (event) => event.persisted || discard(state.runs));
}
