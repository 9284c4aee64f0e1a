// The kind `hopfield` in the playground.

import { capacity } from "./capacity.js";
import { cueControls, memoryControls } from "./controls.js";
import { energy, states } from "./energy.js";
import { attractors, couplings, memories } from "./memories.js";
import { recall, units } from "./recall.js";
import { visit } from "./visit.js";

// After Geoffrey Hinton, Neural Networks for Machine Learning, lecture 11.
const FIVE_UNITS = [
  [0, -4, 3, 2, 0],
  [-4, 0, 0, 3, 3],
  [3, 0, 0, -1, 0],
  [2, 3, -1, 0, -1],
  [0, 3, 0, -1, 0],
];

// Their mixture is a minimum that draws in the states around it.
const MIXED = ["heart", "ring", "stairs"];

/** @param {string} title @param {Json} [more] @returns {Spec} */
const run = (title, more = {}) => ({ kind: "hopfield", title, pattern_seed: 0, ...more });

/** @type {Kind} */
export const hopfield = {
  presets: {
    hopfield: { title: "Hopfield net", step: 40, specs: () => [run("Recall")] },
    hopfield_spurious: {
      title: "Hopfield: a spurious memory",
      example: true,
      specs: () => [
        run("From one pattern", { patterns: MIXED, cue: { patterns: [0], noise: 0.1 } }),
        run("From a mixture", { patterns: MIXED, cue: { patterns: [0, 1, 2], noise: 0.1 } }),
      ],
    },
    hopfield_overload: {
      title: "Hopfield: too many memories",
      example: true,
      specs: () => [
        run("Load 0.05", { patterns: ["heart"], random_patterns: 4, cue: { noise: 0.15 } }),
        run("Load 0.3", { patterns: ["heart"], random_patterns: 29, cue: { noise: 0.15 } }),
      ],
    },
    hopfield_five: {
      title: "Hopfield: five units",
      example: true,
      step: 0,
      panels: { hopfield: ["units", "visit", "states", "energy", "couplings"] },
      specs: () =>
        [
          ["Ends deepest", "##..#"],
          ["Gets stuck", "#.#.."],
        ].map(([title, cue]) => run(title, { weights: FIVE_UNITS, off: 0, shuffle: false, cue: { state: [cue] } })),
    },
  },
  panels: [recall, units, visit, memories, states, energy, couplings, attractors, capacity],
  borrows: ["differences"],
  opening: ["recall", "units", "visit", "memories", "states", "energy", "couplings", "attractors", "capacity"],
  controls: memoryControls,
  training: cueControls,
  ofOneRun: /^(title|seed|cue|shuffle|random_patterns)\b/,
  variation: ({ about: { settings } }) => ({ seed: settings.seed + 1, pattern_seed: settings.pattern_seed }),
  lossName: "energy",
};
