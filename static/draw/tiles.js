// Numbers as coloured cells: a matrix, or small grids of units side by side. Each is a scene for a Chart.
// A cell is one unit wide. Its x is its column and its y is minus its row, so that the first row is on top.

import { clamp, indexes } from "../base/numbers.js";
import { raster } from "./canvas.js";
import { line } from "./marks.js";
import { channels, mix, palette } from "./palette.js";

/**
 * @typedef {object} Look
 * @property {string} name What a cell's value is called on hover.
 * @property {string} x The title of the axis along the columns.
 * @property {string} y
 * @property {string[]} [columns] Their names. By default they count from 1.
 * @property {string[]} [rows]
 * @property {number} [limit] The value with the strongest colour. By default the largest in size.
 * @property {boolean} [ink] For values from 0 up: from the page's colour to its ink, in place of the signed scale.
 * @property {(tile: number, value: number) => number[] | null} [color] Red, green and blue for cells that are on
 *   another scale, and null for the rest.
 * @property {boolean} [stretch] Fill the plot, with cells that need not be square.
 */

/** Where tiles of `shape` (rows, columns) lie, `across` of them to a row. */
export class Tiling {
  /** @param {number} count @param {number[]} shape @param {number} [across] */
  constructor(count, [rows, columns], across = count, gap = 1) {
    this.count = count;
    this.rows = rows;
    this.columns = columns;
    this.gap = gap;
    this.across = Math.max(1, Math.min(across, count));
    this.down = Math.max(1, Math.ceil(count / this.across));
    this.width = this.across * (columns + gap) - gap;
    this.height = this.down * (rows + gap) - gap;
  }

  /** The x and y of a unit's centre. @param {number} tile @param {number} unit */
  place(tile, unit) {
    const { across, rows, columns, gap } = this;
    return [
      (tile % across) * (columns + gap) + (unit % columns),
      -(Math.floor(tile / across) * (rows + gap) + Math.floor(unit / columns)),
    ];
  }

  /** The tile and unit at a place, or null in a gap. @param {number} x @param {number} y */
  at(x, y) {
    const { across, rows, columns, gap } = this;
    const [left, top] = [Math.round(x), Math.round(-y)];
    const [column, row] = [left % (columns + gap), top % (rows + gap)];
    const tile = Math.floor(top / (rows + gap)) * across + Math.floor(left / (columns + gap));
    const isCell = left >= 0 && top >= 0 && left < this.width && column < columns && row < rows && tile < this.count;
    return isCell ? { tile, unit: row * columns + column } : null;
  }

  /** A box around one unit, or around the whole tile. @param {number} tile @param {number | null} unit @param {string} color @param {Partial<Mark>} [more] */
  outline(tile, unit, color, more) {
    const [[left, top], [right, bottom]] = [unit ?? 0, unit ?? this.rows * this.columns - 1].map((each) =>
      this.place(tile, each),
    );
    const [x, y] = [
      [left - 0.5, right + 0.5],
      [top + 0.5, bottom - 0.5],
    ];
    return line([x[0], x[1], x[1], x[0], x[0]], [y[0], y[0], y[1], y[1], y[0]], color, { size: 2, ...more });
  }
}

/** How many tiles to a row make them largest in a plot of this width ÷ height. @param {number} count @param {number[]} shape */
export function bestAcross(count, [rows, columns], aspect = 1.4) {
  const extentOf = (/** @type {number} */ across) =>
    Math.max((across * (columns + 1)) / aspect, Math.ceil(count / across) * (rows + 1));
  return indexes(count).reduce((best, k) => (extentOf(k + 1) < extentOf(best) ? k + 1 : best), 1);
}

/** @param {number[][]} tiles @param {Look} look @returns {(value: number) => number[]} */
function colouring(tiles, look) {
  const largest = () => tiles.reduce((most, tile) => tile.reduce((m, value) => Math.max(m, Math.abs(value)), most), 0);
  const limit = look.limit ?? (largest() || 1);
  if (!look.ink) return (value) => palette.diverging[Math.round(127.5 + 127.5 * clamp(value / limit || 0, -1, 1))];
  const ink = channels(palette.ink);
  const shades = indexes(33).map((level) => mix(palette.neutral, ink, level / 32));
  return (value) => shades[Math.round(32 * clamp(value / limit || 0, 0, 1))];
}

/** All the names if they were given and are few, else some at round places. @param {number} count @param {string[] | undefined} names @param {(index: number) => number} place @returns {[number, string][]} */
function ticks(count, names, place) {
  const every = [1, 2, 5, 10, 20, 50, 100, 200, 500].find((each) => count / each <= (names ? 16 : 6)) ?? 1000;
  return indexes(count).flatMap((k) => ((k + 1) % every ? [] : [[place(k), names?.[k] ?? String(k + 1)]]));
}

/**
 * Small grids of units. The axes count the tiles. Make it once for each set of values (see `remembered`).
 * @param {number[][]} tiles Each flat, row by row. @param {Tiling} tiling
 * @param {Look & {note?(tile: number, unit: number): string}} look @param {Scene["marks"]} [marks]
 * @returns {Scene}
 */
export function tilesScene(tiles, tiling, look, marks = () => []) {
  const { width, height, rows, columns, gap } = tiling;
  const colorOf = colouring(tiles, look);
  // A border of one empty cell keeps the image at least two pixels wide.
  const [x, y] = [indexes(width + 2).map((k) => k - 1), indexes(height + 2).map((k) => k - height)];
  const source = raster(x.length, y.length, (column, row) => {
    const cell = tiling.at(x[column], y[row]);
    if (!cell) return null;
    const value = tiles[cell.tile][cell.unit];
    return look.color?.(cell.tile, value) ?? colorOf(value);
  });
  const note = look.note ?? ((tile, unit) => `tile ${tile + 1}, unit ${unit + 1}`);
  const field = () => {
    const cells = y.map((up) => x.map((across) => tiling.at(across, up)));
    const z = cells.map((row) => row.map((cell) => cell && tiles[cell.tile][cell.unit]));
    const notes = cells.map((row) => row.map((cell) => (cell ? note(cell.tile, cell.unit) : "")));
    return { x, y, z, notes, name: look.name };
  };
  const margin = look.stretch ? 0.5 : 0.7;
  return {
    x: {
      title: look.x,
      range: [-margin, width - 1 + margin],
      ticks: ticks(tiling.across, look.columns, (k) => k * (columns + gap) + (columns - 1) / 2),
    },
    y: {
      title: look.y,
      range: [1 - height - margin, margin],
      ticks: ticks(tiling.down, look.rows, (k) => -(k * (rows + gap) + (rows - 1) / 2)),
    },
    square: !look.stretch,
    snug: true,
    subject: `${width}×${height}`,
    image: { source, x: [-1, width], y: [-height, 1], field, crisp: true },
    marks,
  };
}

/** A matrix, [row][column]. The axes count its cells. @param {number[][]} matrix @param {Look} look @param {Scene["marks"]} [marks] */
export function matrixScene(matrix, look, marks) {
  const across = matrix[0].length;
  const note = (/** @type {number} */ cell) => {
    const [row, column] = [Math.floor(cell / across), cell % across];
    return `${look.y} ${look.rows?.[row] ?? row + 1}, ${look.x} ${look.columns?.[column] ?? column + 1}`;
  };
  const cells = matrix.flat().map((value) => [value]);
  return tilesScene(cells, new Tiling(cells.length, [1, 1], across, 0), { ...look, note }, marks);
}
