// Writing SVG that slide and drawing programs read too: plain shapes and text, with colours in six hex digits.

import { h } from "../base/dom.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/** @param {number} value */
export const rounded = (value) => Math.round(100 * value) / 100;

/** @param {string} tag @param {Json} [attributes] Null ones are left out. @param {(Node | string)[]} children */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value != null) element.setAttribute(name, typeof value === "number" ? String(rounded(value)) : value);
  }
  element.append(...children);
  return element;
}

/** A visitor's text may hold characters that XML forbids. @param {Element} drawing */
export const svgFile = (drawing) =>
  new Blob([new XMLSerializer().serializeToString(drawing).replace(/[\p{Cc}\ufffe\uffff]/gu, " ")], {
    type: "image/svg+xml",
  });

const probe = /** @type {CanvasRenderingContext2D} */ (h("canvas").getContext("2d", { willReadFrequently: true }));
/** @type {Map<string, {hex: string, opacity: number}>} */
const colors = new Map();

/** The browser reads every notation of CSS, so one pixel is painted in it. @param {string} css */
export function colorOf(css) {
  let color = colors.get(css);
  if (!color) {
    probe.clearRect(0, 0, 1, 1);
    probe.fillStyle = css;
    probe.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = probe.getImageData(0, 0, 1, 1).data;
    color = { hex: `#${((red << 16) | (green << 8) | blue).toString(16).padStart(6, "0")}`, opacity: alpha / 255 };
    colors.set(css, color);
  }
  return color;
}

/** @param {"fill" | "stroke"} what @param {string} css */
export function painted(what, css, alpha = 1) {
  const { hex, opacity } = colorOf(css);
  return { fill: "none", [what]: hex, [`${what}-opacity`]: opacity * alpha < 1 ? opacity * alpha : null };
}

/** @param {string} text @param {string} font */
export function measure(text, font) {
  probe.font = font;
  return probe.measureText(text);
}

let clips = 0;

/** A new group in `parent`, of which only what lies within the shape shows. @param {Element} parent @param {Element} shape */
export function clipped(parent, shape) {
  const id = `clip${++clips}`;
  parent.append(svg("clipPath", { id }, shape));
  return parent.appendChild(svg("g", { "clip-path": `url(#${id})` }));
}
