// A canvas that is as sharp as the screen, and is drawn on in CSS pixels.

import { h } from "../base/dom.js";
import { palette } from "./palette.js";

/** How much a CSS transform enlarges the panels. Sizes are given without it, so type and lines grow alike. */
export let magnification = 1;

/** @param {number} factor */
export function magnify(factor) {
  magnification = factor;
  document.body.style.setProperty("--magnification", String(factor));
}

/** The screen's pixels to one of the page's. */
export const density = () => devicePixelRatio * magnification;

/** How to paint again what a canvas shows, for exports. @type {WeakMap<Element, (context: CanvasRenderingContext2D) => void>} */
export const paintings = new WeakMap();

export class Canvas {
  canvas = h("canvas", { "aria-hidden": "true" });
  context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
  #density = 0;

  /** @param {number} width @param {number} height */
  cleared(width, height) {
    const { canvas, context } = this;
    const [across, down] = [width, height].map((size) => Math.round(size * density()));
    if (canvas.width !== across || canvas.height !== down || this.#density !== density()) {
      this.#density = density();
      Object.assign(canvas, { width: across, height: down });
      Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
      context.font = `12px ${palette.font}`; // Only here, because setting it makes the browser recompute styles.
    }
    context.setTransform(this.#density, 0, 0, this.#density, 0, 0);
    context.clearRect(0, 0, width, height);
    return context;
  }

  /**
   * Replace the picture with one that can be exported as vectors.
   * @param {number} width @param {number} height
   * @param {(context: CanvasRenderingContext2D) => void} paint It may use what stage/vector-context.js has.
   */
  draw(width, height, paint) {
    paintings.set(this.canvas, paint);
    paint(this.cleared(width, height));
  }
}

/**
 * Fill a canvas pixel by pixel.
 * @param {number} width @param {number} height
 * @param {(column: number, row: number) => number[] | null} colorAt Red, green and blue, or null for a gap.
 */
export function raster(width, height, colorAt, canvas = h("canvas")) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const image = new ImageData(width, height);
  for (let row = 0, at = 0; row < height; row++) {
    for (let column = 0; column < width; column++, at += 4) {
      const color = colorAt(column, row);
      if (!color) continue;
      image.data[at] = color[0];
      image.data[at + 1] = color[1];
      image.data[at + 2] = color[2];
      image.data[at + 3] = 255;
    }
  }
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}

/** @param {string} base64 */
export function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let k = 0; k < text.length; k++) bytes[k] = text.charCodeAt(k);
  return bytes;
}

/** @param {HTMLElement} element @param {(width: number, height: number) => void} resized */
export function watchSize(element, resized) {
  const observer = new ResizeObserver(([{ contentRect }]) =>
    resized(Math.floor(contentRect.width), Math.floor(contentRect.height)),
  );
  observer.observe(element);
  return observer;
}
