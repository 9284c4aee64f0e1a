// Vertical cuts through the bowl, along its eigen-axes or along each weight. Every one is a parabola.

import { number, subscript, weightName } from "../../base/format.js";
import { dot, extent, indexes, linspace, remembered } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { head, label, line } from "../../draw/marks.js";
import { palette, seriesColor } from "../../draw/palette.js";
import { runTitle, selectedIndex } from "../../state/store.js";
import { choice } from "../choice.js";
import { alike, pathOf, weightsNow } from "../trails.js";
import { bowlOf, hessian, isNeuron, offsets } from "./slice.js";

const NAMED_UP_TO = 4;

/** @typedef {{name: string, curvature: number, bottom: number, offset: number}} Cut Offsets are from the cut's lowest point. */

/** Through the optimum. @param {About} about @param {Bowl} bowl @param {number[]} weights @returns {Cut[]} */
const alongAxes = (about, bowl, weights) =>
  offsets(bowl, weights).map((offset, k) => {
    const curvature = bowl.eigenvalues[k];
    return {
      name: `λ${subscript(k)}`,
      curvature: about.loss_scale * curvature,
      bottom: bowl.lowest,
      offset,
    };
  });

/** Through the weights themselves. @param {About} about @param {Bowl} bowl @param {number[]} weights @returns {Cut[]} */
function alongWeights(about, bowl, weights) {
  const along = offsets(bowl, weights);
  const pulls = along.map((offset, k) => about.loss_scale * bowl.eigenvalues[k] * offset);
  const here = bowl.lowest + 0.5 * dot(pulls, along);
  return indexes(about.size).map((i) => {
    const curvature = hessian(about, bowl, i, i);
    const offset =
      dot(
        pulls,
        bowl.axes.map((axis) => axis[i]),
      ) / curvature || 0;
    return { name: weightName(about, i), curvature, bottom: here - 0.5 * curvature * offset ** 2, offset };
  });
}

/** @param {Cut} cut @param {number} offset */
const heightOn = ({ bottom, curvature }, offset) => bottom + 0.5 * curvature * offset ** 2;

/** @param {Run} run @param {Bowl} bowl @param {typeof alongAxes} cutsAt */
function ranges(run, bowl, cutsAt) {
  const { weights, readable } = pathOf(run);
  const cuts = weights.slice(0, Math.min(readable, 40)).flatMap((w) => cutsAt(run.about, bowl, w));
  const reach = 1.25 * Math.max(...cuts.map(({ offset }) => Math.abs(offset))) || 1;
  const top = 1.3 * Math.max(...cuts.map((cut) => heightOn(cut, cut.offset) - bowl.lowest));
  return [[-reach, reach], extent([bowl.lowest, bowl.lowest + top])];
}

/** @type {Panel} */
export const sections = {
  id: "sections",
  title: "Cross-sections",
  applies: isNeuron,
  mount(frame) {
    const chart = new Chart(frame);
    const alongChoice = choice(frame, "along", "Cut along");
    const rangesFor = remembered(ranges);
    return {
      update(_, run) {
        const byAxis =
          alongChoice([
            ["axes", "axes"],
            ["weights", "weights"],
          ]) === "axes";
        const [bowl, cutsAt] = [bowlOf(run), byAxis ? alongAxes : alongWeights];
        const [x, y] = rangesFor(run, bowl, cutsAt);
        const cuts = cutsAt(run.about, bowl, weightsNow(run));
        // Cuts along the axes are the same for every run, so all can ride on them.
        const riders = byAxis ? alike(run) : alike(run).filter(([index]) => index === selectedIndex());
        chart.show({
          x: { title: "distance from the bottom", range: x },
          y: { title: "error", range: y },
          subject: String(byAxis),
          marks: (xs, ys) => [
            ...cuts.flatMap((cut, k) => {
              const edge = Math.min(xs[1], Math.sqrt((2 * Math.max(0, ys[1] - cut.bottom)) / cut.curvature) || xs[1]);
              const along = linspace(-edge, edge, 41);
              const [color, side] = [seriesColor(k), (k % 2 ? 0.8 : -0.9) * edge];
              const named = cuts.length <= NAMED_UP_TO ? [label(side, heightOn(cut, side), cut.name, color)] : [];
              return [
                line(
                  along,
                  along.map((offset) => heightOn(cut, offset)),
                  color,
                  { size: 2, text: cut.name },
                ),
                ...named,
              ];
            }),
            ...riders.flatMap(([index, each]) =>
              cutsAt(run.about, bowl, weightsNow(each)).map((cut) =>
                head(cut.offset, heightOn(cut, cut.offset), palette.runs[index], runTitle(index)),
              ),
            ),
          ],
        });
        frame.say(byAxis ? "Every vertical cut is a parabola." : "One weight varies, the others stay put.");
        frame.report(byAxis ? `Curvatures λ = ${bowl.eigenvalues.map((each) => number(each)).join(", ")}` : "");
      },
      destroy: () => chart.destroy(),
    };
  },
};
