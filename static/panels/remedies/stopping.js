// Early stopping: the held-out error, its lowest point so far, and the wait for a lower one.

import { number, whole } from "../../base/format.js";
import { lastAtMost, remembered } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { area, dots, label } from "../../draw/marks.js";
import { palette } from "../../draw/palette.js";
import { runWithout } from "../../state/remedies.js";
import { cursor, lastStep, runTitle } from "../../state/store.js";
import { decades, reduced, seriesScene, timeAxis } from "../series.js";

const BEYOND = 3; // times the run's length: how far the run without early stopping is shown

/** @param {Run[]} runs @param {Run} run @param {unknown} _palette */
function curvesOf(runs, run, _palette) {
  const rival = runWithout(runs, run, "stop.patience");
  const shown = rival?.frames.validation_loss ? [rival, run] : [run];
  const end = Math.min(BEYOND * lastStep(run), Math.max(...shown.map(lastStep)));
  const curves = shown.map((each) => {
    const [index, step] = [runs.indexOf(each), each.frames.step.filter((at) => at <= end)];
    const y = each.frames.validation_loss.slice(0, step.length);
    return reduced({ step, x: step, y, color: palette.runs[index], text: runTitle(index) });
  });
  const range = decades(curves.flatMap(({ y }) => y));
  return seriesScene(curves, timeAxis(end), { title: "held-out error", range, log: true });
}

/** @type {Panel} */
export const stopping = {
  id: "stopping",
  title: "Early stopping",
  place: "wide",
  applies: ({ kind, settings }) => kind === "network" && Boolean(settings.stop.patience),
  mount(frame) {
    const [chart, sceneFor] = [new Chart(frame), remembered(curvesOf)];
    frame.say("The shaded wait brings nothing lower. When patience runs out, the best weights return.");
    return {
      update({ runs }, run) {
        const { step, epoch, best_step, validation_loss } = run.frames;
        const [scene, now] = [sceneFor(runs, run, palette), lastAtMost(step, cursor())];
        const [best, [low, high]] = [best_step[now], scene.y.range.map((power) => 10 ** power)];
        // A thinned log may lack the best step itself, but a restored last step has its error.
        const at = lastAtMost(step, best);
        const isRestored = now === step.length - 1 && ["patience", "steps", "epochs"].includes(run.stopReason ?? "");
        const lowest = validation_loss[isRestored ? now : at];
        chart.show({
          ...scene,
          marks: (x, y) => [
            area([best, step[now], step[now], best], [low, low, high, high], palette.muted, { alpha: 0.15 }),
            ...scene.marks(x, y),
            dots([best], [lowest], palette.card, { size: 11, rim: palette.ink, text: "Best so far" }),
            label(best, lowest, "best"),
          ],
        });
        const waited = `${whole(Math.floor(epoch[now] - epoch[at]))} of ${whole(run.about.settings.stop.patience)}`;
        frame.report(
          isRestored
            ? `Ended at update ${whole(step[now])}, and went back to ${whole(best)}: held-out error ${number(lowest)}.`
            : `Best so far: update ${whole(best)}. It has waited about ${waited} epochs.`,
        );
      },
      destroy: () => chart.destroy(),
    };
  },
};
