// How well nets recall random patterns as more are stored.

import { number } from "../../base/format.js";
import { remembered } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { dots, head, label, line } from "../../draw/marks.js";
import { palette } from "../../draw/palette.js";
import { choice } from "../../panels/choice.js";
import { onDemand } from "../../state/patience.js";
import { selectedIndex } from "../../state/store.js";
import { isTiny } from "./patterns.js";

/** @type {[number, string][]} */
const SIZES = [100, 200, 500].map((units) => [units, `${units} units`]);

/** @param {Json} found @param {unknown} _palette */
function curves({ units, load, overlap, critical_load: limit, theory }, _palette) {
  const endless = [
    [0, ...theory.load, limit],
    [1, ...theory.overlap, 0],
  ];
  return [
    line(endless[0], endless[1], palette.muted, { size: 1.5, dash: true, text: "Theory, for very many units" }),
    label(limit, 0.05, number(limit)),
    line(load, overlap, palette.ink, { size: 1.5 }),
    dots(load, overlap, palette.ink, { size: 5, text: `Measured, on nets of ${units} units` }),
  ];
}

/** @type {Panel} */
export const capacity = {
  id: "capacity",
  title: "Capacity",
  applies: (about) => about.stored > 0 && !isTiny(about),
  mount(frame) {
    const [chart, view, curvesOf] = [new Chart(frame), onDemand("/preview/view"), remembered(curves)];
    const sizeChoice = choice(frame, "units", "Size of the nets");
    return {
      update({ moment }, { about, reference }) {
        const units = sizeChoice(SIZES, 200);
        const found = view.get([units], () => [{ run: reference, name: "capacity", focus: { hopfield: { units } } }]);
        frame.say(found?.error ?? (found ? "Past the dashes, random patterns are lost." : "Measuring…"));
        if (!found || found.error) return;
        const [marks, load] = [curvesOf(found, palette), about.stored / about.size];
        const own = moment ? [head(load, moment.metrics.overlap, palette.runs[selectedIndex()], "This run, now")] : [];
        chart.show({
          x: { title: "load: patterns ÷ units", range: [0, Math.max(0.31, 1.05 * load)] },
          y: { title: "overlap at rest", range: [0, 1.06] },
          backdrop: { depends: [marks], make: () => ({ marks }) },
          marks: () => own,
        });
        frame.report(`The large dot is this run, at load ${number(load)}.`);
      },
      destroy: () => chart.destroy(),
    };
  },
};
