import { plain } from "../draw/marks.js";
import { palette } from "../draw/palette.js";
import { settingFields, spreadOf, titleOf } from "./cells.js";
import { axis, cellOf, describe, HOVER, markers, means, verdicts } from "./points.js";
import { fieldRuler, scoreRuler, shadesFor, ticksFor } from "./scales.js";

/** @typedef {import("./cells.js").Setting} Setting */
/** @typedef {import("./points.js").Figure} Figure */

/** @param {Json} sweep @param {Setting[]} settings @param {string} metric @returns {Figure} */
export function map(sweep, settings, metric) {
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
