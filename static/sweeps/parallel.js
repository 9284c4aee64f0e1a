// A sweep of more than two fields, as parallel coordinates.

import { number } from "../base/format.js";
import { indexes, linspace } from "../base/numbers.js";
import { plain } from "../draw/marks.js";
import { palette } from "../draw/palette.js";
import { settingFields, spreadOf, titleOf } from "./cells.js";
import { markers, means, verdicts } from "./points.js";
import { fieldRuler, scoreRuler, shadesFor } from "./scales.js";

/** @typedef {import("./cells.js").Setting} Setting */
/** @typedef {import("./points.js").Figure} Figure */

const MOST_LINES = 600;

/** @param {Json} sweep @param {Setting[]} all @param {string} metric @returns {Figure} */
export function parallel(sweep, all, metric) {
  const fields = settingFields(sweep);
  const every = Math.ceil(all.length / MOST_LINES);
  // A hash keeps a grid's regular order from hiding whole values.
  const isDrawn = (/** @type {Setting} */ { cells }) =>
    (Math.imul(cells[0].cell + 1, 2654435761) >>> 8) % every === 0 ||
    cells.some(({ cell }) => cell === sweep.best?.cell);
  const [settings, shade, shades] = [all.filter(isDrawn), scoreRuler(means(all, metric), metric), shadesFor(metric)];
  const rulers = [...fields.map((field) => fieldRuler(sweep, field)), shade];
  const height = (/** @type {number} */ k, /** @type {number} */ at) =>
    (at - rulers[k].span[0]) / (rulers[k].span[1] - rulers[k].span[0] || 1);
  const end = (/** @type {Setting} */ each) =>
    spreadOf(each, metric) ? height(fields.length, shade.place(spreadOf(each, metric)?.mean)) : 1.06;
  // Lines through a few listed values would hide each other, so they are spread by their score.
  const spreadOut = (/** @type {Setting} */ each, /** @type {string} */ field) =>
    sweep.axes[field].length <= 12 ? 0.06 * (end(each) - 0.5) : 0;
  const heights = (/** @type {Setting} */ each) => [
    ...fields.map((field, k) => height(k, rulers[k].place(each.values[field])) + spreadOut(each, field)),
    end(each),
  ];
  const colorOf = (/** @type {Setting} */ each) =>
    end(each) > 1 ? palette.bad : shades[Math.round(end(each) * (shades.length - 1))];
  /** @type {(group: Setting[], line: Json, opacity: number) => Json} */
  const bundle = (group, line, opacity) => ({
    mode: "lines",
    x: group.flatMap(() => [...indexes(rulers.length), null]),
    y: group.flatMap((each) => [...heights(each), null]),
    line,
    opacity,
    hoverinfo: "skip",
    showlegend: false,
  });
  const bundles = [palette.bad, ...shadesFor("").toReversed()].map((color) =>
    bundle(
      settings.filter((each) => colorOf(each) === color),
      { color, width: 1.25, dash: color === palette.bad ? "dot" : "solid" },
      color === palette.bad ? 0.3 : 0.75,
    ),
  );
  const winner = settings.filter(({ cells }) => cells.some(({ cell }) => cell === sweep.best?.cell));
  const place = (/** @type {Setting} */ each) => [fields.length, end(each)];
  const annotations = rulers.flatMap(({ ticks, span }, k) =>
    (ticks.length
      ? ticks
      : linspace(span[0], span[1], 5).map((at) => /** @type {[number, string]} */ ([at, number(at)]))
    ).map(([at, text]) => ({
      x: k,
      y: height(k, at),
      text: plain(text),
      showarrow: false,
      xanchor: k ? "left" : "right",
      xshift: k ? 8 : -4,
      bgcolor: `${palette.card}d0`,
      font: { color: palette.ink },
    })),
  );
  const names = [...fields, metric].map((name) => plain(titleOf(name)));
  return {
    title: "Every field at once",
    sentence: `Each line is one setting${every > 1 ? `; ${settings.length} of ${all.length} are drawn` : ""}. See where the bright ones, which are best, cross each axis.`,
    traces: [
      ...bundles,
      bundle(winner, { color: palette.ink, width: 3 }, 1),
      markers(
        settings.filter((each) => end(each) <= 1),
        metric,
        place,
        { marker: { size: 7, color: settings.filter((each) => end(each) <= 1).map(colorOf) } },
      ),
      ...verdicts(sweep, settings, metric, place),
    ],
    layout: {
      annotations,
      xaxis: {
        tickvals: indexes(names.length),
        ticktext: names,
        range: [-0.3, fields.length + 0.35],
        gridcolor: palette.muted,
      },
      yaxis: { visible: false, range: [-0.05, 1.1] },
    },
  };
}
