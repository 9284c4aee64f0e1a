// Precision, recall and F1: over time for every run, and class by class at the cursor.

import { h, setRows } from "../../base/dom.js";
import { percent, whole } from "../../base/format.js";
import { remembered } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { palette } from "../../draw/palette.js";
import { choice } from "../../panels/choice.js";
import { reduced, seriesScene, timeAxis } from "../../panels/series.js";
import { plannedEnd } from "../../state/player.js";
import { runTitle } from "../../state/store.js";
import { needing, textPace } from "./focus.js";

/** @type {Record<string, string>} */
const MEASURES = { f1: "F1 of words", entity_f1: "F1 of entities", precision: "precision", recall: "recall" };

/** @param {Run[]} runs @param {string} measure @param {unknown[]} _looks */
function scene(runs, measure, ..._looks) {
  const curves = runs.flatMap(({ frames }, index) =>
    Object.entries({ train: "training", validation: "held out" }).flatMap(([part, name]) => {
      const [step, y, text] = [frames.step, frames[`${part}_${measure}`], `${runTitle(index)}, ${name}`];
      return y ? [reduced({ step, x: step, y, color: palette.runs[index], text, dash: part !== "train" })] : [];
    }),
  );
  return seriesScene(curves, timeAxis(plannedEnd(), "updates"), { title: MEASURES[measure], range: [-0.04, 1.04] });
}

/** @type {Panel} */
export const f1 = {
  id: "word-f1",
  title: "F1",
  applies: () => true,
  mount(frame) {
    const [chart, measureChoice, sceneFor] = [
      new Chart(frame),
      choice(frame, "measure", "What to plot"),
      remembered(scene),
    ];
    return {
      update({ runs, specs, moment }) {
        const measure = measureChoice(Object.entries(MEASURES));
        chart.show(sceneFor(runs, measure, specs, palette));
        frame.say("Solid: training sentences. Dashed: held out.");
        const [training, heldOut] = ["train", "validation"].map((part) => moment?.metrics[`${part}_${measure}`]);
        if (training != null && heldOut != null)
          frame.report(`training ${percent(training)} · held out ${percent(heldOut)}`);
      },
      destroy: () => chart.destroy(),
    };
  },
};

/** @param {string} name @param {Json} counted */
const row = (name, { there, found, right, precision, recall, f1 }) => [
  name,
  ...[there, found, right].map(whole),
  found ? percent(precision) : "–",
  there ? percent(recall) : "–",
  found + there ? percent(f1) : "–",
];

/** @type {Panel} */
export const tally = {
  id: "word-tally",
  title: "Precision and recall",
  place: "row",
  applies: () => true,
  needs: () => needing("tally"),
  mount(frame) {
    const table = h("table", { class: "numbers" });
    frame.body.append(h("div", { class: "sheet", tabindex: 0, role: "group", "aria-label": "Counts by class" }, table));
    const isDue = textPace();
    return {
      update(now, { about }) {
        const counted = now.moment?.tally;
        if (!counted || !isDue(now)) return;
        /** @type {string[]} */
        const names = about.words.classes.slice(about.words.first_entity);
        setRows(table, [
          ["class", "there", "found", "right", "precision", "recall", "F1"],
          ...names.map((name, k) => row(name, counted.classes[k])),
          row("all these words", counted.words),
          row("whole entities", counted.entities),
        ]);
        frame.say(
          `${whole(counted.measured)} held-out words. Precision = right ÷ found, recall = right ÷ there, F1 their harmonic mean.`,
        );
      },
    };
  },
};
