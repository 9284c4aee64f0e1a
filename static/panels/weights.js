// Each weight of the selected run over time.

import { vector, weightName } from "../base/format.js";
import { extent, indexes, remembered } from "../base/numbers.js";
import { Chart } from "../draw/chart.js";
import { label, line } from "../draw/marks.js";
import { palette, seriesColor } from "../draw/palette.js";
import { plannedEnd } from "../state/player.js";
import { reduced, seriesScene, timeAxis } from "./series.js";
import { pathOf } from "./trails.js";

const NAMED_UP_TO = 5;

/** @param {Run} run @param {number} end @param {unknown} _palette */
function scene(run, end, _palette) {
  const { step, weights, readable } = pathOf(run);
  const [x, optimum] = [timeAxis(end), run.about.bowls?.at(-1)?.optimum ?? []];
  const curves = indexes(run.about.size).map((k) =>
    reduced({ step, x: step, y: weights.map((w) => w[k]), color: seriesColor(k), text: weightName(run.about, k) }),
  );
  const goals = optimum.map((best, k) =>
    line(x.range, [best, best], seriesColor(k), { size: 1, dash: true, text: `best ${curves[k].text}` }),
  );
  const names = (curves.length > NAMED_UP_TO ? [] : curves)
    .map(({ y, text, color }, k) =>
      label(x.range[1], optimum[k] ?? y[y.length - 1], text.replace("weight ", ""), color),
    )
    .sort((a, b) => b.y[0] - a.y[0]); // so that labels which must give way stay in order
  const range = extent([...weights.slice(0, readable).flat(), ...optimum], 0.14);
  return seriesScene(curves, x, { title: "weight", range }, [...goals, ...names]);
}

/** @type {Panel} */
export const weights = {
  id: "weights",
  title: "Weights",
  applies: (about) => about.layers.length <= 1 && about.start !== null,
  mount(frame) {
    const chart = new Chart(frame);
    const sceneFor = remembered(scene);
    return {
      update({ moment }, run) {
        chart.show(sceneFor(run, plannedEnd(), palette));
        frame.say(run.about.bowls ? "Each heads for its dashed best value." : "Each weight of the selected run.");
        if (moment?.weights) frame.report(`w = ${vector(moment.weights)}`);
      },
      destroy: () => chart.destroy(),
    };
  },
};
