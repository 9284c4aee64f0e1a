// How the runs compare: where each is now, where it ends, and how much work it took to get nearly all the way.

import { colourRows, h, setRows, sheet } from "../../base/dom.js";
import { ENDINGS, number, whole } from "../../base/format.js";
import { lastAtMost, remembered } from "../../base/numbers.js";
import { cursor, runTitle, state } from "../../state/store.js";
import { CLOCKS, chosenClock } from "../error.js";

const NEARLY = 0.999; // of the way from the start to the best ending
const WHILE_PLAYING = 120; // milliseconds between updates

/** For each run, the clock's reading at the frame from which it stays nearly as low as the best ending. @param {Run[]} runs @param {string} clock */
function arrivals(runs, clock) {
  const best = Math.min(
    ...runs
      .filter((run) => run.stopReason !== "diverged")
      .map(({ frames }) => frames.train_loss[frames.step.length - 1]),
  );
  return runs.map(({ frames, stopReason }) => {
    const goal = best + (1 - NEARLY) * (frames.train_loss[0] - best);
    const frame = frames.train_loss.findLastIndex((loss) => loss > goal) + 1;
    const hasArrived = stopReason !== "diverged" && frame < frames.step.length;
    return hasArrived
      ? whole(Math.ceil((frames[clock] ?? frames.step)[frame]))
      : (ENDINGS[stopReason ?? ""] ?? "never");
  });
}

/** With its optimizer, if the runs differ in that and the title does not say it. @param {Run[]} runs @param {number} index */
function nameOf(runs, index) {
  const methods = runs.map(
    ({ about }) => state.catalog.optimizers[about.settings.optimizer?.name]?.title ?? about.kind,
  );
  const isPlain = new Set(methods).size === 1 || runTitle(index).includes(methods[index]);
  return isPlain ? runTitle(index) : `${runTitle(index)} (${methods[index]})`;
}

/** @type {Panel} */
export const results = {
  id: "results",
  title: "Results",
  place: "row",
  isTable: true,
  applies: () => true,
  mount(frame) {
    const table = h("table", { class: "numbers by-run" });
    frame.body.append(sheet("Results", table));
    const arrivalsOf = remembered(arrivals);
    let shownAt = 0;
    return {
      update({ runs, playing }) {
        if (playing && performance.now() - shownAt < WHILE_PLAYING) return;
        shownAt = performance.now();
        const clock = chosenClock();
        const rows = runs.map(({ about, frames }, index) => [
          nameOf(runs, index),
          about.phases.length ? number(about.phases[0].rate) : "",
          number(frames.train_loss[lastAtMost(frames.step, cursor())]),
          number(frames.train_loss.at(-1)),
          arrivalsOf(runs, clock)[index],
        ]);
        setRows(table, [["run", "rate", "error now", "at the end", `${CLOCKS[clock]} to arrive`], ...rows]);
        colourRows(table, runs.length);
        frame.say("To arrive is to stay 99.9% of the way to the best ending.");
      },
    };
  },
};
