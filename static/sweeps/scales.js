// Where a sweep's values lie along an axis, and which colour a score gets.

import { number } from "../base/format.js";
import { clamp, linspace } from "../base/numbers.js";
import { plain } from "../draw/marks.js";
import { titleOf, valueText } from "./cells.js";

// Viridis. It runs from dark to light, so it reads in both themes and without colour vision.
export const SHADES = ["#fde725", "#a0da39", "#4ac16d", "#1fa187", "#277f8e", "#365c8d", "#46327e", "#440154"];

/** @param {number[]} values */
export const isWide = (values) => Math.min(...values) > 0 && Math.max(...values) > 30 * Math.min(...values);

/** @typedef {{place(value: unknown): number, ticks: [number, string][], span: Span}} Ruler */

/** A few round values between two powers of ten. @param {number} low @param {number} high */
function decadeTicks(low, high) {
  const every = Math.max(1, Math.ceil((high - low) / 7));
  /** @type {[number, string][]} */
  const ticks = [];
  for (let power = Math.floor(low / every) * every; power <= high; power += every) {
    for (const multiple of high - low < 2.5 ? [1, 2, 5] : [1])
      ticks.push([power + Math.log10(multiple), number(multiple * 10 ** power)]);
  }
  return ticks.filter(([at]) => at >= low - 1e-9 && at <= high + 1e-9);
}

/** Numbers lie by their size or its logarithm, and anything else in the order given. @param {unknown[]} values @returns {Ruler} */
export function rulerFor(values, isLog = false) {
  if (!values.every((value) => typeof value === "number")) {
    const texts = [...new Set(values.map(valueText))];
    const places = new Map(texts.map((text, k) => [text, k]));
    const every = Math.ceil(texts.length / 20);
    return {
      place: (value) => places.get(valueText(value)) ?? 0,
      ticks: texts.flatMap((text, k) => (k % every ? [] : [[k, text.length > 24 ? `${text.slice(0, 23)}…` : text]])),
      span: [0, texts.length - 1],
    };
  }
  const sorted = [...new Set(values)].sort((a, b) => a - b);
  const place = (/** @type {any} */ value) => (isLog ? Math.log10(Math.max(value, 1e-300)) : value);
  const span = [place(sorted[0]), place(sorted.at(-1))];
  if (
    sorted.length <= 8 &&
    sorted.every((value, k) => !k || place(value) - place(sorted[k - 1]) > (span[1] - span[0]) / 20)
  ) {
    return { place, span, ticks: sorted.map((value) => [place(value), number(value)]) };
  }
  return { place, span, ticks: isLog ? decadeTicks(span[0], span[1]) : [] };
}

/** @param {Json} sweep @param {string} field */
export function fieldRuler({ axes, spec }, field) {
  /** @type {any[]} */
  const values = axes[field];
  const sorted = values.every(Number.isFinite) ? values.toSorted((a, b) => a - b) : [];
  // A list of numbers counts as logarithmic if its middle lies far below the middle of its range.
  const isSkewed =
    sorted.length > 2 && sorted[0] >= 0 && sorted[(sorted.length - 1) >> 1] < 0.2 * sorted[sorted.length - 1];
  if (spec.vary[field].scale) return rulerFor(values, spec.vary[field].scale === "log");
  return rulerFor(isSkewed && !sorted[0] ? sorted.map(valueText) : values, isSkewed);
}

/** A few scores that have nearly diverged must not take up the whole scale. @param {number[]} scores @param {string} metric */
export function scoreRuler(scores, metric) {
  const sorted = scores.length ? scores.toSorted((a, b) => a - b) : [0, 1];
  const usual = sorted[Math.floor(0.9 * (sorted.length - 1))];
  const top = Math.min(sorted[sorted.length - 1], usual > 0 ? 30 * usual : Infinity);
  const ends = [sorted[0] >= 0 && metric.endsWith("loss") ? Math.max(sorted[0], 1e-12 * top) : sorted[0], top];
  const ruler = rulerFor(linspace(ends[0], ends[1] > ends[0] ? ends[1] : ends[0] + 1, 9), isWide(ends));
  const [low, high] = ruler.span;
  return { ...ruler, place: (/** @type {unknown} */ score) => clamp(ruler.place(score), low, high) };
}

/** Bright is good: a low error, or a high accuracy. @param {string} metric */
export const shadesFor = (metric) =>
  /accuracy|f1|precision|recall|overlap/.test(metric) ? SHADES.toReversed() : SHADES;

/** Plotly's settings for an axis or a colour bar. @param {Ruler} ruler @param {string} name */
export const ticksFor = ({ ticks }, name) => ({
  title: { text: plain(titleOf(name)) },
  ...(ticks.length && { tickvals: ticks.map(([at]) => at), ticktext: ticks.map(([, text]) => plain(text)) }),
});
