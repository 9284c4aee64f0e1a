// What ensembles and posteriors add to other panels.

import { area, dots, line } from "../../draw/marks.js";
import { palette } from "../../draw/palette.js";
import { selectedIndex } from "../../state/store.js";

/** The members' own curves and, for a posterior, bands of two deviations. @param {About} about @param {Json} fit @param {number[]} along */
export function spreadMarks({ settings: { posterior }, data }, { curve, members, deviation }, along) {
  if (!members || members.length < 2) return [];
  const color = palette.runs[selectedIndex()];
  const band = (/** @type {number} */ noise, /** @type {string} */ text) => {
    const [low, high] = [-2, 2].map((side) => along.map((_, k) => curve[k] + side * Math.hypot(deviation[k], noise)));
    return area([...along, ...along.toReversed()], [...low, ...high.toReversed()], color, { alpha: 0.13, text });
  };
  const bands = posterior && !data.classes ? [band(posterior.noise, "A new example"), band(0, "The true curve")] : [];
  const look = { size: 1, alpha: posterior ? 0.3 : 0.5, text: posterior ? "One sample" : "One member" };
  return [...bands, ...members.map((/** @type {number[]} */ own) => line(along, own, color, look))];
}

/** Members or samples in a plane of weight space. @param {About} about @param {number[]} x @param {number[]} y */
export function memberDots({ settings }, x, y) {
  const text = settings.posterior ? "A sample from the posterior" : "A member";
  return x.length > 1 ? [dots(x, y, palette.ink, { size: 6, rim: palette.card, text })] : [];
}
