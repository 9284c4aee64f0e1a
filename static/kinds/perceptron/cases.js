// Every example as a row of inputs, class by class, with each class's sum below it.

import { number } from "../../base/format.js";
import { indexes, remembered } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { label, line } from "../../draw/marks.js";
import { palette } from "../../draw/palette.js";
import { matrixScene } from "../../draw/tiles.js";
import { className } from "./words.js";

const SUMMED_UP_TO = 24; // inputs whose sums there is room to write
const LETTERS_ACROSS = 40;

/** @param {About} about @param {unknown} _palette */
function sheet(about, _palette) {
  /** @type {{signed: number[][], targets: number[], rows: number[]}} */
  const { signed, targets, rows } = about.planes;
  const columns = about.data.features;
  const classes = [-1, 1].map((t) => indexes(rows.length).filter((k) => targets[k] === t));
  // After each class come two empty rows, for its sums.
  const order = classes.flatMap((members) => [...members, -1, -1]);
  const matrix = order.map((k) => columns.map((_, input) => signed[k]?.[input] ?? 0));
  const sums = classes.map((members) =>
    columns.map((_, input) => members.reduce((sum, k) => sum + targets[k] * signed[k][input], 0)),
  );
  const heights = [0.5 + classes[0].length, order.length - 1.5].map((row) => -row);
  const written = sums.flatMap((each, side) =>
    each.map((sum, input) => ({ ...label(input, heights[side], number(sum, 2)), centred: true })),
  );
  const names = order.map((k) => (k < 0 ? "–" : String(rows[k] + 1)));
  const scene = matrixScene(matrix, { name: "t x", x: "input", y: "example", columns, rows: names, stretch: true });
  scene.y.ticks = heights.flatMap((height, side) => [
    [height + 1 + classes[side].length / 2, className(about, side).slice(0, 5)],
    [height, "sum"],
  ]);
  // Long names would be slanted into the axis's title.
  const every = Math.ceil(columns.join("").length / LETTERS_ACROSS);
  scene.x.ticks = scene.x.ticks?.filter((_, k) => k % every === 0);
  const { count, multipliers } = about.contradiction ?? {};
  const areEqual = count === rows.length && multipliers.every((/** @type {number} */ each) => each === 1);
  return { scene, written: columns.length > SUMMED_UP_TO ? [] : written, areEqual, shown: order.map((k) => rows[k]) };
}

/** @type {Panel} */
export const cases = {
  id: "cases",
  title: "Examples and their sums",
  place: "wide",
  applies: (about) => about.planes && about.planes.rows.length === about.data.training,
  needs: () => ({ show: ["correction"] }),
  mount(frame) {
    const [chart, sheetFor] = [new Chart(frame), remembered(sheet)];
    return {
      update({ moment }, { about }) {
        const { scene, written, areEqual, shown } = sheetFor(about, palette);
        const [row, [left, right]] = [shown.indexOf(moment?.correction?.row), scene.x.range];
        const box = [0.5, 0.5, -0.5, -0.5, 0.5].map((side) => side - row);
        const next = row < 0 ? [] : [line([left, right, right, left, left], box, palette.ink, { size: 1.5 })];
        chart.show({ ...scene, marks: () => [...written, ...next] });
        frame.say(
          areEqual
            ? "Each input sums to the same in both classes, so any weights give both the same total score."
            : "Each row is an example, as the unit sees it. Compare the two classes’ sums.",
        );
        frame.report(row < 0 ? "" : `Boxed: example ${shown[row] + 1}, which is corrected next.`);
      },
      destroy: () => chart.destroy(),
    };
  },
};
