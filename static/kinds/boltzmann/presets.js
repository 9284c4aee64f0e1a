// The Boltzmann machines in the Model menu.

/** @param {Spec} shared @param {Spec[]} runs @returns {() => Spec[]} */
const sideBySide = (shared, runs) => () => runs.map((own) => ({ kind: "boltzmann", ...shared, ...own }));

/** @type {Record<string, Preset>} */
export const presets = {
  boltzmann: {
    title: "Boltzmann machine",
    specs: sideBySide({ machine: "general", data: { name: "parity" } }, [
      { title: "No hidden units", model: { hidden: [0] } },
      { title: "With hidden units", model: { hidden: [3] } },
    ]),
  },
  boltzmann_table: {
    title: "Boltzmann: Hinton’s table",
    example: true,
    step: 0,
    panels: { boltzmann: ["boltzmann-distribution", "boltzmann-machine", "boltzmann-likelihood", "boltzmann-states"] },
    specs: sideBySide({ machine: "general", data: { name: "pair" }, stop: { steps: 500 } }, [
      { title: "Lecture 11", model: { hidden: [2], bias: false, weights: [0, 2, 0, 0, 1, -1] } },
    ]),
  },
  boltzmann_bars: {
    title: "Restricted machine: bars",
    example: true,
    specs: sideBySide({ machine: "restricted", data: { name: "bars" } }, [
      { title: "CD-1", rule: "cd", sweeps: 1 },
      { title: "Persistent", rule: "pcd" },
      { title: "CD-10", rule: "cd", sweeps: 10 },
    ]),
  },
  boltzmann_digits: {
    title: "Restricted machine: digits",
    example: true,
    specs: sideBySide({ machine: "restricted", data: { name: "digits" } }, [
      { title: "CD-1", rule: "cd", sweeps: 1 },
      { title: "Persistent", rule: "pcd" },
    ]),
  },
  boltzmann_stack: {
    title: "Generative pre-training",
    example: true,
    specs: sideBySide({ machine: "stack", data: { name: "digits" }, stop: { steps: 9000 } }, [
      { title: "Random start", pretraining: { steps: 0 }, fine_tuning: { learning_rate: 1, l2: 0.0003 } },
      { title: "Pre-trained" },
    ]),
  },
};
