// Every way to give a few examples classes, each in a small picture, and whether the unit can get it right.

import { extent, indexes, remembered } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { area, dots, label, line } from "../../draw/marks.js";
import { palette } from "../../draw/palette.js";
import { onDemand, progressOf } from "../../state/patience.js";
import { region } from "./halves.js";
import { className, colorOf } from "./words.js";

const MOST_LABELLED = 5; // examples
const [TINT, HALF] = [0.16, 0.45]; // The second is half a picture's side. Their centres are 1 apart.

const views = onDemand("/preview/view");

/** The first examples' classes choose the row, and the others' the column. @param {number} examples */
const columnsFor = (examples) => 2 ** Math.floor(examples / 2);

/** One labelling, in the examples' own coordinates. @param {Json} found @param {Json} each @param {Span} x @param {Span} y */
function picture(found, { targets, separable, line: half }, x, y) {
  const box = [0, 1, 1, 0, 0].map((side, k) => [x[side], y[Number(k === 2 || k === 3)]]);
  const [across, up] = [0, 1].map((axis) => box.map((corner) => corner[axis]));
  const isOwn = String(targets) === String(found.own);
  const verdict = separable ? "Can be learned" : separable === false ? "Cannot be learned" : "Too fine to say";
  const sides = half
    ? [-1, 1].map((t) => region([half.map((/** @type {number} */ value) => t * value)], x, y, colorOf(t), TINT))
    : [area(across, up, palette.muted, { alpha: separable ? 0 : TINT })];
  const sign = label(across[0] / 2 + across[1] / 2, up[0] / 2 + up[2] / 2, separable ? "✓" : "impossible");
  return [
    ...sides,
    line(across, up, isOwn ? palette.ink : palette.muted, { size: isOwn ? 3 : 1 }),
    ...found.x.map((/** @type {number[]} */ [u, v], /** @type {number} */ k) =>
      dots([u], [v], colorOf(targets[k]), { size: 11, rim: palette.card, text: `Example ${k + 1}. ${verdict}` }),
    ),
    ...(half || separable === null ? [] : [{ ...sign, centred: true }]),
  ];
}

/** @param {Json} found @param {About} about @param {number} from @param {number} to @param {number} stride Cases from one tick to the next. @param {number} sign */
function axis({ cases }, about, from, to, stride, sign) {
  const count = 2 ** (to - from);
  const named = (/** @type {number} */ t) => className(about, t).slice(0, 2);
  /** @type {[number, string][]} */
  const ticks = indexes(count).map((k) => [sign * k, cases[k * stride].targets.slice(from, to).map(named).join(" ")]);
  const title = to - from > 1 ? `classes of examples ${from + 1} to ${to}` : `class of example ${to}`;
  return { title, ticks, range: extent([-sign / 2, sign * (count - 0.5)], 0) };
}

/** @param {Json} found @param {About} about @param {unknown} _palette @returns {Scene} */
function scene(found, about, _palette) {
  const [examples, columns] = [found.x.length, columnsFor(found.x.length)];
  /** @type {number[][]} */
  const points = found.x;
  const [x, y] = [0, 1].map((k) => points.map((point) => point[k])).map((values) => extent(values, 0.3));
  const within =
    (/** @type {Span} */ [low, high], /** @type {number} */ centre) =>
    (/** @type {number} */ value) =>
      centre + HALF * ((2 * (value - low)) / (high - low) - 1);
  const marks = found.cases.flatMap((/** @type {Json} */ each, /** @type {number} */ k) =>
    picture(found, each, x, y).map((mark) => ({
      ...mark,
      x: mark.x.map(within(x, k % columns)),
      y: mark.y.map(within(y, -Math.floor(k / columns))),
    })),
  );
  const inRows = examples - Math.log2(columns);
  return {
    x: axis(found, about, inRows, examples, 1, 1),
    y: axis(found, about, 0, inRows, columns, -1),
    backdrop: { depends: [marks], make: () => ({ marks }) },
    marks: () => [],
  };
}

/** @type {Panel} */
export const labellings = {
  id: "labellings",
  title: "Every labelling",
  place: "tall",
  applies: ({ data }) => data.names.length === 3 && data.training > 1 && data.training <= MOST_LABELLED,
  mount(frame) {
    const [chart, sceneFor] = [new Chart(frame), remembered(scene)];
    return {
      update(_, run) {
        const found = views.get(progressOf(run), () => [{ run: run.reference, name: "labellings" }]);
        frame.say(found?.error ?? "The same examples, with their classes chosen in every way. The run’s are framed.");
        if (!found?.cases) return;
        chart.show(sceneFor(found, run.about, palette));
        const [all, learned] = [found.cases, found.cases.filter((/** @type {Json} */ each) => each.separable)];
        const verdict = learned.length === all.length ? ": the examples are shattered" : "";
        frame.report(`${learned.length} of ${all.length} can be learned${verdict}.`);
      },
      destroy: () => chart.destroy(),
    };
  },
};
