// A few binary units and the weights between them, as a scene for a Chart.

import { number } from "../base/format.js";
import { extent } from "../base/numbers.js";
import { dots, label, line } from "./marks.js";
import { palette } from "./palette.js";

/** @typedef {{x: number, y: number, name: string, isOn: boolean, note?: string, ringed?: boolean}} Unit */
/** @typedef {{from: number, to: number, weight: number}} Link */

const DIAMETER = 34; // pixels
const NAMED_UP_TO = 24; // links

/** @param {Unit[]} units @param {Link[]} links */
function linkMarks(units, links) {
  const largest = Math.max(...links.map(({ weight }) => Math.abs(weight))) || 1;
  const strokes = links.map(({ from, to, weight }) =>
    line([units[from].x, units[to].x], [units[from].y, units[to].y], weight < 0 ? palette.negative : palette.positive, {
      size: 1 + (4 * Math.abs(weight)) / largest,
      alpha: 0.7,
    }),
  );
  // Off the middle, where links cross.
  const names = links.flatMap(({ from, to, weight }) => {
    const [x, y] = /** @type {const} */ (["x", "y"]).map((axis) => 0.7 * units[from][axis] + 0.3 * units[to][axis]);
    const text = `${units[from].name} – ${units[to].name}: weight ${number(weight)}`;
    const hover = dots([x], [y], palette.card, { size: 20, alpha: Number(links.length <= NAMED_UP_TO), text });
    return links.length > NAMED_UP_TO ? [hover] : [hover, { ...label(x, y, number(weight)), centred: true }];
  });
  return [...strokes, ...names];
}

/** @param {Unit} unit @param {number} below How far under it its name goes: away from the links. @returns {Mark[]} */
const unitMarks = ({ x, y, name, isOn, note, ringed }, below) => [
  ...(ringed ? [dots([x], [y], palette.card, { size: DIAMETER + 10, rim: palette.runs[0] })] : []),
  dots([x], [y], isOn ? palette.ink : palette.card, {
    size: DIAMETER,
    rim: palette.ink,
    text: `${name}: ${isOn ? "on" : "off"}`,
  }),
  { ...label(x, y - below, note ? `${name}, ${note}` : name), centred: true },
];

/**
 * Units that are on are filled. Places have no meaning, so the axes have no ticks.
 * @param {Unit[]} units @param {Link[]} links @param {string} title Of the axis along the bottom.
 * @param {import("./chart.js").Chart} chart @returns {Scene}
 */
export function graphScene(units, links, title, chart) {
  const [x, y] = /** @type {const} */ (["x", "y"]).map((axis) =>
    extent(
      units.map((unit) => unit[axis]),
      0.24,
    ),
  );
  return {
    x: { title, range: x, ticks: [] },
    y: { title: "", range: y, ticks: [] },
    marks: (_, shown) => {
      const below = (0.95 * DIAMETER * (shown[1] - shown[0])) / (chart.frame?.height ?? 300);
      return [
        ...linkMarks(units, links),
        ...units.flatMap((unit) => unitMarks(unit, unit.y > (y[0] + y[1]) / 2 ? -below : below)),
      ];
    },
  };
}
