// Panels describe what they show as marks. Here marks become pixels, for speed, and Plotly traces, for hover.

import { clamp } from "../base/numbers.js";
import { palette } from "./palette.js";

/** @typedef {{left: number, top: number, width: number, height: number, x(value: number): number, y(value: number): number}} Frame */
/** @typedef {{left: number, right: number, baseline: number}} Written Where a label stands, in pixels. */

/** @type {(x: number[], y: number[], color: string, more?: Partial<Mark>) => Mark} */
export const line = (x, y, color, more) => ({ kind: "line", x, y, color, size: 2.5, ...more });

/** @type {(x: number[], y: number[], color: string, more?: Partial<Mark>) => Mark} */
export const dots = (x, y, color, more) => ({ kind: "dots", x, y, color, size: 7, ...more });

/** A filled polygon. @type {(x: number[], y: number[], color: string, more?: Partial<Mark>) => Mark} */
export const area = (x, y, color, more) => ({ kind: "area", x, y, color, alpha: 0.2, ...more });

/** Where a run is now. @type {(x: number, y: number, color: string, text?: string) => Mark} */
export const head = (x, y, color, text) => dots([x], [y], color, { size: 12, rim: palette.card, text });

/** @type {(x: number[], y: number[], color: string) => Mark} */
export const arrow = (x, y, color) => ({ kind: "arrow", x, y, color, size: 2 });

/** @type {(x: number, y: number, text: string, color?: string) => Mark} */
export const label = (x, y, text, color = palette.ink) => ({ kind: "label", x: [x], y: [y], text, color });

/**
 * Adds the part of a segment that lies near the frame. A diverged run's are millions of pixels long.
 * @param {CanvasRenderingContext2D} context @param {Frame} frame
 * @param {number} x @param {number} y @param {number} dx @param {number} dy
 */
function clippedSegment(context, { left, top, width, height }, x, y, dx, dy) {
  let [enter, leave] = [0, 1];
  for (const [start, change, low, size] of [
    [x, dx, left, width],
    [y, dy, top, height],
  ]) {
    const [a, b] = [(low - 9 - start) / change, (low + size + 9 - start) / change];
    [enter, leave] = [Math.max(enter, Math.min(a, b)), Math.min(leave, Math.max(a, b))];
  }
  if (!(enter < leave)) return;
  context.moveTo(x + enter * dx, y + enter * dy);
  context.lineTo(x + leave * dx, y + leave * dy);
}

/** @param {Frame} frame @param {number} x @param {number} y */
const isInside = ({ left, top, width, height }, x, y) =>
  x >= left - 9 && x <= left + width + 9 && y >= top - 9 && y <= top + height + 9;

/**
 * The last point that a straight stroke from this one can stand in for. Every stroke costs, and a smooth path of a
 * thousand points needs a few dozen.
 * @param {number[]} xs In pixels. @param {number[]} ys @param {number} from
 */
function endOfStraight(xs, ys, from) {
  const offset = (/** @type {number} */ k) => Math.abs(xs[k] - xs[from]) + Math.abs(ys[k] - ys[from]);
  let end = from + 1;
  while (offset(end) < 1 && offset(end + 1) < 2) end++;
  const length = Math.hypot(xs[end] - xs[from], ys[end] - ys[from]);
  const [u, v] = [(xs[end] - xs[from]) / length, (ys[end] - ys[from]) / length];
  for (let reach = length; ; end++) {
    const [dx, dy] = [xs[end + 1] - xs[from], ys[end + 1] - ys[from]];
    const along = dx * u + dy * v;
    if (!(along >= reach && Math.abs(dx * v - dy * u) < 0.4)) return end;
    reach = along;
  }
}

const LINE = 13; // pixels between the baselines of labels

/**
 * The nearest baseline at which a label covers none of those before it.
 * @param {Frame} frame @param {Written[]} written @param {Written} wanted
 */
function freeBaseline({ top, height }, written, { left, right, baseline }) {
  const inTheWay = written.filter((other) => other.left < right + 4 && left < other.right + 4);
  const isFree = (/** @type {number} */ y) =>
    y >= top + 12 && y <= top + height - 4 && inTheWay.every((other) => Math.abs(other.baseline - y) > LINE - 0.5);
  const places = [baseline, ...inTheWay.flatMap((other) => [other.baseline - LINE, other.baseline + LINE])];
  const near = places.filter((y) => Math.abs(y - baseline) <= 3 * LINE);
  return near.sort((a, b) => Math.abs(a - baseline) - Math.abs(b - baseline)).find(isFree) ?? baseline;
}

/** @type {Record<Mark["kind"], (context: CanvasRenderingContext2D, frame: Frame, mark: Mark, written: Written[]) => void>} */
const PAINTERS = {
  line(context, frame, mark) {
    const [xs, ys] = [mark.x.map((u) => frame.x(u ?? Number.NaN)), mark.y.map((v) => frame.y(v ?? Number.NaN))];
    for (let k = 0, wasInside = false, last = 0; k < xs.length; last = k, k = endOfStraight(xs, ys, k)) {
      const inside = isInside(frame, xs[k], ys[k]);
      if (inside && wasInside) context.lineTo(xs[k], ys[k]);
      else {
        clippedSegment(context, frame, xs[last], ys[last], xs[k] - xs[last], ys[k] - ys[last]);
        if (inside) context.moveTo(xs[k], ys[k]);
      }
      wasInside = inside;
    }
    context.stroke();
  },
  area(context, frame, { x, y }) {
    for (let k = 0; k < x.length; k++) context.lineTo(frame.x(x[k]), frame.y(y[k]));
    context.fill();
  },
  dots(context, frame, mark) {
    const { size = 1 } = mark;
    context.lineWidth = size > 9 ? 2 : 1;
    context.strokeStyle = mark.rim ?? mark.color;
    for (let k = 0; k < mark.x.length; k++) {
      const [x, y] = [frame.x(mark.x[k]), frame.y(mark.y[k])];
      if (!isInside(frame, x, y)) continue;
      context.beginPath();
      context.arc(x, y, size / 2, 0, 2 * Math.PI);
      context.fill();
      if (mark.rim) context.stroke();
    }
  },
  arrow(context, frame, mark, written) {
    PAINTERS.line(context, frame, mark, written);
    const [x, y] = [frame.x(mark.x[1]), frame.y(mark.y[1])];
    const angle = Math.atan2(y - frame.y(mark.y[0]), x - frame.x(mark.x[0]));
    context.beginPath();
    context.moveTo(x + 3 * Math.cos(angle), y + 3 * Math.sin(angle));
    for (const side of [-0.5, 0.5]) context.lineTo(x - 9 * Math.cos(angle + side), y - 9 * Math.sin(angle + side));
    context.fill();
  },
  label(context, frame, { x: [atX], y: [atY], text = "", centred }, written) {
    const [x, y] = [frame.x(atX), frame.y(atY)];
    if (!isInside(frame, x, y)) return;
    const { width } = context.measureText(text);
    if (centred) return context.fillText(text, x - width / 2, y + 4);
    const left = x + 12 + width > frame.left + frame.width ? Math.max(frame.left + 2, x - 12 - width) : x + 10;
    const wanted = { left, right: left + width, baseline: clamp(y - 6, frame.top + 12, frame.top + frame.height - 4) };
    const baseline = freeBaseline(frame, written, wanted);
    written.push({ ...wanted, baseline });
    Object.assign(context, { strokeStyle: palette.card, lineWidth: 3 });
    context.strokeText(text, left, baseline);
    context.fillText(text, left, baseline);
  },
};

/** Run `paint` with everything outside the frame cut off. @param {CanvasRenderingContext2D} context @param {Frame} frame @param {() => void} paint */
export function within(context, frame, paint) {
  context.save();
  context.beginPath();
  context.rect(frame.left, frame.top, frame.width, frame.height);
  context.clip();
  paint();
  context.restore();
}

/**
 * @param {CanvasRenderingContext2D} context @param {Frame} frame @param {Mark[]} marks
 * @param {Written[]} [beneath] The labels of another layer, which these keep clear of.
 * @returns Where all labels now stand.
 */
export function paintMarks(context, frame, marks, beneath = []) {
  const written = [...beneath];
  for (const mark of marks) {
    context.fillStyle = context.strokeStyle = mark.color;
    context.globalAlpha = mark.alpha ?? 1;
    context.lineWidth = mark.size ?? 1;
    context.lineJoin = "bevel";
    context.setLineDash(mark.dash ? [5, 4] : []);
    context.beginPath();
    PAINTERS[mark.kind](context, frame, mark, written);
  }
  return written;
}

/**
 * An image whose pixels' centres lie on a grid over x and y. Its first row is the lowest.
 * @param {CanvasRenderingContext2D} context @param {Frame} frame @param {HTMLCanvasElement} source @param {Span} x @param {Span} y
 */
export function paintImage(context, frame, source, x, y, crisp = false) {
  context.save();
  context.imageSmoothingEnabled = !crisp;
  context.translate(frame.x(x[0]), frame.y(y[0]));
  context.scale(
    (frame.x(x[1]) - frame.x(x[0])) / (source.width - 1),
    (frame.y(y[1]) - frame.y(y[0])) / (source.height - 1),
  );
  context.drawImage(source, -0.5, -0.5);
  context.restore();
}

/** Plotly reads tags, entities and %{…} in text. Every text that goes to it passes through here. @param {string} text */
export const plain = (text) => text.replace(/[&<>%]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** @param {Mark} mark @param {Frame} frame @param {string} values The hover template's lines for x and y. */
export function traceOf(mark, frame, values) {
  const { kind, color, size, alpha, dash, text, notes } = mark;
  // Plotly writes broken SVG for points that lie astronomically far outside the plot.
  const isNear = mark.x.map((u, k) => Math.abs(frame.x(u)) + Math.abs(frame.y(mark.y[k])) < 1e6);
  const [x, y] = [mark.x, mark.y].map((all) => all.map((value, k) => (isNear[k] ? value : null)));
  if (kind === "label") return { mode: "text", x, y, text: plain(text ?? ""), textfont: { color }, hoverinfo: "skip" };
  const hover = text && {
    name: plain(text),
    text: notes?.().map(plain),
    hovertemplate: `<b>${plain(text)}</b>${notes ? "<br>%{text}" : ""}<br>${values}<extra></extra>`,
  };
  const look =
    kind === "dots"
      ? { mode: "markers", marker: { color, size } }
      : { mode: "lines", line: { color, width: size, dash: dash ? "dash" : "solid" } };
  return { type: "scatter", x, y, opacity: alpha, ...look, ...(hover || { hoverinfo: "skip" }) };
}

/** @param {Field} field @param {string} values @param {"contour" | "heatmap"} type */
export function traceOfField({ x, y, z, name, notes }, values, type) {
  const hovertemplate = `<b>${plain(name)} %{z:.4~g}</b><br>${notes ? "%{text}" : values}<extra></extra>`;
  return {
    type,
    x,
    y,
    z,
    ...(notes && { text: notes.map((row) => row.map(plain)), hoverongaps: false }),
    hovertemplate,
    showscale: false,
    ncontours: 8,
    colorscale: [
      [0, palette.low],
      [1, palette.high],
    ],
  };
}
