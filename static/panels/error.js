// The error, or the accuracy, of every run over time.

import { number, percent, whole } from "../base/format.js";
import { extent, lastAtMost, remembered } from "../base/numbers.js";
import { Chart } from "../draw/chart.js";
import { dots, label, line } from "../draw/marks.js";
import { palette } from "../draw/palette.js";
import { baselineNames, baselinesOf } from "../state/baselines.js";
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

/** Level lines for the baselines, on the held-out rows if there are any. @param {Run} run @param {Json | null} baselines @param {string} metric @param {Span} x */
function baselineMarks({ about }, baselines, metric, x) {
  const scores = baselines?.validation ?? baselines?.train;
  const hasSameUnits = about.data.classes ? about.loss === "cross_entropy" && !about.settings.label_smoothing : true;
  if (!scores || (metric === "loss" && !hasSameUnits)) return [];
  return Object.entries(baselineNames(about)).flatMap(([name, text], k) => {
    const level = scores[name][metric === "loss" ? about.loss : metric];
    if (name === "linear" && about.layers.length === 1) return []; // The run is one.
    const title = name === "linear" ? "linear" : "constant";
    return [
      line(x, [level, level], palette.muted, { size: 1, alpha: 0.7, text }),
      label(x[0] + (0.35 + 0.3 * k) * (x[1] - x[0]), level, title, palette.muted),
    ];
  });
}

/** @param {Run} run @param {string} clock @param {string} metric */
function bestStepMarks({ frames, stopReason, about }, clock, metric) {
  /** @type {number[] | undefined} */
  const losses = frames.validation_loss;
  if (!losses || about.settings.posterior || !frames[clock] || !frames[`validation_${metric}`]) return [];
  // Early stopping looks at steps that the log lacks, and ends on the best weights.
  const lowest = losses.reduce((least, loss, k) => (loss < losses[least] ? k : least), 0);
  const step = frames.best_step?.at(-1) ?? frames.step[lowest];
  const best = lastAtMost(frames.step, step);
  const isRestored = frames.best_step && ["patience", "steps", "epochs"].includes(stopReason ?? "");
  const [x, y] = [
    clock === "step" ? step : frames[clock][best],
    frames[`validation_${metric}`].at(isRestored ? -1 : best),
  ];
  const text = `Lowest held-out error, at update ${whole(step)}`;
  return [dots([x], [y], palette.card, { size: 11, rim: palette.ink, text })];
}

/** @param {Run[]} runs @param {Run} run @param {string} clock @param {string} metric @param {Json | null} baselines @param {unknown[]} _looks */
function scene(runs, run, clock, metric, baselines, ..._looks) {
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
  const bars = baselineMarks(run, baselines, metric, x.range);
  const marks = [...bars, ...bestStepMarks(run, clock, metric)];
  const levels = bars.map(({ y }) => y[0]);
  if (metric === "accuracy") {
    const range = extent([1, ...levels, ...curves.flatMap(({ y }) => y)]);
    return seriesScene(curves, x, { title: "accuracy", range }, marks);
  }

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
    return seriesScene(
      curves,
      x,
      { title: KINDS[run.about.kind]?.lossName ?? "value", range: extent(readable) },
      marks,
    );
  }
  const { baseline, entropy, bowls } = run.about;
  const floor = baseline?.loss || entropy || (run.frames.penalty?.some(Boolean) ? 0 : bowls?.[0].lowest) || 0;
  const text = baseline?.name ?? (entropy ? "entropy of the targets" : "the lowest possible");
  const guides = floor > 1e-15 * ceiling ? [line(x.range, [floor, floor], palette.muted, { size: 1, text })] : [];
  if (baseline) guides.push(label(x.range[1], floor, `${text} ${number(floor)}`, palette.muted));
  const range = decades([...values, ...levels, ...guides.map(() => floor)]);
  const highest = Math.log10(Math.max(baseline ? floor : 0, ...levels));
  range[1] = Math.max(range[1], highest + 0.12 * (range[1] - range[0])); // room for its label
  return seriesScene(curves, x, { title: KINDS[run.about.kind]?.lossName ?? "error", range, log: true }, [
    ...guides,
    ...marks,
  ]);
}

/** @param {About} about @param {Record<string, number>} metrics @param {string} metric */
function facts({ entropy, settings }, metrics, metric) {
  const show = metric === "accuracy" ? percent : number;
  const [training, heldOut] = [metrics[`train_${metric}`], metrics[`validation_${metric}`]];
  // Hard labels have no entropy, and then the held-out error says more.
  const parts =
    entropy !== null && (entropy > 0 || heldOut === undefined) && metric === "loss" && !settings.data?.id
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
            baselinesOf(run),
            specs,
            palette,
          ),
        );
        frame.say(
          run.frames.validation_loss
            ? "Dashed: held out. Ring: its best."
            : `It should ${metric === "accuracy" ? "rise" : "fall"}, then level off.`,
        );
        if (moment) frame.report(facts(run.about, moment.metrics, metric));
      },
      destroy: () => chart.destroy(),
    };
  },
};
