// Half-planes, cut to the part of a plot that is on show. [a, b, c] stands for a·x + b·y + c ≥ 0.

import { area } from "../../draw/marks.js";

/** @param {number[][]} corners @param {number[]} half */
const clipped = (corners, [a, b, c]) =>
  corners.flatMap((from, k) => {
    const to = corners[(k + 1) % corners.length];
    const [here, there] = [from, to].map(([x, y]) => a * x + b * y + c);
    const crossing = from.map((value, axis) => value + ((to[axis] - value) * here) / (here - there));
    return [...(here >= 0 ? [from] : []), ...(here < 0 !== there < 0 ? [crossing] : [])];
  });

/** What all these halves have in common. @param {number[][]} halves @param {Span} x @param {Span} y @param {string} color @param {number} alpha */
export function region(halves, x, y, color, alpha) {
  const box = [0, 1, 2, 3].map((k) => [x[Number(k === 1 || k === 2)], y[k >> 1]]);
  const corners = halves.reduce(clipped, box);
  const [across, up] = [0, 1].map((axis) => corners.map((corner) => corner[axis]));
  return area(across, up, color, { alpha });
}

/** The share of the plot that a region covers. @param {Mark} region @param {Span} x @param {Span} y */
export function coverage({ x: across, y: up }, x, y) {
  const twice = across.reduce((sum, u, k) => sum + u * (up[(k + 1) % up.length] - (up.at(k - 1) ?? 0)), 0);
  return Math.abs(twice) / 2 / (x[1] - x[0]) / (y[1] - y[0]);
}

/** The x and y of points along a half's edge, right across the plot. @param {number[]} half @param {Span} x @param {Span} y @returns {[number[], number[]]} */
export function edge([a, b, c], x, y, points = 2) {
  const length = Math.hypot(a, b);
  if (!length) return [[], []];
  const [midX, midY, reach] = [(x[0] + x[1]) / 2, (y[0] + y[1]) / 2, Math.hypot(x[1] - x[0], y[1] - y[0]) / 2];
  const off = (a * midX + b * midY + c) / length;
  const along = Array.from({ length: points }, (_, k) => reach * ((2 * k) / (points - 1) - 1));
  return [along.map((t) => midX - (a * off + b * t) / length), along.map((t) => midY - (b * off - a * t) / length)];
}
