// The selected run at the cursor, as the engine computes it. During playback, the coming steps are fetched ahead.

import { api, oneAtATime } from "../base/api.js";
import { indexes } from "../base/numbers.js";
import { patiently } from "./patience.js";
import { stride } from "./player.js";
import { cursor, lastStep, notify, onChange, selectedRun, state, update } from "./store.js";

const AHEAD = 16;
const MOST_KEPT = 64;

/** @type {() => {show: string[], focus: Json}} */
let needs = () => ({ show: [], focus: {} });
let subject = "";
let subjectSerial = 0;
let refused = "";
/** @type {Map<number, Moment>} */
let known = new Map();

/** @param {number[]} steps */
export const momentRequest = (steps) => ({ steps, ...needs() });

/** @param {Run} run @param {{show: string[], focus: Json}} request */
const subjectOf = (run, { show, focus }) => JSON.stringify([run.serial, show, focus]);

/** Use a moment that came with a preview. @param {Run} run @param {{show: string[], focus: Json}} request @param {Moment} moment */
export function takeMoment(run, request, moment) {
  [subject, subjectSerial, known] = [subjectOf(run, request), run.serial, new Map([[moment.step, moment]])];
  state.moment = moment;
}

/** The cursor's step and, during playback, the next ones to be shown. @param {Run} run */
function comingSteps(run) {
  const steps = indexes(state.playing ? AHEAD : 1).map((k) => Math.min(cursor() + k * stride(), lastStep(run)));
  return [...new Set(steps)];
}

/** @param {Run} run */
const isShortOfSteps = (run) =>
  refused !== subject &&
  comingSteps(run)
    .slice(0, AHEAD / 2)
    .some((step) => !known.has(step));

const fetchMissing = oneAtATime(async () => {
  const run = selectedRun();
  if (!run || !isShortOfSteps(run)) return;
  const [asked, into] = [subject, known];
  const request = momentRequest(comingSteps(run).filter((step) => !known.has(step)));
  try {
    const { items } = await patiently(() => api("POST", "/preview/moments", { run: run.reference, ...request }));
    for (const moment of items) into.set(moment.step, moment);
    for (const step of [...into.keys()].slice(0, -MOST_KEPT)) into.delete(step);
    // While scrubbing, the cursor has moved on by now. This is still nearer to it than what is shown.
    update(asked === subject && !state.playing ? { moment: items[0] } : {});
  } catch (error) {
    refused = asked;
    if (asked === subject) notify("picture", /** @type {Error} */ (error).message);
  }
});

/** @param {typeof needs} whatPanelsNeed */
export function keepMomentCurrent(whatPanelsNeed) {
  needs = whatPanelsNeed;
  onChange(() => {
    const run = selectedRun();
    if (!run) return;
    if (subject !== subjectOf(run, needs())) {
      if (subjectSerial !== run.serial) state.moment = null;
      [subject, subjectSerial, known] = [subjectOf(run, needs()), run.serial, new Map()];
    }
    const step = Math.min(cursor(), lastStep(run));
    const latest = state.playing ? Math.max(...[...known.keys()].filter((each) => each <= step)) : step;
    state.moment = known.get(latest) ?? state.moment;
    if (isShortOfSteps(run)) fetchMissing();
  });
}
