// The Hessian's top eigenvalue over time, against the sharpest surface that the learning rate can settle on.

import { number, whole } from "../../base/format.js";
import { remembered } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { label, line } from "../../draw/marks.js";
import { palette } from "../../draw/palette.js";
import { onDemand, progressOf } from "../../state/patience.js";
import { cursor, family, lastStep, selectedIndex } from "../../state/store.js";
import { decades, seriesScene, timeAxis } from "../series.js";

/** @param {Json} found @param {string} color @param {string} name Of the limit. */
function scene({ step, sharpness, limit }, color, name) {
  const guides = [
    line(step, limit, palette.ink, { size: 1.25, dash: true, text: name }),
    label(step[0], limit[0], name),
  ];
  const y = {
    title: "top eigenvalue",
    range: decades([...sharpness, ...limit.map((/** @type {number} */ value) => 1.5 * value)]),
    log: true,
  };
  return seriesScene([{ step, x: step, y: sharpness, color, text: "Sharpness" }], timeAxis(step.at(-1)), y, guides);
}

/** @type {Panel} */
export const sharpness = {
  id: "sharpness",
  title: "Sharpness",
  applies: (about) => family(about) !== "neuron",
  mount(frame) {
    const chart = new Chart(frame);
    const [history, spectrum, sceneFor] = [
      onDemand("/preview/sharpness"),
      onDemand("/preview/curvature"),
      remembered(scene),
    ];
    return {
      update({ playing, dragging }, run) {
        const found = history.get(progressOf(run), () => [{ run: run.reference }]);
        frame.say(
          found?.error ??
            (found
              ? found.limit[0]
                ? "Descent cannot settle above the dashes."
                : "This optimizer has no simple limit."
              : "Measuring…"),
        );
        if (!found || found.error) return;
        chart.show(
          sceneFor(
            found,
            palette.runs[selectedIndex()],
            run.about.settings.optimizer.name === "sgd" ? "2/rate" : "stability limit",
          ),
        );
        if (playing || dragging) return;
        const step = Math.min(cursor(), lastStep(run));
        const top = spectrum.get([run.serial, step], () => [{ run: run.reference, step }]);
        const values = top?.eigenvalues?.slice(0, 3).map((/** @type {number} */ value) => number(value));
        if (values) frame.report(`Top λ at ${whole(top?.step)}: ${values.join(", ")}`);
      },
      destroy: () => chart.destroy(),
    };
  },
};
