// The selected network's weighted sums, timed on the server as Python loops and as matrix products.

import { button, showIf } from "../../base/dom.js";
import { number, whole } from "../../base/format.js";
import { remembered } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { dots, label, line } from "../../draw/marks.js";
import { palette } from "../../draw/palette.js";
import { onDemand, progressOf } from "../../state/patience.js";
import { isLayered, redraw, selectedIndex } from "../../state/store.js";
import { decades } from "../series.js";

const WAYS = { loops: "Python loops", matrices: "matrix products" };

/** @param {Json} found @param {string} color @param {unknown} _palette @returns {Scene} */
function scene(found, color, _palette) {
  const x = found.examples;
  const marks = Object.entries(WAYS).flatMap(([way, text]) => {
    const y = found[way].map((/** @type {number} */ seconds) => 1000 * seconds);
    const own = way === "loops" ? palette.muted : color;
    return [line(x, y, own), dots(x, y, own, { size: 9, text }), label(x.at(-1), y.at(-1), text, own)];
  });
  return {
    x: { title: "examples in the batch", range: decades(x), log: true },
    y: { title: "milliseconds", range: decades(marks.flatMap(({ y }) => y)), log: true },
    backdrop: { depends: [marks], make: () => ({ marks }) },
    marks: () => [],
  };
}

/** @param {Json} found */
function facts({ examples, loops, matrices, difference }) {
  const ratio = number(loops.at(-1) / matrices.at(-1), 2);
  return `For a batch of ${whole(examples.at(-1))}, loops take ${ratio} times as long. Largest difference: ${number(difference, 2)}`;
}

/** @type {Panel} */
export const timing = {
  id: "timing",
  title: "Loops against matrices",
  applies: isLayered,
  mount(frame) {
    let round = 0;
    frame.tools.append(
      button("Time again", () => {
        round++;
        redraw();
      }),
    );
    const chart = new Chart(frame);
    const [timings, sceneFor] = [onDemand("/preview/view"), remembered(scene)];
    return {
      update(_, run) {
        const found = timings.get([progressOf(run), round], () => [{ run: run.reference, name: "timing" }]);
        frame.say(
          found?.error ?? (found ? "A forward pass’s weighted sums, timed on the server just now." : "Timing…"),
        );
        showIf(chart.element, !found?.error);
        frame.report(found && !found.error ? facts(found) : "");
        if (found && !found.error) chart.show(sceneFor(found, palette.runs[selectedIndex()], palette));
      },
      destroy: () => chart.destroy(),
    };
  },
};
