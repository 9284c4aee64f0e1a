// Curves against time: solid up to the cursor, faint beyond it.

import { extent, lastAtMost, peaks } from "../base/numbers.js";
import { dots, line } from "../draw/marks.js";
import { palette } from "../draw/palette.js";
import { cursor } from "../state/store.js";

/** @typedef {{step: number[], x: number[], y: number[], color: string, text: string, dash?: boolean}} Curve */

/** The curve with no more points than a plot can show. @param {Curve} curve @returns {Curve} */
export function reduced(curve) {
  const kept = peaks(curve.y);
  return {
    ...curve,
    step: kept.map((k) => curve.step[k]),
    x: kept.map((k) => curve.x[k]),
    y: kept.map((k) => curve.y[k]),
  };
}

/** Whether it swings up and down so much that a thick line would be a blot. @param {Curve} curve */
const isDense = ({ y }) =>
  y.length > 300 && y.filter((value, k) => (value - y[k - 1]) * (y[k + 1] - value) < 0).length > y.length / 2;

/** A logarithmic axis's range, in powers of ten. @param {number[]} values */
export function decades(values, most = 12) {
  const [low, high] = extent(values.filter((value) => value > 0).map(Math.log10));
  const middle = (low + high) / 2;
  return [Math.min(Math.max(low, high - most), middle - 0.15), Math.max(high, middle + 0.15)];
}

/** @param {Curve[]} curves @param {Axis} x @param {Axis} y @param {Mark[]} [guides] @returns {Scene} */
export function seriesScene(curves, x, y, guides = []) {
  const faint = () =>
    curves.map((curve) =>
      line(curve.x, curve.y, curve.color, { size: 1.25, alpha: 0.35, dash: curve.dash, text: curve.text }),
    );
  const widths = curves.map((curve) => (curve.dash || isDense(curve) ? 1 : 2));
  const soFar = (/** @type {Curve} */ curve, /** @type {number} */ k) => {
    const last = lastAtMost(curve.step, cursor());
    return [
      line(curve.x.slice(0, last + 1), curve.y.slice(0, last + 1), curve.color, {
        size: widths[k],
        dash: curve.dash,
      }),
      dots([curve.x[last]], [curve.y[last]], curve.color, { size: curve.dash ? 6 : 9, rim: palette.card }),
    ];
  };
  return {
    x,
    y,
    backdrop: { depends: [curves], make: () => ({ marks: [...guides, ...faint()] }) },
    marks: () => curves.flatMap(soFar),
  };
}

/** From zero, with room for the dot at each end. @param {number} end @returns {Axis} */
export const timeAxis = (end, title = "update") => ({ title, range: [-0.02 * (end || 1), 1.03 * (end || 1)] });
