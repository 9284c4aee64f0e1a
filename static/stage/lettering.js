// The page's text as SVG, line by line, where the browser has laid it out.

import { measure, painted, svg } from "./svg.js";

/** @typedef {import("./svg.js").Box} Box */

/** @param {CSSStyleDeclaration} style */
const fontOf = (style) => `${style.fontStyle} ${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;

/** One line, in the middle of the box's height. @param {string} text @param {Box} box @param {CSSStyleDeclaration} style @param {Json} [more] */
function lineOf(text, { x, y, height }, style, more) {
  const { fontBoundingBoxAscent: above, fontBoundingBoxDescent: below } = measure("", fontOf(style));
  const look = {
    "font-family": style.fontFamily,
    "font-size": Number.parseFloat(style.fontSize),
    "font-weight": style.fontWeight === "400" ? null : style.fontWeight,
    "font-style": style.fontStyle === "normal" ? null : style.fontStyle,
    ...painted("fill", style.color),
  };
  const shown = style.textTransform === "uppercase" ? text.toUpperCase() : text;
  return svg("text", { x, y: y + (height + above - below) / 2, ...look, ...more }, shown);
}

/** The letters that take up room, in lines. @param {Text} node @returns {{letter: string, box: DOMRect}[][]} */
function linesIn(node) {
  const range = document.createRange();
  /** @type {{letter: string, box: DOMRect}[][]} */
  const lines = [];
  let at = 0;
  for (const letter of node.data) {
    range.setStart(node, at);
    at += letter.length;
    range.setEnd(node, at);
    const box = [...range.getClientRects()].findLast(({ width }) => width > 0);
    const line = lines.at(-1);
    if (line && (!box || box.top < line[0].box.top + box.height / 2)) {
      if (box || letter.trim()) line.push({ letter, box: box ?? line[line.length - 1].box });
    } else if (box) lines.push([{ letter, box }]);
  }
  return lines;
}

/**
 * @param {Text} node @param {CSSStyleDeclaration} style Its parent's. @param {(box: DOMRect) => Box} placed
 * @param {number} edge Where on the screen it gives way to an ellipsis.
 */
export function textOf(node, style, placed, edge) {
  if (!node.data.trim()) return [];
  return linesIn(node).map((line) => {
    const isCut = line[line.length - 1].box.right > edge + 1;
    const kept = isCut ? line.filter(({ box }) => box.right < edge - Number.parseFloat(style.fontSize)) : line;
    const text = kept.map(({ letter }) => letter).join("") + (isCut ? "…" : "");
    return lineOf(text, placed(line[0].box), style);
  });
}

/** What a menu or field shows. @param {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} field @param {Box} box @param {CSSStyleDeclaration} style */
export function valueIn(field, box, style) {
  const inset = Number.parseFloat(style.paddingLeft) + 1;
  if (field instanceof HTMLSelectElement)
    return [lineOf(field.selectedOptions[0]?.text ?? "", { ...box, x: box.x + inset + 4 }, style)];
  if (field instanceof HTMLTextAreaElement) {
    const height = Number.parseFloat(style.lineHeight) || 1.2 * Number.parseFloat(style.fontSize);
    const [x, top] = [box.x + inset - field.scrollLeft, box.y + Number.parseFloat(style.paddingTop) - field.scrollTop];
    const lines = field.value.split("\n", Math.ceil((box.y + box.height - top) / height));
    return lines.map((text, k) => lineOf(text, { ...box, x, y: top + k * height, height }, style));
  }
  const text = field.type === "checkbox" ? (field.checked ? "☑" : "☐") : field.value;
  if (style.textAlign !== "center") return [lineOf(text, { ...box, x: box.x + inset }, style)];
  return [lineOf(text, { ...box, x: box.x + box.width / 2 }, style, { "text-anchor": "middle" })];
}
