// Stands in for the server in an offline page, from the answers that were packed into it.

import { ApiError, pictureName } from "../base/api.js";
import { lastAtMost } from "../base/numbers.js";

export const NEEDS_ENGINE = "That needs Ravine’s engine, which this offline copy does not have.";

/** @param {string} [reason] @returns {never} */
function refuse(reason = NEEDS_ENGINE) {
  throw new ApiError(reason, 501);
}

/** The indexes of the ticks that cover a span. @param {number[]} ticks @param {number} low @param {number} high */
const covering = (ticks, low, high) => [Math.max(0, lastAtMost(ticks, low)), Math.max(0, lastAtMost(ticks, high)) + 2];

/** @param {number[]} ticks @param {number} low @param {number} high */
const covers = (ticks, low, high) => ticks[0] <= low && high <= ticks[ticks.length - 1];

/** A part of the finest grid that covers the window. @param {Json[]} widths @param {Json} window */
function croppedGrid(widths, { x_min, x_max, y_min, y_max }) {
  const fits = (/** @type {Json} */ { x, y }) => covers(x, x_min, x_max) && covers(y, y_min, y_max);
  const { x, y, z } = widths.find(fits) ?? widths[widths.length - 1];
  const [columns, rows] = [covering(x, x_min, x_max), covering(y, y_min, y_max)];
  const part = {
    x: x.slice(...columns),
    y: y.slice(...rows),
    z: z.slice(...rows).map((/** @type {number[]} */ row) => row.slice(...columns)),
  };
  return Math.min(part.x.length, part.y.length) > 1 ? part : refuse();
}

/** @param {Json[]} widths @param {Json} span */
function croppedCut(widths, { t_min, t_max }) {
  const found = widths.find(({ t }) => covers(t, t_min, t_max)) ?? widths[widths.length - 1];
  const kept = covering(found.t, t_min, t_max);
  return { ...found, t: found.t.slice(...kept), z: found.z.slice(...kept) };
}

/** There is one plane, whatever the zoom. @param {Json} found @param {Json} body */
function lossSurface(found, { runs, plane, i, j }) {
  const own = found.request;
  if (plane !== own.plane || (plane === "weights" && (i !== own.i || j !== own.j))) refuse();
  return { ...found, paths: runs.map((/** @type {string} */ run) => found.paths[Number(run)]) };
}

/** A run's id is its index. @param {Json} packed @returns {(path: string, body: any) => Promise<any>} */
export function answersFrom({ catalog, runs, view, moments, pictures }) {
  const steps = moments.map((/** @type {Moment} */ moment) => moment.step);

  /** @param {string} name @param {Json} body */
  function picture(name, body) {
    const run = name === "line" ? body.runs[1] : (body.run ?? body.runs[0]);
    const index = typeof run === "string" ? Number(run) : view.selected;
    // The cursor rests on kept steps only. Playback also asks ahead for others, and need not ask for them twice.
    const near = (/** @type {number} */ step) => ({ ...moments[lastAtMost(steps, step)], step });
    if (name === "moments" && index === view.selected) return { items: body.steps.map(near) };
    const found = pictures[`${name} ${index}`] ?? refuse();
    if (found.refusal) refuse(found.refusal);
    if (found.widths) return (name === "cut" ? croppedCut : croppedGrid)(found.widths, body);
    return name === "surface" ? lossSurface(found, body) : found;
  }

  return async (path, body) => {
    if (path === "/health") return { status: "ready" };
    if (path === "/catalog") return catalog;
    if (path === "/preview") return { items: runs.map((/** @type {Json} */ run) => run.item) };
    if (path.startsWith("/preview/")) return picture(pictureName(path, body), body);
    const [, id, isScore] = path.match(/^\/runs\/(\d+)(\/evaluation)?$/) ?? refuse();
    const { spec, test } = runs[Number(id)];
    if (isScore) return { test };
    return { id, spec, title: spec.title, owned: false, saved: true, status: "finished", unsealed: Boolean(test) };
  };
}
