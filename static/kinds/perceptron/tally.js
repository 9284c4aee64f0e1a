// How many examples each run gets wrong, over time.

import { percent, whole } from "../../base/format.js";
import { extent, remembered } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { palette } from "../../draw/palette.js";
import { reduced, seriesScene, timeAxis } from "../../panels/series.js";
import { plannedEnd } from "../../state/player.js";
import { runTitle } from "../../state/store.js";

/** @param {Run[]} runs @param {number} end @param {unknown[]} _looks */
function scene(runs, end, ..._looks) {
  const curves = runs.flatMap(({ frames: { step, mistakes } }, index) =>
    mistakes ? [reduced({ step, x: step, y: mistakes, color: palette.runs[index], text: runTitle(index) })] : [],
  );
  const range = extent([0, 1, ...curves.flatMap(({ y }) => y)]);
  return seriesScene(curves, timeAxis(end), { title: "examples wrong", range });
}

/** @type {Panel} */
export const tally = {
  id: "tally",
  title: "Mistakes",
  applies: () => true,
  mount(frame) {
    const [chart, sceneFor] = [new Chart(frame), remembered(scene)];
    return {
      update({ runs, moment, specs }) {
        chart.show(sceneFor(runs, plannedEnd(), specs, palette));
        const hasPocket = runs.some(({ frames }) => frames.latest_mistakes);
        frame.say(
          hasPocket
            ? "The pocket keeps the best so far, so its count never rises."
            : "Correcting one example can spoil others.",
        );
        if (!moment) return;
        const { mistakes, validation_loss } = moment.metrics;
        frame.report(
          `${whole(mistakes)} wrong${validation_loss === undefined ? "" : ` · held out ${percent(validation_loss)}`}`,
        );
      },
      destroy: () => chart.destroy(),
    };
  },
};
