// On a quadratic the error is a sum over the eigen-directions, and each part decays by itself.

import { button } from "../../base/dom.js";
import { number, subscript } from "../../base/format.js";
import { remembered } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { label } from "../../draw/marks.js";
import { palette, seriesColor } from "../../draw/palette.js";
import { plannedEnd } from "../../state/player.js";
import { chooseOptimizer } from "../../state/setup.js";
import { selectedRun } from "../../state/store.js";
import { toolRow } from "../choice.js";
import { bowlOf, offsets } from "../neuron/slice.js";
import { decades, reduced, seriesScene, timeAxis } from "../series.js";
import { pathOf } from "../trails.js";

/** @param {Run} run @param {Bowl} bowl @param {number} end @param {unknown} _palette */
function scene(run, bowl, end, _palette) {
  const { step, weights, readable } = pathOf(run);
  const parts = weights.map((w) =>
    offsets(bowl, w).map((offset, k) => 0.5 * run.about.loss_scale * bowl.eigenvalues[k] * offset ** 2),
  );
  const curves = bowl.eigenvalues.map((value, k) =>
    reduced({
      step,
      x: step,
      y: parts.map((part) => part[k]),
      color: seriesColor(k),
      text: `λ${subscript(k)} = ${number(value)}`,
    }),
  );
  const range = decades(parts.slice(0, readable).flat(), 9);
  const names = curves
    .slice(0, 4)
    .map(({ text, color }, k) => label(end, 10 ** (range[1] - 0.14 * (k + 1) * (range[1] - range[0])), text, color));
  return seriesScene(curves, timeAxis(end), { title: "excess error", range, log: true }, names);
}

/** Theory is about the full batch at a steady rate. @param {string} name */
function useBest(name) {
  const run = /** @type {Run} */ (selectedRun());
  const { learning_rate, momentum } = bowlOf(run).best?.[name] ?? {};
  const plainly = run.about.kind === "function" ? {} : { batch_size: "full" };
  if (learning_rate) chooseOptimizer({ name, learning_rate, momentum }, plainly);
}

/** @type {Panel} */
export const modes = {
  id: "modes",
  title: "Eigen-directions",
  applies: (about) => about.bowls !== null,
  mount(frame) {
    const best = { sgd: "best rate", momentum: "best momentum" };
    toolRow(frame).append(
      ...Object.entries(best).map(([name, text]) =>
        button(text, () => useBest(name), { title: `Use theory’s ${text}` }),
      ),
    );
    const [chart, sceneFor] = [new Chart(frame), remembered(scene)];
    frame.say("The slowest direction sets the pace.");
    return {
      update(_, run) {
        const bowl = bowlOf(run);
        chart.show(sceneFor(run, bowl, plannedEnd(), palette));
        if (bowl.best)
          frame.report(`Best: ×${number(bowl.best.sgd.factor)} a step, momentum ×${number(bowl.best.momentum.factor)}`);
      },
      destroy: () => chart.destroy(),
    };
  },
};
