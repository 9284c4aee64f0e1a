// Stands in for a canvas's context, and writes SVG. It has what the panels use: transforms only move and scale, and
// arcs are whole circles.

import { h } from "../base/dom.js";
import { clamp } from "../base/numbers.js";
import { palette } from "../draw/palette.js";
import { clipped, measure, painted, rounded, svg } from "./svg.js";

const FAR = 1e6; // pixels; readers of SVG fail on a diverged run's coordinates
const LARGEST_IMAGE = 1600; // pixels to a side, up to which a small one is enlarged
/** @type {Record<string, string>} */
const ANCHORS = { center: "middle", right: "end", end: "end" };

/**
 * A part of an image, as an address. Slide programs blur all that they enlarge, so crisp cells are enlarged here.
 * @param {HTMLCanvasElement} source @param {number[]} part @param {number} sharp The factor at which it would be.
 * @param {boolean} isSmooth
 */
function imageAddress(source, [x, y, width, height], sharp, isSmooth) {
  if (isSmooth && width === source.width && height === source.height) return source.toDataURL();
  const factor = Math.max(1, Math.min(Math.ceil(sharp), Math.floor(LARGEST_IMAGE / Math.max(width, height))));
  const copy = h("canvas", { width: Math.ceil(factor * width), height: Math.ceil(factor * height) });
  const context = /** @type {CanvasRenderingContext2D} */ (copy.getContext("2d", { willReadFrequently: true }));
  context.imageSmoothingEnabled = isSmooth;
  context.drawImage(source, x, y, width, height, 0, 0, copy.width, copy.height);
  return copy.toDataURL();
}

export class VectorContext {
  fillStyle = "#000";
  strokeStyle = "#000";
  globalAlpha = 1;
  lineWidth = 1;
  lineJoin = "miter";
  font = `12px ${palette.font}`;
  textAlign = "start";
  textBaseline = "alphabetic";
  imageSmoothingEnabled = true;
  /** @type {number[]} */
  dashes = [];
  matrix = new DOMMatrix();
  /** @type {object[]} */
  #saved = [];
  #path = "";

  /** @param {Element} group What is drawn goes into it. */
  constructor(group) {
    this.group = group;
  }

  save() {
    this.#saved.push({ ...this });
  }

  restore() {
    Object.assign(this, this.#saved.pop());
  }

  /** @param {number} x @param {number} y */
  translate(x, y) {
    this.matrix = this.matrix.translate(x, y);
  }

  /** @param {number} x @param {number} y */
  scale(x, y) {
    this.matrix = this.matrix.scale(x, y);
  }

  /** @param {number[]} dashes */
  setLineDash(dashes) {
    this.dashes = dashes;
  }

  beginPath() {
    this.#path = "";
  }

  /** @param {number} x @param {number} y */
  moveTo(x, y) {
    if (Number.isFinite(x + y)) this.#path += `M${this.#place(x, y)}`;
  }

  /** @param {number} x @param {number} y */
  lineTo(x, y) {
    if (Number.isFinite(x + y)) this.#path += `${this.#path ? "L" : "M"}${this.#place(x, y)}`;
  }

  /** @param {number} x @param {number} y @param {number} radius */
  arc(x, y, radius) {
    const half = (/** @type {number} */ side) => `A${radius},${radius} 0 1 0 ${this.#place(x + side * radius, y)}`;
    this.#path += `M${this.#place(x + radius, y)}${half(-1)}${half(1)}Z`;
  }

  /** @param {number[]} box */
  rect(...box) {
    this.#path += this.#around(box);
  }

  clip() {
    this.group = clipped(this.group, svg("path", { d: this.#path }));
  }

  fill() {
    this.#shape(this.#path, this.#filled());
  }

  stroke() {
    this.#shape(this.#path, this.#stroked());
  }

  /** @param {number[]} box */
  fillRect(...box) {
    this.#shape(this.#around(box), this.#filled());
  }

  /** @param {number[]} box */
  strokeRect(...box) {
    this.#shape(this.#around(box), this.#stroked());
  }

  /** @param {string} text */
  measureText(text) {
    return measure(text, this.font);
  }

  /** @param {string} text @param {number} x @param {number} y @param {number} [widest] */
  fillText(text, x, y, widest) {
    const isSqueezed = widest && this.measureText(text).width > widest;
    const squeezed = isSqueezed && { textLength: widest, lengthAdjust: "spacingAndGlyphs" };
    this.#text(text, x, y, { ...this.#filled(), ...squeezed });
  }

  /** @param {string} text @param {number} x @param {number} y */
  strokeText(text, x, y) {
    this.#text(text, x, y, this.#stroked());
  }

  /** @param {HTMLCanvasElement} source @param {number[]} numbers */
  drawImage(source, ...numbers) {
    const part = numbers.length === 8 ? numbers.splice(0, 4) : [0, 0, source.width, source.height];
    const [x, y, width = part[2], height = part[3]] = numbers;
    const { a, d, e, f } = this.matrix.translate(x, y).scale(width / part[2], height / part[3]);
    if (!Number.isFinite(a + d + e + f)) return;
    const image = svg("image", {
      width: part[2],
      height: part[3],
      preserveAspectRatio: "none",
      transform: `matrix(${[a, 0, 0, d, e, f].map((value) => Number(value.toPrecision(6)))})`,
      opacity: this.globalAlpha < 1 ? this.globalAlpha : null,
    });
    const address = imageAddress(source, part, 2 * Math.max(Math.abs(a), Math.abs(d)), this.imageSmoothingEnabled);
    image.setAttributeNS("http://www.w3.org/1999/xlink", "xlink:href", address);
    this.group.append(image);
  }

  /** @param {number} x @param {number} y */
  #place(x, y) {
    const { a, d, e, f } = this.matrix;
    return [a * x + e, d * y + f].map((value) => rounded(clamp(value, -FAR, FAR)));
  }

  /** @param {number[]} box */
  #around([x, y, width, height]) {
    const [[left, top], [right, bottom]] = [this.#place(x, y), this.#place(x + width, y + height)];
    return `M${left},${top}H${right}V${bottom}H${left}Z`;
  }

  #filled() {
    return painted("fill", this.fillStyle, this.globalAlpha);
  }

  #stroked() {
    return {
      ...painted("stroke", this.strokeStyle, this.globalAlpha),
      "stroke-width": this.lineWidth,
      "stroke-linejoin": this.lineJoin,
      "stroke-dasharray": this.dashes.join(" ") || null,
    };
  }

  /** @param {string} d @param {Json} look */
  #shape(d, look) {
    if (d && this.globalAlpha) this.group.append(svg("path", { d, ...look }));
  }

  /** @param {string} text @param {number} atX @param {number} atY @param {Json} look */
  #text(text, atX, atY, look) {
    const size = Number.parseFloat(this.font);
    // Slide programs know only the alphabetic baseline.
    const [x, y] = this.#place(atX, atY + (this.textBaseline === "middle" ? 0.3 * size : 0));
    this.group.append(svg("text", { x, y, "font-size": size, "text-anchor": ANCHORS[this.textAlign], ...look }, text));
  }
}
