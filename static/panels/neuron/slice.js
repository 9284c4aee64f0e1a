// The bowl over two chosen weights. The engine gives its optimum and eigen-system; this evaluates them for drawing.

import { weightName } from "../../base/format.js";
import { dot, extent, remembered } from "../../base/numbers.js";
import { family, option, phaseAt, state } from "../../state/store.js";
import { alike, pathOf, weightsNow } from "../trails.js";

/** @param {About} about */
export const isNeuron = (about) => family(about) === "neuron";

/** @param {Run} run */
export const bowlOf = (run) => /** @type {Bowl[]} */ (run.about.bowls)[phaseAt(run).bowl];

/** The Hessian's entry, in the error's own units. @param {About} about @param {Bowl} bowl @param {number} i @param {number} j */
export const hessian = (about, bowl, i, j) =>
  about.loss_scale *
  dot(
    bowl.eigenvalues,
    bowl.axes.map((axis) => axis[i] * axis[j]),
  );

/** How far weights are from the optimum along each eigen-axis. @param {Bowl} bowl @param {number[]} weights */
export const offsets = (bowl, weights) =>
  bowl.axes.map((axis) =>
    dot(
      axis,
      weights.map((w, k) => w - bowl.optimum[k]),
    ),
  );

/** @param {Run} run */
export function chosenPair({ about }) {
  const [i, j] = ["i", "j"].map((name, k) =>
    option("surface", name, k) < about.size ? option("surface", name, k) : k,
  );
  return [i, j === i ? (i + 1) % about.size : j];
}

const sliceThrough = remembered(
  (
    /** @type {About} */ about,
    /** @type {Bowl} */ bowl,
    /** @type {number} */ i,
    /** @type {number} */ j,
    /** @type {number[]} */ held,
  ) => {
    const base = offsets(bowl, held);
    /** E = E* + ½ Σ λ (offset along the axis)² @param {number} x @param {number} y */
    const height = (x, y) => {
      let rise = 0;
      for (let k = 0; k < base.length; k++) {
        rise +=
          bowl.eigenvalues[k] * (base[k] + bowl.axes[k][i] * (x - held[i]) + bowl.axes[k][j] * (y - held[j])) ** 2;
      }
      return bowl.lowest + 0.5 * about.loss_scale * rise;
    };
    // The slice's own ellipses: their axes, the curvatures along those, and their centre.
    const [a, b, c] = [hessian(about, bowl, i, i), hessian(about, bowl, i, j), hessian(about, bowl, j, j)];
    const angle = 0.5 * Math.atan2(2 * b, a - c);
    const axes = [
      [Math.cos(angle), Math.sin(angle)],
      [-Math.sin(angle), Math.cos(angle)],
    ];
    const curvatures = axes.map(([u, v]) => Math.max(0, a * u * u + 2 * b * u * v + c * v * v));
    const slope = [i, j].map(
      (index) =>
        about.loss_scale *
        dot(
          bowl.eigenvalues,
          base.map((offset, k) => offset * bowl.axes[k][index]),
        ),
    );
    const shifts = axes.map((axis, k) =>
      curvatures[k] > 1e-13 * curvatures[0] ? -dot(slope, axis) / curvatures[k] : 0,
    );
    const centre = [i, j].map((index, k) => held[index] + shifts[0] * axes[0][k] + shifts[1] * axes[1][k]);
    return { i, j, held, height, axes, curvatures, centre, titles: [i, j].map((index) => weightName(about, index)) };
  },
);

/** @param {Run} run @param {boolean} [mayFollow] Whether the other weights may be held where the run has them now. */
export function sliceOf(run, mayFollow = true) {
  const [bowl, [i, j]] = [bowlOf(run), chosenPair(run)];
  const follows =
    mayFollow && run.about.size > 2 && option("surface", "held", /** @type {string} */ ("best")) === "now";
  return sliceThrough(run.about, bowl, i, j, follows ? weightsNow(run) : bowl.optimum);
}

const rangesOver = remembered(
  (
    /** @type {Run} */ run,
    /** @type {Bowl} */ bowl,
    /** @type {number} */ i,
    /** @type {number} */ j,
    /** @type {Run[]} */ _runs,
  ) => {
    const points = [
      bowl.optimum,
      ...alike(run).flatMap(([, each]) => pathOf(each).weights.slice(0, pathOf(each).readable)),
    ];
    const reach = 0.45 * Math.max(...[i, j].map((k) => Math.abs(points[1][k] - bowl.optimum[k])));
    return [i, j].map((k) =>
      extent([...points.map((w) => w[k]), bowl.optimum[k] - reach, bowl.optimum[k] + reach], 0.12),
    );
  },
);

/** Ranges of the two weights that hold the paths, and some of the bowl beyond its lowest point. @param {Run} run */
export function rangesOf(run) {
  const [i, j] = chosenPair(run);
  return rangesOver(run, bowlOf(run), i, j, state.runs);
}
