// A panel as it is on the screen, as SVG or PNG. Its boxes and text are copied from the layout, its axes from Plotly,
// and its canvases are painted again as vectors.

import { h } from "../base/dom.js";
import { paintings } from "../draw/canvas.js";
import { palette } from "../draw/palette.js";
import { textOf, valueIn } from "./lettering.js";
import { clipped, colorOf, painted, rounded, svg, svgFile } from "./svg.js";
import { VectorContext } from "./vector-context.js";

/** @typedef {import("./svg.js").Box} Box */
/** @typedef {(box: Box) => Box} Placing From the screen to the picture. */

const ONLY_FOR_THE_POINTER = `.icon, .unzoom, .tip, .weight-editor, .handle span, .unseen, [type=range],
  header :is(button, .segments), .picture-menu`;
const SIDES = ["top", "right", "bottom", "left"];

/** Its background and borders. @param {Box} box @param {CSSStyleDeclaration} style */
function boxOf({ x, y, width, height }, style) {
  const radius = Number.parseFloat(style.borderTopLeftRadius);
  const rx = Math.min(radius, width / 2, height / 2) || null;
  const borders = SIDES.map((side) => ({
    ...painted("stroke", style.getPropertyValue(`border-${side}-color`)),
    "stroke-width": Number.parseFloat(style.getPropertyValue(`border-${side}-width`)),
    "stroke-dasharray": style.getPropertyValue(`border-${side}-style`) === "solid" ? null : "3 2",
  }));
  const isSeen = (/** @type {Json} */ border) => border["stroke-width"] > 0 && border["stroke-opacity"] !== 0;
  const [top, right, bottom, left] = [y, x + width, y + height, x].map((edge, k) =>
    rounded(edge + (k % 3 ? -0.5 : 0.5) * borders[k]["stroke-width"]),
  );
  const { backgroundColor } = style;
  const ground = colorOf(backgroundColor).opacity
    ? [svg("rect", { x, y, width, height, rx, ...painted("fill", backgroundColor) })]
    : [];
  if (isSeen(borders[0]) && new Set(borders.map((border) => JSON.stringify(border))).size === 1)
    return [...ground, svg("rect", { x: left, y: top, width: right - left, height: bottom - top, rx, ...borders[0] })];
  const lines = [
    `${x},${top}h${width}`,
    `${right},${y}v${height}`,
    `${x},${bottom}h${width}`,
    `${left},${y}v${height}`,
  ];
  return [
    ...ground,
    ...borders.flatMap((look, k) => (isSeen(look) ? svg("path", { d: `M${lines[k]}`, ...look }) : [])),
  ];
}

/** The dot of colour before a name in a key. @param {Element} element @param {Placing} placed */
function swatchOf(element, placed) {
  const style = getComputedStyle(element, "::before");
  const [line] = element.getClientRects();
  if (!element.matches(".swatched") || !line || !element.textContent) return [];
  const [{ x, y, height }, size] = [placed(line), Number.parseFloat(style.width)];
  return boxOf({ x, y: y + (height - size) / 2, width: size, height: size }, style);
}

/** The grid and the lettering. The marks that Plotly holds are hidden, and only for hover. @param {SVGSVGElement} plot */
function axesOf(plot) {
  const parts = /** @type {NodeListOf<SVGGraphicsElement>} */ (plot.querySelectorAll(".xgrid, .ygrid, text"));
  return [...parts]
    .filter((part) => !part.closest(".hoverlayer, .hovertext, .scatterlayer, .contourlayer, .heatmaplayer"))
    .filter((part) => part.checkVisibility({ opacityProperty: true, visibilityProperty: true }))
    .map((part) => {
      const { a, b, c, d, e, f } = part.getCTM() ?? new DOMMatrix();
      const [style, transform] = [getComputedStyle(part), `matrix(${[a, b, c, d, e, f].map(rounded)})`];
      if (part.tagName !== "text") {
        const look = painted("stroke", style.stroke, Number(style.strokeOpacity));
        return svg("path", { d: part.getAttribute("d"), transform, ...look });
      }
      const look = { "font-size": Number.parseFloat(style.fontSize), "text-anchor": style.textAnchor };
      const place = { x: part.getAttribute("x"), y: part.getAttribute("y"), transform };
      const letters = [...part.childNodes].map((node) => node.cloneNode(true));
      return svg("text", { ...place, ...look, ...painted("fill", style.fill) }, ...letters);
    });
}

/** @param {HTMLCanvasElement | SVGSVGElement} layer @param {Box} box */
function layerOf(layer, { x, y, width, height }) {
  const group = svg("g", { transform: `translate(${rounded(x)} ${rounded(y)})` });
  const [context, paint] = [new VectorContext(group), paintings.get(layer)];
  if (layer instanceof SVGSVGElement) group.append(...axesOf(layer));
  else if (paint) paint(/** @type {any} */ (context));
  else context.drawImage(layer, 0, 0, width, height);
  return group;
}

/** In the order of painting. @param {Element} element */
function stacked(element) {
  const level = (/** @type {Node} */ node) => (node instanceof Element && Number(getComputedStyle(node).zIndex)) || 0;
  return [...element.childNodes].sort((a, b) => level(a) - level(b));
}

/** @param {Element} element @param {Element} parent In the picture. @param {Placing} placed */
function copy(element, parent, placed) {
  const [style, onScreen] = [getComputedStyle(element), element.getBoundingClientRect()];
  if (style.display === "none" || style.visibility === "hidden" || element.matches(ONLY_FOR_THE_POINTER)) return;
  const box = placed(onScreen);
  let group = style.opacity === "1" ? parent : parent.appendChild(svg("g", { opacity: style.opacity }));
  for (const piece of element.getClientRects()) group.append(...boxOf(placed(piece), style));
  if (element instanceof HTMLCanvasElement || element instanceof SVGSVGElement) {
    if (box.width && box.height) group.append(layerOf(element, box));
    return;
  }
  const isField =
    element instanceof HTMLInputElement ||
    element instanceof HTMLSelectElement ||
    element instanceof HTMLTextAreaElement;
  const overflows = element.scrollWidth > element.clientWidth || element.scrollHeight > element.clientHeight;
  if (isField || (style.overflow !== "visible" && overflows)) group = clipped(group, svg("rect", box));
  if (isField) return group.append(...valueIn(element, box, style));
  group.append(...swatchOf(element, placed));
  const edge = style.textOverflow === "ellipsis" ? onScreen.right : Infinity;
  for (const node of stacked(element)) {
    if (node instanceof Element) copy(node, group, placed);
    else if (node instanceof Text) group.append(...textOf(node, style, placed, edge));
  }
}

/** @param {HTMLElement} panel */
export function svgOf(panel) {
  const [{ left, top }, width, height] = [panel.getBoundingClientRect(), panel.offsetWidth, panel.offsetHeight];
  const drawing = svg(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": palette.font },
    svg("title", {}, panel.ariaLabel ?? ""),
    svg("rect", { width, height, fill: palette.card }),
  );
  drawing.setAttribute("style", "font-variant-numeric: tabular-nums; white-space: pre");
  /** @type {Placing} */
  const placed = (box) => ({ x: box.x - left, y: box.y - top, width: box.width, height: box.height });
  for (const part of panel.children) copy(part, drawing, placed);
  return drawing;
}

/** @param {Element} drawing @param {number} width In pixels. @param {number} height @returns {Promise<Blob>} */
export async function pngOf(drawing, width, height) {
  const image = h("img", { src: URL.createObjectURL(svgFile(drawing)) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const canvas = new OffscreenCanvas(width, height);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
    canvas.getContext("2d", { willReadFrequently: true })
  );
  context.fillStyle = palette.card;
  context.fillRect(0, 0, width, height);
  context.drawImage(image, 0, 0, width, height);
  return canvas.convertToBlob();
}
