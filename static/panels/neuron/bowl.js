// The same surface from the side, with the paths on it.

import { extent, linspace } from "../../base/numbers.js";
import { Relief } from "../../draw/relief.js";
import { alike, pathOf, trailsOver, trailsSoFar, wholeTrails } from "../trails.js";
import { bowlOf, isNeuron, rangesOf, sliceOf } from "./slice.js";

/**
 * Rings around the lowest point, up to a rim at the given height. A ravine's rim would be far out, and is cut short.
 * @param {ReturnType<typeof sliceOf>} slice @param {number} rim @param {number} reach
 * @returns {import("../../draw/relief.js").Mesh}
 */
function mesh({ centre, axes, curvatures, height, titles }, rim, reach) {
  const lowest = height(centre[0], centre[1]);
  const radii = curvatures.map((curvature) =>
    Math.min(1.5 * reach, Math.sqrt((2 * (rim - lowest)) / curvature) || reach),
  );
  const [x, y] = [0, 1].map((k) =>
    linspace(0, 1, 14).map((out) =>
      linspace(0, 2 * Math.PI, 41).map(
        (turn) => centre[k] + out * (radii[0] * Math.cos(turn) * axes[0][k] + radii[1] * Math.sin(turn) * axes[1][k]),
      ),
    ),
  );
  const z = x.map((ring, r) => ring.map((u, c) => height(u, y[r][c])));
  const spans = [x, y].map((values) => extent(values.flat(), 0.02));
  const half = Math.max(...spans.map(([low, high]) => high - low)) / 2;
  return {
    x,
    y,
    z,
    titles: [...titles.map((title) => title.replace(/^weight | \(.*/g, "")), "error"],
    ranges: [...centre.map((middle) => [middle - half, middle + half]), extent(z.flat(), 0.02)],
  };
}

/** @type {Panel} */
export const bowl = {
  id: "bowl",
  title: "The bowl",
  applies: (about) => isNeuron(about) && about.size > 1,
  mount(frame) {
    const relief = new Relief(frame);
    return {
      update(_, run) {
        const [slice, ranges] = [sliceOf(run, false), rangesOf(run)];
        const { i, j, height } = slice;
        const readable = alike(run).flatMap(([, each]) => pathOf(each).weights.slice(0, pathOf(each).readable));
        const rim = Number((1.15 * Math.max(...readable.map((w) => height(w[i], w[j])))).toPrecision(6));
        const reach = Math.max(...ranges.map(([low, high]) => high - low));
        relief.show(
          [JSON.stringify([bowlOf(run), slice.titles, rim])],
          () => mesh(slice, rim, reach),
          (project) => {
            const trails = trailsOver(run, (w) => project([w[i], w[j], height(w[i], w[j])]));
            return [...wholeTrails(trails), ...trailsSoFar(trails, 2)];
          },
        );
        frame.say(`Error over both weights${run.about.size > 2 ? ", the others at their best" : ""}. Drag to turn it.`);
      },
      destroy: () => relief.destroy(),
    };
  },
};
