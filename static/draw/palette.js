// Colours, read from the theme's CSS variables so that canvases match the page.

import { clamp, indexes } from "../base/numbers.js";

/** @param {string} hex Such as #1f6feb. */
export const channels = (hex) => [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));

/** @param {number[]} from @param {number[]} to @param {number} share */
export const mix = (from, to, share) => from.map((value, k) => Math.round(value + (to[k] - value) * share));

function readPalette() {
  const style = getComputedStyle(document.documentElement);
  const color = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`).trim();
  const [negative, neutral, positive] = ["negative", "neutral", "positive"].map((name) => channels(color(name)));
  return {
    ink: color("ink"),
    muted: color("muted"),
    bad: color("bad"),
    rule: color("rule"),
    card: color("card"),
    contour: color("contour"),
    low: color("loss-low"),
    high: color("loss-high"),
    negative: color("negative"),
    positive: color("positive"),
    neutral,
    runs: indexes(8).map((k) => color(`run-${k}`)),
    classes: [color("negative"), color("positive"), ...indexes(8).map((k) => color(`class-${k + 2}`))],
    /** By level: 0 is the most negative, 255 the most positive. */
    diverging: indexes(256).map((level) =>
      mix(neutral, level < 128 ? negative : positive, Math.abs(level / 127.5 - 1)),
    ),
    font: style.getPropertyValue("--font"),
  };
}

/** Replaced when the theme changes. */
export let palette = readPalette();
addEventListener("themechange", () => {
  palette = readPalette();
});

/** @param {number} value From −1 to 1. */
export const signedColor = (value) => `rgb(${palette.diverging[Math.round(127.5 + 127.5 * clamp(value || 0, -1, 1))]})`;

/** @param {number} index */
export const classColor = (index) => palette.classes[index % palette.classes.length];

/** For curves that are not runs: a class's colours, from the third on. @param {number} index */
export const seriesColor = (index) => classColor(index + 1);
