// The perceptron's data sets and features, and the set-ups that show what it can and cannot do.

import { indexes } from "../../base/numbers.js";

/** Changes that give the unit its features, by name. Each suits two inputs, but for `pairs`. @type {Record<string, Json>} */
export const FEATURES = {
  raw: {},
  product: { terms: ["x1", "x2", "x1*x2"] },
  quadratic: { terms: ["x1", "x2", "x1^2", "x2^2", "x1*x2"] },
  // On bits, the first is OR and the second AND.
  wired: {
    wired: [
      [1, 1, -0.5],
      [1, 1, -1.5],
    ],
  },
  pairs: { terms: indexes(16).map((k) => `x${k + 1}*x${((k + 1) % 16) + 1}`) },
};

/** The split is spelled out because the networks have an `xor` of their own, which holds some rows out. @param {string} name @param {Json} [more] */
export const dataNamed = (name, more = {}) => ({ name, seed: 0, split: [1, 0, 0], ...more });

/** @param {string} title @param {Json} data @param {Json} [more] @returns {Spec} */
const run = (title, data, more = {}) => ({ kind: "perceptron", title, data, stop: { steps: 1000 }, ...more });

const FOR_LIMITS = { perceptron: ["cone", "correction", "boundary", "proof", "tally"] };

/** @type {Record<string, Preset>} */
export const PRESETS = {
  perceptron: {
    title: "Perceptron",
    step: 2,
    specs: () => [
      run("Perceptron", dataNamed("separable", { seed: 25, points: 6, margin: 0.25 }), {
        model: { bias: false, weights: [-1.5, -2] },
      }),
    ],
  },
  perceptron_pocket: {
    title: "Perceptron: the pocket",
    example: true,
    panels: FOR_LIMITS,
    specs: () =>
      [false, true].map((pocket) =>
        run(pocket ? "Pocket" : "Plain rule", dataNamed("separable", { seed: 3, points: 60, noise: 0.35 }), {
          pocket,
          stop: { steps: 150 },
        }),
      ),
  },
  perceptron_xor: {
    title: "Perceptron: XOR, and a feature for it",
    example: true,
    step: 2,
    panels: FOR_LIMITS,
    specs: () => [run("With x₁x₂", dataNamed("xor", FEATURES.product)), run("Inputs alone", dataNamed("xor"))],
  },
  perceptron_wired: {
    title: "Perceptron: XOR, wired by hand",
    example: true,
    panels: { perceptron: ["wiring", "correction", "boundary", "cone"] },
    specs: () => [
      run("Output learned", dataNamed("xor"), { model: FEATURES.wired }),
      run("All set by hand", dataNamed("xor"), { model: { ...FEATURES.wired, weights: [1, -1, -0.5] } }),
    ],
  },
  perceptron_shifts: {
    title: "Perceptron: patterns in all shifts",
    example: true,
    panels: { perceptron: ["cases", "correction", "proof", "tally"] },
    specs: () => [run("Adjacent pairs", dataNamed("shifts", FEATURES.pairs)), run("Pixels", dataNamed("shifts"))],
  },
};
