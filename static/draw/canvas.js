// A canvas that is as sharp as the screen, and is drawn on in CSS pixels.

import { h } from "../base/dom.js";
import { palette } from "./palette.js";

export class Canvas {
  canvas = h("canvas", { "aria-hidden": "true" });
  context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));

  /** @param {number} width @param {number} height */
  cleared(width, height) {
    const { canvas, context } = this;
    const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio));
    if (canvas.width !== across || canvas.height !== down) {
      Object.assign(canvas, { width: across, height: down });
      Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
      context.font = `12px ${palette.font}`; // Only here, because setting it makes the browser recompute styles.
    }
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, width, height);
    return context;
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
