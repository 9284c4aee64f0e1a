// What a sweep's pictures share. Every point carries its cell's number as `customdata`, so that a click can open it.

import { number } from "../base/format.js";
import { plain } from "../draw/marks.js";
import { palette } from "../draw/palette.js";
import { spreadOf, titleOf, valuesText } from "./cells.js";
import { ticksFor } from "./scales.js";

/** @typedef {import("./cells.js").Setting} Setting */
/** @typedef {{title: string, sentence: string, traces: Json[], layout: Json}} Figure */

export const HOVER = { hovertemplate: "%{text}<extra></extra>" };

/** @param {Setting} setting @param {string} metric */
export function describe(setting, metric) {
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
export const cellOf = (setting, metric) => (spreadOf(setting, metric)?.middle ?? setting.cells[0]).cell;

/** @param {Setting[]} settings @param {string} metric @param {(setting: Setting) => number[]} place @param {Json} look */
export const markers = (settings, metric, place, look) => ({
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
export function verdicts({ best }, settings, metric, place, size = 8) {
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
export const means = (settings, ...metrics) =>
  metrics.flatMap((metric) => settings.flatMap((each) => spreadOf(each, metric)?.mean ?? []));

/** It holds still while the cells come in. @param {import("./scales.js").Ruler} ruler @param {string} field */
export function axis(ruler, field, margin = 0.04) {
  const [low, high] = ruler.span;
  return { ...ticksFor(ruler, field), range: [low - margin * (high - low || 10), high + margin * (high - low || 10)] };
}
