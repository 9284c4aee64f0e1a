// The error, or the accuracy, of every run over time.

import { number, percent } from "../base/format.js";
import { extent, remembered } from "../base/numbers.js";
import { Chart } from "../draw/chart.js";
import { line } from "../draw/marks.js";
import { palette } from "../draw/palette.js";
import { KINDS } from "../state/kinds.js";
import { plannedEnd } from "../state/player.js";
import { option, runTitle } from "../state/store.js";
import { choice } from "./choice.js";
import { decades, reduced, seriesScene, timeAxis } from "./series.js";
import { pathOf } from "./trails.js";

/** Ways to count work. A pass is one example going forward. @type {Record<string, string>} */
export const CLOCKS = { step: "updates", epoch: "epochs", examples: "examples seen", passes: "forward passes" };

export const chosenClock = () =>
  Object.keys(CLOCKS).find((name) => name === option("error", "clock", /** @type {string} */ ("step"))) ?? "step";

const PARTS = { train: "training", validation: "held out" };

/** @param {Run[]} runs @param {Run} run @param {string} clock @param {string} metric @param {unknown[]} _looks */
function scene(runs, run, clock, metric, ..._looks) {
  const curves = runs.flatMap(({ frames }, index) =>
    Object.entries(PARTS).flatMap(([part, name]) => {
      const y = frames[`${part}_${metric}`];
      const color = part === "train" || runs.length > 1 ? palette.runs[index] : palette.muted;
      const text = `${runTitle(index)}, ${name}`;
      return y && frames[clock]
        ? [
            reduced({
              step: frames.step,
              x: frames[clock],
              y,
              color,
              text,
              dash: part !== "train",
            }),
          ]
        : [];
    }),
  );
  const end = clock === "step" ? plannedEnd() : Math.max(...curves.map(({ x }) => x[x.length - 1]));
  const x = timeAxis(end, CLOCKS[clock]);
  if (metric === "accuracy")
    return seriesScene(curves, x, { title: "accuracy", range: extent([1, ...curves.flatMap(({ y }) => y)]) });

  // One diverged run must not flatten the others.
  const ceiling = 1000 * Math.max(...curves.map(({ y }) => Math.abs(y[0])));
  const values = curves.flatMap(({ y }) => y.map((value) => Math.min(value, ceiling)));
  if (values.some((value) => value < 0) || !values.some(Boolean)) {
    const readable = runs.flatMap((each) =>
      each.about.kind in KINDS
        ? each.frames.train_loss
        : each.frames.weights
          ? pathOf(each).value.slice(0, pathOf(each).readable)
          : each.frames.train_loss[0],
    );
    return seriesScene(curves, x, { title: KINDS[run.about.kind]?.lossName ?? "value", range: extent(readable) });
  }
  const floor = run.about.entropy || (run.frames.penalty?.some(Boolean) ? 0 : run.about.bowls?.[0].lowest) || 0;
  const text = run.about.entropy ? "entropy of the targets" : "the lowest possible";
  const guides = floor > 1e-15 * ceiling ? [line(x.range, [floor, floor], palette.muted, { size: 1, text })] : [];
  return seriesScene(
    curves,
    x,
    {
      title: KINDS[run.about.kind]?.lossName ?? "error",
      range: decades([...values, ...guides.map(() => floor)]),
      log: true,
    },
    guides,
  );
}

/** @param {About} about @param {Record<string, number>} metrics @param {string} metric */
function facts({ entropy }, metrics, metric) {
  const show = metric === "accuracy" ? percent : number;
  const [training, heldOut] = [metrics[`train_${metric}`], metrics[`validation_${metric}`]];
  const parts =
    entropy !== null && metric === "loss"
      ? ` = entropy ${number(entropy)} + KL ${number(Math.max(0, training - entropy))}`
      : "";
  return heldOut === undefined || parts
    ? `${metric === "loss" ? "E" : metric} = ${show(training)}${parts}`
    : `training ${show(training)} · held out ${show(heldOut)}`;
}

/** @type {Panel} */
export const error = {
  id: "error",
  title: "Error",
  applies: () => true,
  mount(frame) {
    const chart = new Chart(frame);
    const [metricChoice, clockChoice] = [choice(frame, "metric", "Measure"), choice(frame, "clock", "Time axis")];
    const sceneFor = remembered(scene);
    return {
      update({ runs, moment, specs }, run) {
        const metric = metricChoice(
          run.frames.train_accuracy
            ? [
                ["loss", "error"],
                ["accuracy", "accuracy"],
              ]
            : [["loss", "error"]],
        );
        chart.show(
          sceneFor(
            runs,
            run,
            clockChoice(Object.entries(CLOCKS).filter(([name]) => name in run.frames)),
            metric,
            specs,
            palette,
          ),
        );
        frame.say(
          run.frames.validation_loss ? "Solid: training rows. Dashed: held out." : "It should fall, then level off.",
        );
        if (moment) frame.report(facts(run.about, moment.metrics, metric));
      },
      destroy: () => chart.destroy(),
    };
  },
};
