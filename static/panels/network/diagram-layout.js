// Where the diagram puts each layer, unit and connection, and what lies under a point.

import { clamp, indexes } from "../../base/numbers.js";

export const NARROW = 16; // units, up to which a layer is drawn unit by unit
export const HEADER = 56;
const LEAST_COLUMN = 72;

/**
 * @typedef {{x: number, count: number, ys: number[]}} Column Column 0 holds the inputs. A wide one has no `ys`.
 * @typedef {{layer: number, unit: number, input: number | null}} Place An input of null means the unit itself.
 */

export class DiagramLayout {
  /** @param {About} about @param {number} width @param {number} height */
  constructor(about, width, height) {
    const counts = [about.layers[0].inputs, ...about.layers.map((layer) => layer.units)];
    const tallest = Math.max(...counts.filter((count) => count <= NARROW), 1);
    this.about = about;
    this.width = Math.max(width, LEAST_COLUMN * counts.length);
    this.top = about.layers.length > 1 ? HEADER + 4 : 30;
    this.height = height - this.top - 4;
    const gap = Math.min(64, this.height / tallest);
    this.side = clamp(Math.min(gap - 4, this.width / counts.length - 36), 6, 48);
    const [first, last] = [
      this.side / 2 + 44,
      this.width - this.side / 2 - (about.data.classes && counts[counts.length - 1] > 1 ? 60 : 16),
    ];
    /** @type {Column[]} */
    this.columns = counts.map((count, k) => ({
      x: first + ((last - first) * k) / (counts.length - 1),
      count,
      ys: indexes(count <= NARROW ? count : 0).map(
        (unit) => this.top + this.height / 2 + (unit - (count - 1) / 2) * gap,
      ),
    }));
  }

  /** The box of a wide layer's matrix, or null if its connections are drawn as edges. @param {number} layer */
  matrix(layer) {
    const [from, to] = [this.columns[layer], this.columns[layer + 1]];
    if (from.ys.length === this.about.layers[layer].inputs && to.ys.length) return null;
    const left = from.x + (from.ys.length ? this.side / 2 : 6) + 8;
    const width = to.x - (to.ys.length ? this.side / 2 : 6) - 8 - left;
    // Over pixels, each unit's incoming weights are an image themselves.
    const isImages =
      layer === 0 &&
      this.about.layers[0].positions === 1 &&
      this.about.image &&
      from.count === this.about.image[0] * this.about.image[1];
    const shown = Math.min(to.count, 64);
    const across = isImages ? Math.ceil(Math.sqrt((shown * width) / this.height)) : 0;
    const tile = across && Math.min(width / across, this.height / Math.ceil(shown / across));
    const height = across ? tile * Math.ceil(shown / across) : this.height;
    return {
      left,
      top: this.top + (this.height - height) / 2,
      width: across ? tile * across : width,
      height,
      across,
      tile,
      shown,
    };
  }

  /** @param {number} x @param {number} y @returns {Place | null} */
  at(x, y) {
    for (const layer of indexes(this.columns.length - 1)) {
      const [from, to] = [this.columns[layer], this.columns[layer + 1]];
      const unit = to.ys.findIndex((middle) => Math.max(Math.abs(x - to.x), Math.abs(y - middle)) <= this.side / 2);
      if (unit >= 0) return { layer, unit, input: null };
      if (x > from.x && x < to.x - (to.ys.length ? this.side / 2 : 0))
        return this.matrix(layer) ? this.#inMatrix(layer, x, y) : this.#onEdge(layer, x, y);
    }
    return null;
  }

  /** @param {number} layer @param {number} x @param {number} y */
  #inMatrix(layer, x, y) {
    const [box, { inputs, units }] = [this.matrix(layer), this.about.layers[layer]];
    if (!box) return null;
    const [u, v] = [(x - box.left) / box.width, (y - box.top) / box.height];
    if (u < 0 || u >= 1 || v < 0 || v >= 1) return null;
    // A matrix shows at most 64 evenly chosen rows and columns.
    const picked = (/** @type {number} */ k, /** @type {number} */ count) =>
      count <= 64 ? k : Math.round((k * (count - 1)) / 63);
    if (!box.across || !this.about.image) {
      return {
        layer,
        unit: picked(Math.floor(v * box.shown), units),
        input: picked(Math.floor(u * Math.min(inputs, 64)), inputs),
      };
    }
    const [column, row, [rows, columns]] = [(x - box.left) / box.tile, (y - box.top) / box.tile, this.about.image];
    const unit = Math.floor(row) * box.across + Math.floor(column);
    return unit < box.shown
      ? {
          layer,
          unit: picked(unit, units),
          input: Math.floor((row % 1) * rows) * columns + Math.floor((column % 1) * columns),
        }
      : null;
  }

  /** @param {number} layer @param {number} x @param {number} y */
  #onEdge(layer, x, y) {
    const [from, to] = [this.columns[layer], this.columns[layer + 1]];
    const run = to.x - from.x - this.side;
    const share = (x - from.x - this.side / 2) / run;
    const edges = to.ys.flatMap((end, unit) =>
      from.ys.map((start, input) => ({
        layer,
        unit,
        input,
        distance: (Math.abs(start + share * (end - start) - y) * run) / Math.hypot(run, end - start),
      })),
    );
    return (
      edges.filter(({ distance }) => share >= 0 && distance < 6).sort((a, b) => a.distance - b.distance)[0] ?? null
    );
  }
}
