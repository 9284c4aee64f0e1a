// What a penalty charges for a weight, and where that leaves the weights.

import { number, whole } from "../../base/format.js";
import { extent } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { area, line } from "../../draw/marks.js";
import { palette } from "../../draw/palette.js";
import { onDemand, progressOf } from "../../state/patience.js";
import { runWithout } from "../../state/remedies.js";
import { lastStep, runTitle, selectedIndex, selectedRun, state, update } from "../../state/store.js";

const PENALTIES = ["penalty.l2", "penalty.l1", "penalty.elimination"];

/** How far the weights of the run without a penalty reach. Both histograms take the same bins. @type {number | null} */
let rivalReach = null;

/** @param {Run | undefined} run */
const rivalOf = (run) => run && runWithout(state.runs, run, ...PENALTIES);

const needs = () => ({ show: ["histogram"], focus: { reach: rivalOf(selectedRun()) ? rivalReach : null } });

/** @param {About} about */
const applies = ({ kind }) => kind === "network";

/** The bars' outline, on a logarithmic axis. @param {Json} found */
function outline({ edges, counts }) {
  const heights = [0, ...counts, 0].map((count) => Math.max(count, 0.1));
  return [edges.flatMap((/** @type {number} */ w) => [w, w]), heights.flatMap((count) => [count, count]).slice(1, -1)];
}

/** @param {Json} found @param {number} index Of its run. */
function rivalMark(found, index) {
  const [x, y] = outline(found);
  return line(x, y, palette.runs[index], { size: 1.5, text: `${runTitle(index)}, at its end` });
}

/** @type {Panel} */
export const histogram = {
  id: "histogram",
  title: "The weights’ sizes",
  applies,
  needs,
  mount(frame) {
    const [chart, rivals] = [new Chart(frame), onDemand("/preview/moments")];
    return {
      update({ moment, runs }, run) {
        const [found, rival] = [moment?.histogram, rivalOf(run)];
        if (!found) return;
        const ask = (/** @type {Run} */ other) => [
          { run: other.reference, steps: [lastStep(other)], show: ["histogram"], focus: { reach: found.own_reach } },
        ];
        const theirs =
          rival && rivals.get([progressOf(rival), found.own_reach], () => ask(rival))?.items?.[0].histogram;
        if (theirs && theirs.own_reach !== rivalReach) {
          rivalReach = theirs.own_reach;
          update({});
        }
        const [[x, y], color] = [outline(found), palette.runs[selectedIndex()]];
        const marks = [
          area(x, y, color, { alpha: 0.3 }),
          line(x, y, color, { size: 2, text: runTitle(selectedIndex()) }),
        ];
        const index = rival ? runs.indexOf(rival) : -1;
        chart.show({
          x: { title: "weight w", range: extent(found.edges, 0.02) },
          y: { title: "how many", range: [Math.log10(0.7), Math.log10(1.5 * run.about.size)], log: true },
          backdrop: { depends: [theirs, index], make: () => ({ marks: theirs ? [rivalMark(theirs, index)] : [] }) },
          marks: () => marks,
        });
        frame.say(theirs ? "The thin outline has no penalty." : "A penalty draws them towards zero.");
        frame.report(`Typical size ${number(found.typical, 2)} · ${whole(found.near_zero)} below 0.01`);
      },
      destroy: () => chart.destroy(),
    };
  },
};

/** @param {Json} strengths */
function sentence({ l2, l1, elimination }) {
  if (elimination && !l2) return "It levels off, so large weights stay.";
  if (l2) return "Large weights are pulled back hardest.";
  return l1 ? "Its corner holds weights at exactly zero." : "This run has no penalty.";
}

/** @type {Panel} */
export const penalty = {
  id: "penalty",
  title: "The penalty",
  applies,
  needs,
  mount(frame) {
    const chart = new Chart(frame);
    return {
      update({ moment }) {
        if (!moment?.histogram) return;
        const { w, cost, strengths } = moment.histogram;
        chart.show({
          x: { title: "weight w", range: extent(w, 0.02) },
          y: { title: "its cost", range: extent([0, ...cost]) },
          marks: () => [line(w, cost, palette.runs[selectedIndex()], { text: "Penalty" })],
        });
        frame.say(sentence(strengths));
        frame.report(`All weights together: ${number(moment.metrics.penalty)}`);
      },
      destroy: () => chart.destroy(),
    };
  },
};
