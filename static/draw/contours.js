// A field as shading with contour lines.

import { clamp } from "../base/numbers.js";
import { raster } from "./canvas.js";
import { paintImage } from "./marks.js";
import { channels, mix, palette } from "./palette.js";

const LEVELS = 14;

/**
 * Heights from 0 to 1, by the square root of the rise above the lowest point. A bowl then becomes a cone: its contours
 * are evenly spaced, and straight interpolation between grid points stays true however narrow the ravine.
 * @param {Field} field
 */
function heightsOf({ z }) {
  const sorted = Float64Array.from(z.flat().filter((value) => value !== null)).sort();
  const [lowest, median, highest] = [0, sorted.length >> 1, sorted.length - 1].map((at) => sorted[at]);
  // A few cliffs must not use up all the levels.
  const rise = Math.min(highest - lowest, 30 * (median - lowest) || Infinity) || 1;
  return z.map((row) =>
    row.map((value) => (value === null ? Number.NaN : Math.min(1, Math.sqrt((value - lowest) / rise)))),
  );
}

/** @param {CanvasRenderingContext2D} context @param {import("./marks.js").Frame} frame @param {Field} field */
export function paintField(context, frame, field) {
  const heights = heightsOf(field);
  const [low, high] = [channels(palette.low), channels(palette.high)];
  const shades = Array.from({ length: 128 }, (_, level) => mix(low, high, level / 127));
  const shading = raster(
    field.x.length,
    field.y.length,
    (column, row) => shades[Math.round(127 * heights[row][column])] ?? null,
  );
  paintImage(
    context,
    frame,
    shading,
    [field.x[0], field.x[field.x.length - 1]],
    [field.y[0], field.y[field.y.length - 1]],
  );

  // Marching squares: in each cell, join the places where a level crosses its sides.
  const [xs, ys] = [field.x.map(frame.x), field.y.map(frame.y)];
  context.beginPath();
  for (let row = 0; row + 1 < ys.length; row++) {
    for (let column = 0; column + 1 < xs.length; column++) {
      const corners = [
        heights[row][column],
        heights[row][column + 1],
        heights[row + 1][column + 1],
        heights[row + 1][column],
      ];
      const first = Math.floor(LEVELS * Math.min(...corners)) + 1;
      const last = clamp(Math.floor(LEVELS * Math.max(...corners)), 0, LEVELS - 1);
      for (let level = first; level <= last; level++) {
        const x = [xs[column], xs[column + 1], xs[column + 1], xs[column]];
        const y = [ys[row], ys[row], ys[row + 1], ys[row + 1]];
        for (let side = 0, crossings = 0; side < 4; side++) {
          const next = (side + 1) % 4;
          const [from, to] = [LEVELS * corners[side], LEVELS * corners[next]];
          if (from < level === to < level) continue;
          const share = (level - from) / (to - from);
          context[crossings++ % 2 ? "lineTo" : "moveTo"](
            x[side] + share * (x[next] - x[side]),
            y[side] + share * (y[next] - y[side]),
          );
        }
      }
    }
  }
  Object.assign(context, { strokeStyle: palette.contour, lineWidth: 1, globalAlpha: 1 });
  context.stroke();
}
