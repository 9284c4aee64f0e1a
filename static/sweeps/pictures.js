// A sweep's picture: curves for one field, a map for two, and parallel coordinates for more.
// Every point carries its cell's number as `customdata`, so that a click can open it.

import { number } from "../base/format.js";
import { indexes, linspace } from "../base/numbers.js";
import { plain } from "../draw/marks.js";
import { palette } from "../draw/palette.js";
import { settingFields, settingsOf, spreadOf, titleOf, valuesText } from "./cells.js";
import { fieldRuler, scoreRuler, shadesFor, ticksFor } from "./scales.js";

/** @typedef {import("./cells.js").Setting} Setting */
/** @typedef {{title: string, sentence: string, traces: Json[], layout: Json}} Figure */

const MOST_LINES = 600;
const HOVER = { hovertemplate: "%{text}<extra></extra>" };

/** @param {Setting} setting @param {string} metric */
function describe(setting, metric) {
  const [spread, { cells, failed }] = [spreadOf(setting, metric), setting];
  const seeds =
    cells.length > 1 ? `, mean of ${cells.length - failed} seeds${failed ? `; ${failed} diverged` : ""}` : "";
  const result = spread
    ? `${titleOf(metric)} ${number(spread.mean, 4)}${seeds}`
    : failed
      ? `diverged at update ${cells[0].step}`
      : "not measured";
  return `${plain(valuesText(setting.values))}<br>${plain(result)}`;
}

/** @param {Setting} setting @param {string} metric */
const cellOf = (setting, metric) => (spreadOf(setting, metric)?.middle ?? setting.cells[0]).cell;

/** @param {Setting[]} settings @param {string} metric @param {(setting: Setting) => number[]} place @param {Json} look */
const markers = (settings, metric, place, look) => ({
  mode: "markers",
  x: settings.map((each) => place(each)[0]),
  y: settings.map((each) => place(each)[1]),
  text: settings.map((each) => describe(each, metric)),
  customdata: settings.map((each) => cellOf(each, metric)),
  showlegend: Boolean(look.name && settings.length),
  ...HOVER,
  ...look,
});

/** The crosses of those that diverged, and the star of the best. @param {Json} sweep @param {Setting[]} settings @param {string} metric @param {(setting: Setting) => number[]} place */
function verdicts({ best }, settings, metric, place, size = 8) {
  const winner = settings.filter(({ cells }) => cells.some(({ cell }) => cell === best?.cell));
  const star = { symbol: "star", size: 17, color: palette.card, line: { color: palette.ink, width: 1.5 } };
  const cross = { symbol: "x-thin", size, line: { color: palette.bad, width: size > 5 ? 1.5 : 1 } };
  return [
    markers(
      settings.filter(({ failed }) => failed),
      metric,
      place,
      { name: "diverged", marker: cross },
    ),
    markers(winner, metric, place, { name: "best", marker: star }),
  ];
}

/** @param {Setting[]} settings @param {string[]} metrics */
const means = (settings, ...metrics) =>
  metrics.flatMap((metric) => settings.flatMap((each) => spreadOf(each, metric)?.mean ?? []));

/** @param {Json} sweep @param {Setting[]} settings @param {string} metric @returns {Figure} */
function curves(sweep, settings, metric) {
  const [field] = settingFields(sweep);
  const across = fieldRuler(sweep, field);
  const x = (/** @type {Setting} */ setting) => across.place(setting.values[field]);
  const twin = metric.replace("validation_", "train_");
  const shown = [...new Set([twin, metric])];
  const ends = shown.flatMap((name) =>
    settings.flatMap((each) => [spreadOf(each, name)?.low ?? [], spreadOf(each, name)?.high ?? []].flat()),
  );
  const up = scoreRuler(ends, metric);
  const ordered = settings.toSorted((a, b) => x(a) - x(b));
  const traces = shown.flatMap((name) => {
    const color = name === metric ? palette.runs[0] : palette.muted;
    const sound = ordered.filter((each) => spreadOf(each, name));
    const at = (/** @type {"mean" | "low" | "high"} */ which) => (/** @type {Setting} */ each) => [
      x(each),
      up.place(spreadOf(each, name)?.[which]),
    ];
    const outline = [...sound.map(at("low")), ...sound.map(at("high")).reverse()];
    const band = { mode: "none", fill: "toself", fillcolor: `${color}30`, hoverinfo: "skip", showlegend: false };
    const look = {
      name: plain(titleOf(name)),
      mode: "lines+markers",
      line: { color, width: 2.5 },
      marker: { size: sound.length > 100 ? 3 : 8 },
    };
    return [
      { ...band, x: outline.map(([u]) => u), y: outline.map(([, v]) => v) },
      markers(sound, name, at("mean"), look),
    ];
  });
  const top = up.span[1] + 0.05 * (up.span[1] - up.span[0]);
  const place = (/** @type {Setting} */ each) => [
    x(each),
    each.failed ? top : up.place(spreadOf(each, metric)?.mean ?? 0),
  ];
  const hasSeeds = settings.some(({ cells }) => cells.length > 1);
  return {
    title: `By ${titleOf(field)}`,
    sentence: hasSeeds ? "Lines are means, and bands reach from the best seed to the worst." : "Each point is one run.",
    traces: [...traces, ...verdicts(sweep, settings, metric, place)],
    layout: { xaxis: axis(across, field), yaxis: ticksFor(up, metric) },
  };
}

/** It holds still while the cells come in. @param {import("./scales.js").Ruler} ruler @param {string} field */
function axis(ruler, field, margin = 0.04) {
  const [low, high] = ruler.span;
  return { ...ticksFor(ruler, field), range: [low - margin * (high - low || 10), high + margin * (high - low || 10)] };
}

/** @param {Json} sweep @param {Setting[]} settings @param {string} metric @returns {Figure} */
function map(sweep, settings, metric) {
  const fields = settingFields(sweep);
  const rulers = fields.map((field) => fieldRuler(sweep, field));
  const place = (/** @type {Setting} */ each) => fields.map((field, k) => rulers[k].place(each.values[field]));
  const shade = scoreRuler(means(settings, metric), metric);
  const level = (/** @type {Setting} */ each) =>
    spreadOf(each, metric) ? shade.place(spreadOf(each, metric)?.mean) : null;
  const colorscale = shadesFor(metric).map((color, k, all) => [k / (all.length - 1), color]);
  const colorbar = {
    ...ticksFor(shade, metric),
    title: { text: plain(titleOf(metric)), side: "right" },
    thickness: 14,
    outlinewidth: 0,
  };
  const lines = fields.map((field, k) =>
    [...new Set(/** @type {unknown[]} */ (sweep.axes[field]).map(rulers[k].place))].sort((a, b) => a - b),
  );
  const [isGrid, [zmin, zmax]] = [!sweep.spec.samples, shade.span];
  const byPlace = new Map(settings.map((each) => [String(place(each)), each]));
  const grid = (/** @type {(setting: Setting) => unknown} */ what) =>
    lines[1].map((y) => lines[0].map((x) => byPlace.get(`${x},${y}`)).map((each) => (each ? what(each) : null)));
  const scores = isGrid
    ? {
        type: "heatmap",
        x: lines[0],
        y: lines[1],
        z: grid(level),
        text: grid((each) => describe(each, metric)),
        customdata: grid((each) => cellOf(each, metric)),
        zmin,
        zmax,
        colorscale,
        colorbar,
        hoverongaps: false,
        ...HOVER,
      }
    : markers(
        settings.filter((each) => level(each) !== null),
        metric,
        place,
        {
          marker: {
            size: settings.length > 1000 ? 6 : 11,
            color: settings.map(level).filter((each) => each !== null),
            cmin: zmin,
            cmax: zmax,
            colorscale,
            colorbar,
          },
        },
      );
  const [x, y] = fields.map((field, k) => sweep.boundary?.values[field].map(rulers[k].place));
  const edge = {
    x,
    y,
    mode: "lines",
    name: plain(`theory: ${sweep.boundary?.formula}`),
    line: { color: palette.runs[1], width: 3 },
    hoverinfo: "name",
  };
  const [xaxis, yaxis] = fields.map((field, k) => ({
    ...axis(rulers[k], field, isGrid ? 0.5 / Math.max(1, lines[k].length - 1) : 0.04),
    showgrid: !isGrid,
  }));
  const [crosses, star] = verdicts(
    sweep,
    settings,
    metric,
    place,
    Math.max(lines[0].length, lines[1].length) > 40 ? 4 : 8,
  );
  return {
    title: `${titleOf(fields[0])} × ${titleOf(fields[1])}`.replace(/^./, (first) => first.toUpperCase()),
    sentence: `Bright is good.${x ? " Beyond theory’s line every run grows without bound; a cross marks those that got far enough to be stopped." : ""}`,
    traces: [scores, crosses, ...(x ? [edge] : []), star],
    layout: { xaxis, yaxis },
  };
}

/** @param {Json} sweep @param {Setting[]} all @param {string} metric @returns {Figure} */
function parallel(sweep, all, metric) {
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
    sentence: `Each line is one setting${every > 1 ? `; ${settings.length} of ${all.length} are drawn` : ""}. See where the bright ones cross each axis.`,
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

/** @param {Json} sweep @param {string} metric @returns {Figure} */
export function figureOf(sweep, metric) {
  const picture = [curves, map][settingFields(sweep).length - 1] ?? parallel;
  return picture(sweep, settingsOf(sweep), metric);
}
