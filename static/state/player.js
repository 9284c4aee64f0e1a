// Playing the timeline. The engine has run ahead; this only moves the cursor.

import { clamp } from "../base/numbers.js";
import { cursor, onFrame, state, timelineEnd, update, updateView } from "./store.js";

export const PACES = [1, 2, 4, 10, 30, 60, 120, 300, 600, 3000, 12000, 60000, 600000];
const USUAL_SECONDS = 10;

let position = 0;
let lastTime = 0;

/** Where the timeline will end, once everything has been computed. */
export const plannedEnd = () =>
  Math.max(timelineEnd(), ...state.runs.map((run) => (run.stopReason ? 0 : run.about.planned_steps)));

/** Updates a second: the visitor's choice, or one that plays the run in about ten seconds. */
export const pace = () =>
  state.view.pace ?? PACES.find((each) => each * USUAL_SECONDS >= plannedEnd()) ?? PACES[PACES.length - 1];

/** Playback shows only multiples of this, so the steps to come are known in advance. */
export const stride = () => Math.max(1, Math.round(pace() / 60));

/** @param {number} step */
export function seek(step) {
  position = clamp(step, 0, timelineEnd());
  update({ playing: false, view: { ...state.view, step: position } });
}

export function togglePlay() {
  position = cursor() >= timelineEnd() && !state.playing ? 0 : cursor();
  lastTime = performance.now();
  update({ playing: !state.playing, view: { ...state.view, step: position } });
}

export function startPlayer() {
  onFrame(() => {
    if (!state.playing) return;
    const now = performance.now();
    position = Math.min(timelineEnd(), position + (pace() * Math.min(now - lastTime, 100)) / 1000);
    lastTime = now;
    const step = Math.max(cursor(), Math.floor(position / stride()) * stride());
    if (position >= plannedEnd()) update({ playing: false, view: { ...state.view, step: null } });
    else if (step !== state.view.step) updateView({ step });
  });
}
