// Each layer over time: how large its gradient, weights and activities are, and how many of its units are stuck.

import { number, percent } from "../../base/format.js";
import { lastAtMost, remembered } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { label } from "../../draw/marks.js";
import { palette, seriesColor } from "../../draw/palette.js";
import { onDemand, progressOf } from "../../state/patience.js";
import { cursor, isLayered } from "../../state/store.js";
import { choice } from "../choice.js";
import { decades, seriesScene, timeAxis } from "../series.js";

/** @type {Record<string, {title: string, isShare?: boolean, sentence: string}>} */
const MEASURES = {
  gradient_norm: { title: "gradient norm", sentence: "If early layers lie far below late ones, gradients vanish." },
  weight_size: { title: "weights (rms)", sentence: "The typical size of each layer’s weights." },
  activity_size: { title: "activities (rms)", sentence: "Healthy layers keep activities of about one size." },
  saturated: {
    title: "saturated units",
    isShare: true,
    sentence: "Units that are nearly flat on nine in ten examples.",
  },
  dead: { title: "dead units", isShare: true, sentence: "Rectifiers that are switched off for every example." },
};

/** @param {Json} found @param {string} measure @param {unknown} _palette */
function scene(found, measure, _palette) {
  const { step, [measure]: rows } = found;
  const { title, isShare } = MEASURES[measure];
  /** @type {import("../series.js").Curve[]} */
  const curves = rows.map((/** @type {number[]} */ y, /** @type {number} */ k) => ({
    step,
    x: step,
    y,
    color: seriesColor(k),
    text: `layer ${k + 1}`,
  }));
  const ceiling = 1e4 * Math.max(...curves.map(({ y }) => y[0]), 1e-3);
  const range = isShare
    ? [-0.05, 1.05]
    : decades(curves.flatMap(({ y }) => y.map((value) => Math.min(value, ceiling))));
  const names = curves.map(({ x, y, color }, k) => {
    const at = Math.floor(((k + 0.5) / curves.length) * x.length);
    return label(x[at], y[at], String(k + 1), color);
  });
  return seriesScene(
    curves,
    timeAxis(step.at(-1)),
    { title: isShare ? `share of ${title}` : title, range, log: !isShare },
    names,
  );
}

/** @type {Panel} */
export const layers = {
  id: "layers",
  title: "Layers",
  applies: isLayered,
  mount(frame) {
    const chart = new Chart(frame);
    const [measureChoice, history, sceneFor] = [
      choice(frame, "measure", "Measure"),
      onDemand("/preview/layers"),
      remembered(scene),
    ];
    return {
      update(_, run) {
        const measure = measureChoice(Object.entries(MEASURES).map(([name, { title }]) => [name, title]));
        const found = history.get(progressOf(run), () => [{ run: run.reference }]);
        frame.say(found?.error ?? (found ? MEASURES[measure].sentence : "Measuring…"));
        if (!found || found.error) return;
        chart.show(sceneFor(found, measure, palette));
        const [at, show] = [
          lastAtMost(found.step, cursor()),
          MEASURES[measure].isShare ? percent : (/** @type {number} */ value) => number(value, 2),
        ];
        frame.report(
          `From layer 1 up: ${found[measure].map((/** @type {number[]} */ row) => show(row[at])).join(", ")}`,
        );
      },
      destroy: () => chart.destroy(),
    };
  },
};
