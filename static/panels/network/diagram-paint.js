// Drawing the network: edges or matrices for the weights, and a small picture in each unit.

import { h } from "../../base/dom.js";
import { bytesOf, raster } from "../../draw/canvas.js";
import { palette, signedColor } from "../../draw/palette.js";
import { convolutions } from "./focus.js";

/** @typedef {import("./diagram-layout.js").DiagramLayout} Layout */

const SHADES = 6; // of each sign; edges of one shade are drawn in one stroke

/** Canvases are reused from frame to frame. @type {HTMLCanvasElement[]} */
const scratch = [];

/** @param {number} slot @param {Picture} picture @param {number} width */
function imageOf(slot, { levels }, width) {
  const bytes = bytesOf(levels);
  scratch[slot] ??= h("canvas");
  return raster(
    width,
    bytes.length / width,
    (column, row) => palette.diverging[bytes[row * width + column]],
    scratch[slot],
  );
}

/** @param {CanvasRenderingContext2D} context @param {Layout} layout @param {number} layer @param {number[][]} matrix @param {number} scale @param {number[][]} dropped */
function paintEdges(context, { columns, side }, layer, matrix, scale, dropped) {
  const [from, to] = [columns[layer], columns[layer + 1]];
  /** The heights at which each edge starts and ends. @type {Map<number, number[][]>} */
  const shades = new Map();
  matrix.forEach((row, unit) => {
    row.forEach((value, input) => {
      if (dropped[layer]?.includes(unit) || dropped[layer - 1]?.includes(input)) return;
      const shade = Math.sign(value) * Math.ceil(SHADES * Math.tanh(Math.abs(value) / scale));
      if (!shades.has(shade)) shades.set(shade, []);
      shades.get(shade)?.push([from.ys[input], to.ys[unit]]);
    });
  });
  const thickest = matrix.length * matrix[0].length > 40 ? 1 : 4;
  for (const [shade, edges] of [...shades].sort(([a], [b]) => Math.abs(a) - Math.abs(b))) {
    if (!shade) continue; // A weight of exactly zero is no connection.
    context.strokeStyle = signedColor(Math.sign(shade) * (0.12 + (0.88 * Math.abs(shade)) / SHADES));
    context.lineWidth = Math.max(1, (thickest * Math.abs(shade)) / SHADES);
    context.beginPath();
    for (const [start, end] of edges) {
      context.moveTo(from.x + side / 2, start);
      context.lineTo(to.x - side / 2, end);
    }
    context.stroke();
  }
}

/** @param {CanvasRenderingContext2D} context @param {Layout} layout @param {number} layer @param {Picture} picture */
function paintMatrix(context, layout, layer, picture) {
  const [box, shape] = [layout.matrix(layer), layout.about.image];
  if (!box) return;
  context.imageSmoothingEnabled = false;
  if (box.across && shape) {
    const image = imageOf(2 * layer + 1, picture, shape[1]);
    for (let unit = 0; unit < box.shown; unit++) {
      const [left, top] = [
        box.left + (unit % box.across) * box.tile,
        box.top + Math.floor(unit / box.across) * box.tile,
      ];
      context.drawImage(image, 0, unit * shape[0], shape[1], shape[0], left + 1, top + 1, box.tile - 2, box.tile - 2);
    }
  } else context.drawImage(imageOf(2 * layer + 1, picture, picture.shape[1]), box.left, box.top, box.width, box.height);
  context.imageSmoothingEnabled = true;
}

/** @param {CanvasRenderingContext2D} context @param {Layout} layout @param {number} index @param {Picture | null} picture @param {number[]} biases */
function paintUnits(context, { columns, side, top, height }, index, picture, biases) {
  const { x, ys } = columns[index];
  Object.assign(context, { strokeStyle: palette.muted, lineWidth: 1, fillStyle: palette.rule });
  if (!picture) return context.fillRect(x - 5, top, 10, height);
  const [, rows, width] = picture.shape;
  const image = imageOf(2 * index, picture, width);
  ys.forEach((y, unit) => {
    const [left, upper, size] = [Math.round(x - side / 2), Math.round(y - side / 2), Math.round(side)];
    context.save();
    context.translate(left, upper + size);
    context.scale(1, -1); // A picture's first row is its lowest.
    // Half a pixel inwards, or smoothing would bleed the next unit's picture in.
    context.drawImage(image, 0, unit * rows + 0.49, width, rows - 0.98, 0, 0, size, size);
    context.restore();
    context.strokeRect(left - 0.5, upper - 0.5, size + 1, size + 1);
    if (biases[unit] === undefined || side < 16) return;
    context.fillStyle = signedColor(Math.tanh(biases[unit]));
    context.fillRect(left - 4, upper + size - 4, 7, 7);
    context.strokeRect(left - 4.5, upper + size - 4.5, 8, 8);
  });
}

/** Crosses over the units that dropout has switched off, or gaps in a wide layer's bar. @param {CanvasRenderingContext2D} context @param {Layout} layout @param {number} index @param {number[]} units */
function paintDropped(context, { columns, side, top, height }, index, units) {
  const { x, ys, count } = columns[index];
  Object.assign(context, {
    strokeStyle: palette.ink,
    lineWidth: 1.5,
    fillStyle: ys.length ? palette.card : palette.ink,
  });
  context.beginPath();
  for (const unit of units) {
    if (!ys.length) context.fillRect(x - 5, top + (height * unit) / count, 10, height / count);
    else {
      context.fillRect(x - side / 2, ys[unit] - side / 2, side, side);
      for (const slope of [-1, 1]) {
        context.moveTo(x - side / 4, ys[unit] - (slope * side) / 4);
        context.lineTo(x + side / 4, ys[unit] + (slope * side) / 4);
      }
    }
  }
  context.stroke();
}

/** @param {CanvasRenderingContext2D} context @param {Layout} layout */
function paintNames(context, { about, columns, side }) {
  const [inputs, outputs] = [columns[0], columns[columns.length - 1]];
  Object.assign(context, {
    fillStyle: palette.ink,
    textBaseline: "middle",
    textAlign: "right",
  });
  inputs.ys.forEach((y, k) => {
    const words = convolutions(about) ? [String(k + 1)] : about.data.features[k].split(" ").slice(0, side > 24 ? 2 : 1);
    for (const [n, word] of words.entries())
      context.fillText(word, inputs.x - side / 2 - 4, y + 13 * (n - (words.length - 1) / 2), 40);
  });
  context.textAlign = "left";
  if (outputs.count > 1)
    for (const [k, y] of outputs.ys.entries())
      context.fillText(String(about.data.classes?.[k] ?? ""), outputs.x + side / 2 + 4, y, 54);
}

/**
 * @param {CanvasRenderingContext2D} context @param {Layout} layout @param {Json} diagram
 * @param {"weights" | "gradients"} edges @param {import("./diagram-layout.js").Place[]} marked
 */
export function paintDiagram(context, layout, diagram, edges, marked) {
  /** @type {Json[]} */
  const shown = diagram.layers.map((/** @type {Json} */ layer) => layer[edges] ?? layer.weights);
  // Gradients share one scale, so that it shows where they vanish.
  const scale =
    edges === "weights" ? 1.5 : Math.max(...shown.flatMap(({ matrix }) => matrix?.flat().map(Math.abs) ?? [])) / 2;
  shown.forEach(({ matrix, picture }, layer) => {
    if (matrix) paintEdges(context, layout, layer, matrix, scale, diagram.dropped);
    else paintMatrix(context, layout, layer, picture);
  });
  paintUnits(context, layout, 0, diagram.inputs, []);
  for (const [layer, { units, weights }] of diagram.layers.entries())
    paintUnits(context, layout, layer + 1, units, weights.biases);
  for (const [layer, units] of diagram.dropped.entries()) paintDropped(context, layout, layer + 1, units);
  paintNames(context, layout);

  Object.assign(context, { strokeStyle: palette.ink, lineWidth: 2 });
  for (const { layer, unit, input } of marked) {
    const [from, to, { side }] = [layout.columns[layer], layout.columns[layer + 1], layout];
    context.beginPath();
    if (input === null) context.rect(to.x - side / 2 - 2, to.ys[unit] - side / 2 - 2, side + 4, side + 4);
    else {
      context.moveTo(from.x + side / 2, from.ys[input]);
      context.lineTo(to.x - side / 2, to.ys[unit]);
    }
    context.stroke();
  }
}
