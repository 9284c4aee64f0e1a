// Why a logistic neuron that is confidently wrong learns slowly under squared error, and not under cross-entropy.

import { number } from "../../base/format.js";
import { linspace } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { dots, label, line } from "../../draw/marks.js";
import { palette } from "../../draw/palette.js";
import { selectedIndex } from "../../state/store.js";
import { isOneNeuron } from "../formula.js";

const OUTPUTS = linspace(0, 1, 61);

/** For a target of 1. @type {[string, (y: number) => number, number][]} Name, curve, and where to name it. */
const CURVES = [
  ["cross-entropy", (y) => 1 - y, 0.2],
  ["y(1 − y)", (y) => y * (1 - y), 0.62],
  ["squared", (y) => (1 - y) * y * (1 - y), 0.2],
];

/** @type {Panel} */
export const slope = {
  id: "slope",
  title: "The slope term",
  applies: (about) => isOneNeuron(about) && about.layers[0].activation === "sigmoid" && about.data.classes !== null,
  needs: () => ({ show: ["update"] }),
  mount(frame) {
    const chart = new Chart(frame);
    frame.say("When badly wrong, squared error barely pulls.");
    const curves = () =>
      CURVES.flatMap(([text, curve, at], k) => [
        line(OUTPUTS, OUTPUTS.map(curve), palette.muted, { size: 1.5, dash: k === 1, text }),
        label(at, curve(at) - (k === 2 ? 0.24 : 0), text, palette.muted),
      ]);
    return {
      update({ moment }, { about }) {
        if (!moment?.update) return;
        /** @type {{outputs: number[], targets: number[], slopes: number[]}} */
        const { outputs, targets, slopes } = moment.update;
        const beliefs = outputs.map((y, k) => (targets[k] > 0.5 ? y : 1 - y));
        const pulls = outputs.map((y, k) => Math.abs(targets[k] - y) * (about.loss === "squared" ? slopes[k] : 1));
        chart.show({
          x: { title: "belief in the right class", range: [-0.04, 1.04] },
          y: { title: "pull |∂E/∂z|", range: [-0.12, 1.06] },
          backdrop: { depends: [], make: () => ({ marks: curves() }) },
          marks: () => [dots(beliefs, pulls, palette.runs[selectedIndex()], { alpha: 0.7, text: "An example" })],
        });
        frame.report(
          `Mean y(1 − y) on these ${slopes.length} examples: ${number(slopes.reduce((sum, each) => sum + each) / slopes.length)}`,
        );
      },
      destroy: () => chart.destroy(),
    };
  },
};
