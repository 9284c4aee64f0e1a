// The parabola along the next update's own direction: does the step fall short of the bottom, or jump over it?

import { number } from "../../base/format.js";
import { linspace } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { arrow, dots, head, label, line } from "../../draw/marks.js";
import { palette } from "../../draw/palette.js";
import { selectedIndex } from "../../state/store.js";
import { isNeuron } from "./slice.js";

const STEPS = [-1.2, 3.2];
const AXES = {
  x: { title: "distance, in steps", range: STEPS },
  y: { title: "error ÷ error now", range: [-0.1, 2.1] },
};

/** @param {number} bottom Where the cut is lowest, in steps. */
function verdict(bottom) {
  if (!Number.isFinite(bottom)) return "The weights hardly move any more.";
  const where = `bottom at ${number(bottom)} steps`;
  if (bottom <= 0) return "Uphill: it suits only this batch.";
  if (bottom < 0.5) return `Overshoots far: ${where}.`;
  return `${Math.abs(bottom - 1) < 0.02 ? "Just right" : bottom < 1 ? "Overshoots" : "Undershoots"}: ${where}.`;
}

/** @type {Panel} */
export const stepCut = {
  id: "step",
  title: "Along this step",
  applies: isNeuron,
  needs: () => ({ show: ["update"] }),
  mount(frame) {
    const chart = new Chart(frame);
    frame.say("Does the next update reach the bottom?");
    return {
      update({ moment }) {
        if (moment && !moment.update) {
          chart.show({ ...AXES, marks: () => [] });
          frame.report("A sampler’s moves are random.");
        }
        if (!moment?.update) return;
        const { slope, curvature } = moment.update.cut;
        const now = moment.metrics.train_loss + moment.metrics.penalty;
        const share = (/** @type {number} */ t) => (now > 0 ? 1 + (slope * t + 0.5 * curvature * t * t) / now : 1);
        const bottom = curvature > 1e-20 * now ? -slope / curvature : Number.NaN;
        const color = palette.runs[selectedIndex()];
        chart.show({
          ...AXES,
          marks: (x) => {
            const along = linspace(x[0], x[1], 81);
            return [
              line(along, along.map(share), palette.muted, { size: 2, text: "The cut" }),
              dots([bottom], [share(bottom)], palette.ink, { size: 6, text: "Its lowest point" }),
              arrow([0, 1], [1, share(1)], color),
              head(0, 1, color, "Now"),
              label(1, share(1), "next", color),
            ];
          },
        });
        frame.report(verdict(bottom));
      },
      destroy: () => chart.destroy(),
    };
  },
};
