// Runs' paths, as the plots of weight space draw them: solid up to the cursor, faint beyond it.

import { indexes, lastAtMost } from "../base/numbers.js";
import { arrow, dots, head, label, line } from "../draw/marks.js";
import { palette } from "../draw/palette.js";
import { cursor, runTitle, selectedRun, state } from "../state/store.js";

/** @typedef {{step: number[], x: number[], y: number[], run: number, now?: number[]}} Trail */

const WHOLE = 400; // points at the start, where the zig-zag is
const MOST = 1000;
const BEADS_UP_TO = 120;
const ARROW = 0.1; // of the plot's width

/** @type {WeakMap<Frames, {step: number[], weights: number[][], value: number[], readable: number}>} */
const paths = new WeakMap();

/** The frames that have weights, thinned for drawing. `readable` counts those before a diverged run's blow-up. @param {Run} run */
export function pathOf({ frames, stopReason }) {
  const known = paths.get(frames);
  if (known) return known;
  const all = indexes(frames.step.length).filter((k) => frames.weights?.[k]);
  // An odd stride keeps both sides of an oscillation.
  const every = Math.ceil(Math.max(1, all.length - WHOLE) / (MOST - WHOLE)) | 1;
  const kept = all.filter((_, n) => n < WHOLE || n % every === 0 || n === all.length - 1);
  const value = kept.map((k) => frames.train_loss[k] + (frames.penalty?.[k] ?? 0));
  // A typed surface may start near zero, and may run away downward.
  const usual = Math.max(Math.abs(value[0]), Number(value.some((each) => each < 0)));
  const isLost = (/** @type {number} */ each) =>
    stopReason === "diverged" ? Math.abs(each) > 4 * usual : each > 50 * usual;
  const blowUp = value.findIndex(isLost);
  const weights = kept.map((k) => /** @type {number[]} */ (frames.weights?.[k]));
  const path = { step: kept.map((k) => frames.step[k]), weights, value, readable: blowUp < 0 ? kept.length : blowUp };
  paths.set(frames, path);
  return path;
}

/** The exact weights at the cursor, where the log is too thin to have them. @param {Run} run */
export function betweenFrames(run) {
  const { step } = pathOf(run);
  const isNewer = state.moment && state.moment.step > step[lastAtMost(step, cursor())] && state.moment.step <= cursor();
  return run === selectedRun() && isNewer ? state.moment : null;
}

/** @param {Run} run */
export function weightsNow(run) {
  const { step, weights } = pathOf(run);
  return betweenFrames(run)?.weights ?? weights[lastAtMost(step, cursor())];
}

/** Rescaled inputs give the same weights another meaning. @param {About} about */
const spaceOf = ({ size, layers, settings }) => `${size} ${layers.map((layer) => layer.units)} ${settings.data?.scale}`;

/** Whether two runs' weights can be drawn in one plane. @param {Run} run @param {Run} other */
export const sharesSpace = (run, other) => spaceOf(run.about) === spaceOf(other.about);

/** The runs whose paths can be drawn beside this one's, with their places in the list. @param {Run} run */
export const alike = (run) =>
  [...state.runs.entries()].filter(([, other]) => sharesSpace(run, other) && other.frames.weights);

/** @param {Run} run @param {(weights: number[], value: number) => number[]} place @returns {Trail[]} */
export const trailsOver = (run, place) =>
  alike(run).map(([index, each]) => {
    const [{ step, weights, value }, moment] = [pathOf(each), betweenFrames(each)];
    const places = weights.map((w, k) => place(w, value[k]));
    const now = moment?.weights ? place(moment.weights, moment.metrics.train_loss) : undefined;
    return { step, x: places.map(([x]) => x), y: places.map(([, y]) => y), run: index, now };
  });

/** From the cursor's weights, against the gradient. @param {Moment | null} moment @param {number[]} pair @param {Span} x */
export function downhillArrow(moment, pair, x) {
  if (!moment?.update || !moment.weights) return [];
  const {
    weights,
    update: { gradient },
  } = moment;
  const length = Math.hypot(...pair.map((k) => gradient[k]));
  const [u, v] = pair.map((k) => [weights[k], weights[k] - (ARROW * (x[1] - x[0]) * gradient[k]) / length]);
  return length > 1e-9 ? [arrow(u, v, palette.ink), label(u[1], v[1], "−∇E")] : [];
}

/** @param {Trail[]} trails */
export const wholeTrails = (trails) =>
  trails.map(({ step, x, y, run }) =>
    line(x, y, palette.runs[run], {
      size: 1.25,
      alpha: 0.35,
      text: runTitle(run),
      notes: () => step.map((each) => `after update ${each}`),
    }),
  );

/** @param {Trail[]} trails @param {number} [size] */
export function trailsSoFar(trails, size = 2.5) {
  const parts = trails.map(({ step, x, y, run, now }) => {
    const count = lastAtMost(step, cursor()) + 1;
    const [xs, ys] = [x, y].map((values, k) => [...values.slice(0, count), ...(now ? [now[k]] : [])]);
    const color = palette.runs[run];
    const beads = step.length <= BEADS_UP_TO && size > 2 ? [dots(xs, ys, color, { size: 5.5 })] : [];
    return {
      path: [line(xs, ys, color, { size: step.length > BEADS_UP_TO ? Math.min(size, 2) : size }), ...beads],
      tip: head(xs[xs.length - 1], ys[ys.length - 1], color),
    };
  });
  return [...parts.flatMap((part) => part.path), ...parts.map((part) => part.tip)];
}
