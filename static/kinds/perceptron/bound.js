// Novikoff's bound: ‖w‖ is squeezed between a floor that rises like k and a ceiling that rises like √k.

import { number, whole } from "../../base/format.js";
import { dot, extent, linspace, remembered } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { label, line } from "../../draw/marks.js";
import { palette } from "../../draw/palette.js";
import { reduced, seriesScene, timeAxis } from "../../panels/series.js";
import { lastStep, selectedIndex } from "../../state/store.js";
import { proofOf } from "./proof.js";
import { UNDECIDED } from "./words.js";

const IN_REACH = 40; // times the run's updates: a bound beyond that is left out of view

/** @param {Json} found @param {Json | null} separation @param {string} color */
function scene({ step, length, along }, separation, color) {
  const curves = [reduced({ step, x: step, y: length, color, text: "‖w‖" })];
  if (!separation || !along)
    return seriesScene(curves, timeAxis(step.at(-1)), { title: "‖w‖", range: extent([0, ...length]) });
  const { bound, margin, radius } = separation;
  const end = Math.max(1, Math.min(1.08 * bound, IN_REACH * Math.max(1, step.at(-1))));
  const k = linspace(0, 1, 60).map((share) => end * share ** 2);
  const ceiling = k.map((each) => Math.sqrt(length[0] ** 2 + each * radius ** 2));
  const floor = k.map((each) => along[0] + each * margin);
  const y = { title: "‖w‖", range: extent([0, ...ceiling, ...floor]) };
  const guides = [
    line(k, ceiling, palette.ink, { size: 1.25, dash: true, text: "Ceiling: ‖w‖² gains at most R² an update" }),
    line(k, floor, palette.ink, { size: 1.25, dash: true, text: "Floor: w·u gains at least γ an update" }),
    line([bound, bound], y.range, palette.muted, { size: 1, text: "No run can go beyond this" }),
    label(0, ceiling[42], "ceiling"),
    label(k[42], floor[34], "floor"),
    label(bound, y.range[0], "bound", palette.muted),
  ];
  return seriesScene(curves, timeAxis(end), y, guides);
}

/** @param {Run} run */
function facts(run) {
  const { about } = run;
  const { bound, margin, radius } = about.separation;
  const most = whole(Math.floor(bound + 1e-9));
  const isFromZero = !about.start || !dot(about.start, about.start);
  const fromZero = `(R/γ)² = (${number(radius)}/${number(margin, 2)})²`;
  return isFromZero
    ? `${whole(lastStep(run))} updates ≤ ${fromZero} = ${most}`
    : `${whole(lastStep(run))} updates ≤ ${most} from this start. From zero: ${fromZero} = ${number((radius / margin) ** 2)}`;
}

/** @type {Panel} */
export const bound = {
  id: "bound",
  title: "The bound",
  applies: () => true,
  mount(frame) {
    const [chart, sceneFor] = [new Chart(frame), remembered(scene)];
    return {
      update(_, run) {
        const [found, { separation, contradiction }] = [proofOf(run), run.about];
        if (separation) frame.say("‖w‖ stays between floor and ceiling, so the updates end before those cross.");
        else frame.say(contradiction ? "With no margin there is no bound. Yet ‖w‖ stays small." : UNDECIDED);
        frame.report(separation ? facts(run) : "");
        if (found?.error) frame.say(found.error);
        else if (found) chart.show(sceneFor(found, separation, palette.runs[selectedIndex()]));
      },
      destroy: () => chart.destroy(),
    };
  },
};
