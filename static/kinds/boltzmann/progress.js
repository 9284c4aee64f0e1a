// How well every run does over time: its likelihood or, for a stack, the race between starts.

import { number, percent } from "../../base/format.js";
import { extent, lastAtMost, remembered } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { label, line } from "../../draw/marks.js";
import { palette } from "../../draw/palette.js";
import { choice } from "../../panels/choice.js";
import { reduced, seriesScene, timeAxis } from "../../panels/series.js";
import { plannedEnd } from "../../state/player.js";
import { cursor, runTitle } from "../../state/store.js";
import { isMachine } from "./about.js";

/** Each measure's name in the menu, its axis, and what to look for. @type {Record<string, string[]>} */
const OF_A_MACHINE = {
  likelihood: ["exact", "log-likelihood", "Exact, in nats a pattern. Higher is better."],
  loss: ["pseudo", "−log pseudo-likelihood", "Guessing each unit from the rest. Lower is better."],
  reconstruction: ["rebuilding", "reconstruction error", "It can fall while the likelihood gets worse."],
};
/** @type {Record<string, string[]>} */
const OF_A_STACK = {
  accuracy: [
    "accuracy",
    "held-out accuracy",
    "Pre-training sees no labels, so it starts late. Does it end higher? Try other seeds.",
  ],
  loss: [
    "error",
    "held-out cross-entropy",
    "With few labels this rises again, as the network grows too sure of itself.",
  ],
  reconstruction: [
    "rebuilding",
    "reconstruction error",
    "Through the layers pre-trained so far. Each new layer starts afresh.",
  ],
};

/** Held-out rows where they are measured. @param {Run} run @param {string} measure @returns {number[] | undefined} */
const columnOf = ({ frames }, measure) => frames[`validation_${measure}`] ?? frames[`train_${measure}`];

/** Where each stage of a stack begins. @param {Run[]} runs @param {Span} y */
function stageMarks(runs, y) {
  const { hidden, tuning_from } = runs.findLast(({ about }) => about.boltzmann?.tuning_from)?.about.boltzmann ?? {};
  if (!tuning_from) return [];
  const names = [
    ...hidden.map((/** @type {number} */ _, /** @type {number} */ k) => `pre-train ${k + 1}`),
    "fine-tune",
  ];
  return names.flatMap((name, k) => {
    const step = (k * tuning_from) / hidden.length;
    return [
      line([step, step], y, palette.muted, { size: 1, dash: true, alpha: 0.6 }),
      label(step, y[1], name, palette.muted),
    ];
  });
}

/** @param {Run[]} runs @param {Run} run @param {string} measure @param {string} title @param {unknown[]} _looks */
function scene(runs, run, measure, title, ..._looks) {
  const curves = runs.flatMap((each, index) => {
    const [{ step }, y] = [each.frames, columnOf(each, measure)];
    const isAlike = each.about.kind === "boltzmann" && isMachine("stack")(each.about) === isMachine("stack")(run.about);
    return y && isAlike ? [reduced({ step, x: step, y, color: palette.runs[index], text: runTitle(index) })] : [];
  });
  const [x, { best_likelihood, held_out }] = [timeAxis(plannedEnd()), run.about.boltzmann];
  const best = measure === "likelihood" && !held_out ? [best_likelihood] : [];
  const range = measure === "accuracy" ? [-0.02, 1.06] : extent([...best, ...curves.flatMap(({ y }) => y)], 0.12);
  const guides = best.flatMap((level) => [
    line(x.range, [level, level], palette.muted, { size: 1, text: "the best possible" }),
    label(0, level, "best possible", palette.muted),
  ]);
  const axis = { title: held_out ? title : title.replace("held-out", "training"), range };
  return seriesScene(curves, x, axis, [...guides, ...stageMarks(runs, range)]);
}

/** Each run's value at the cursor. @param {Run[]} runs @param {string} measure */
const standings = (runs, measure) =>
  runs.flatMap((run, index) => {
    const value = columnOf(run, measure)?.[lastAtMost(run.frames.step, cursor())];
    const shown = measure === "accuracy" ? percent(value ?? 0) : number(value);
    return value === undefined ? [] : [runs.length > 1 ? `${runTitle(index)} ${shown}` : shown];
  });

/** @param {Pick<Panel, "id" | "title" | "applies">} own @param {Record<string, string[]>} measures @returns {Panel} */
const progressPanel = (own, measures) => ({
  ...own,
  mount(frame) {
    const [chart, chosen, sceneFor] = [new Chart(frame), choice(frame, "measure", "Measure"), remembered(scene)];
    return {
      update({ runs, specs }, run) {
        // A general machine's loss is its likelihood again.
        const offered = isMachine("general")(run.about) ? ["likelihood"] : Object.keys(measures);
        const measure = chosen(offered.filter((name) => columnOf(run, name)).map((name) => [name, measures[name][0]]));
        chart.show(sceneFor(runs, run, measure, measures[measure][1], specs, palette));
        frame.say(measures[measure][2]);
        frame.report(
          `${run.frames[`validation_${measure}`] ? "held out" : "training"}: ${standings(runs, measure).join(" · ")}`,
        );
      },
      destroy: () => chart.destroy(),
    };
  },
});

export const likelihood = progressPanel(
  { id: "boltzmann-likelihood", title: "Likelihood", applies: isMachine("general", "restricted") },
  OF_A_MACHINE,
);
export const race = progressPanel({ id: "boltzmann-race", title: "Race", applies: isMachine("stack") }, OF_A_STACK);
