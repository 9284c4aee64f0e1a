// The energy: of every run over time, and of every state of a tiny net.

import { number } from "../../base/format.js";
import { extent, indexes, lastAtMost, remembered } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { dots, head, label, line } from "../../draw/marks.js";
import { palette } from "../../draw/palette.js";
import { reduced, seriesScene, timeAxis } from "../../panels/series.js";
import { plannedEnd } from "../../state/player.js";
import { cursor, runTitle, selectedIndex } from "../../state/store.js";
import { ofTheNet } from "./memories.js";
import { isTiny } from "./patterns.js";

const LINKED_UP_TO = 6; // units
const NAMED_UP_TO = 6; // minima

/** @param {Run[]} runs @param {number} end @param {unknown[]} _looks */
function overTime(runs, end, ..._looks) {
  const own = [...runs.entries()].filter(([, { about }]) => about.kind === "hopfield");
  // Long numbers would run into the axis's title.
  const unit = own.some(([, { frames }]) => frames.train_loss[frames.step.length - 1] <= -1000) ? 1000 : 1;
  const curves = own.map(([index, { frames }]) => {
    const [{ step }, y] = [frames, frames.train_loss.map((value) => value / unit)];
    return reduced({ step, x: step, y, color: palette.runs[index], text: runTitle(index) });
  });
  const y = { title: unit > 1 ? "energy ÷ 1000" : "energy", range: extent(curves.flatMap((curve) => curve.y)) };
  return seriesScene(curves, timeAxis(end), y);
}

/** @type {Panel} */
export const energy = {
  id: "energy",
  title: "Energy",
  applies: () => true,
  mount(frame) {
    const [chart, sceneFor] = [new Chart(frame), remembered(overTime)];
    return {
      update({ runs, moment, specs }) {
        chart.show(sceneFor(runs, plannedEnd(), specs, palette));
        frame.say("It falls at every flip, and never rises.");
        if (moment) frame.report(`E = ${number(moment.metrics.train_loss, 6)}`);
      },
      destroy: () => chart.destroy(),
    };
  },
};

/** A state's number, with its first unit as the highest bit. @param {number[]} units */
const numberOf = (units) => units.reduce((sum, unit) => 2 * sum + Number(unit === 1), 0);

/** States that differ in one unit lie in neighbouring columns. @param {Json} found @param {unknown} _palette */
function landscape(found, _palette) {
  const [{ size }, y, minima] = /** @type {[About, number[], number[]]} */ ([found.tag, found.energy, found.minima]);
  const [all, deepest] = [indexes(y.length), y.indexOf(Math.min(...y))];
  const bits = (/** @type {number} */ k) => k.toString(2).padStart(size, "0");
  const x = all.map((k) => bits(k ^ deepest).replaceAll("0", "").length);
  for (const column of indexes(size + 1).map((flips) => all.filter((k) => x[k] === flips)))
    for (const [place, k] of column.entries()) x[k] += 0.6 * ((place + 0.5) / column.length - 0.5);
  const pairs =
    size > LINKED_UP_TO
      ? []
      : all.flatMap((k) => indexes(size).flatMap((bit) => (k & (1 << bit) ? [k, k ^ (1 << bit), -1] : [])));
  const of = (/** @type {number[]} */ states) =>
    /** @type {[number[], number[]]} */ ([x, y].map((values) => states.map((k) => values[k] ?? Number.NaN)));
  const marks = [
    line(...of(pairs), palette.muted, { size: 1, alpha: 0.2 }),
    dots(x, y, palette.muted, { size: size > 9 ? 2 : size > 6 ? 4 : 7, text: "State", notes: () => all.map(bits) }),
    dots(...of(found.ledges), palette.card, { size: 9, rim: palette.ink, text: "Ledge: level with a neighbour" }),
    dots(...of(minima), palette.ink, { size: 10, text: "Minimum", notes: () => minima.map(bits) }),
    ...(minima.length > NAMED_UP_TO || size > LINKED_UP_TO ? [] : minima.map((k) => label(x[k], y[k], bits(k)))),
  ];
  return { of, marks, size, range: extent(y, 0.08) };
}

/** @type {Panel} */
export const states = {
  id: "states",
  title: "Every state’s energy",
  place: "wide",
  applies: isTiny,
  mount(frame) {
    const [chart, statesOf, landscapeOf] = [new Chart(frame), ofTheNet("states"), remembered(landscape)];
    return {
      update(_, run) {
        const found = statesOf(run);
        frame.say(
          found?.error ?? "Each flip goes one column over and downhill, to a minimum (solid) or a ledge (hollow).",
        );
        if (!found || found.error || found.tag.size !== run.about.size) return;
        const { of, marks, size, range } = landscapeOf(found, palette);
        const soFar = run.frames.weights?.slice(0, lastAtMost(run.frames.step, cursor()) + 1) ?? [];
        const [[x, y], color] = [
          of(soFar.flatMap((units) => (units ? [numberOf(units)] : []))),
          palette.runs[selectedIndex()],
        ];
        chart.show({
          x: { title: "flips from the deepest state", range: [-0.4, size + 0.4] },
          y: { title: "energy", range },
          backdrop: { depends: [marks], make: () => ({ marks }) },
          marks: () => [line(x, y, color), head(x[x.length - 1], y[y.length - 1], color)],
        });
        frame.report(`${found.energy.length} states, of which ${found.minima.length} are minima`);
      },
      destroy: () => chart.destroy(),
    };
  },
};
