// The stored patterns and the cue, as the page names and edits them.

import { indexes } from "../../base/numbers.js";
import { draggable } from "../../draw/drag.js";
import { kindOf } from "../../state/kinds.js";
import { withValues } from "../../state/setup.js";
import { selectedIndex, state, update } from "../../state/store.js";

/** @returns {Record<string, string[]>} */
export const pictures = () => state.catalog.kinds.hopfield.pictures;

/** Whether all its states can be listed. @param {About} about */
export const isTiny = ({ size }) => size <= state.catalog.kinds.hopfield.listed_up_to;

/** @param {About} about @param {number} index */
export function patternName({ settings: { patterns } }, index) {
  if (index >= patterns.length) return `random ${index - patterns.length + 1}`;
  return Object.hasOwn(pictures(), patterns[index]) ? String(patterns[index]) : `drawn ${index + 1}`;
}

/** What a state is, if the net rests in it. @param {About} about @param {Json} found */
export function stateName(about, { match, nearest }) {
  if (!match) return "a minimum";
  return match === "spurious" ? "spurious" : `${match === "inverse" ? "inverse " : ""}${patternName(about, nearest)}`;
}

/** As a spec writes it. @param {number[]} units Those that are on are 1. @param {number[]} shape */
export const asRows = (units, [rows, columns]) =>
  indexes(rows).map((row) =>
    indexes(columns)
      .map((column) => (units[row * columns + column] === 1 ? "#" : "."))
      .join(""),
  );

/** The spec is ahead of the results, so a pattern that the page wrote there is the latest. @param {unknown} written @param {number[]} known */
export function latestUnits(written, known) {
  const text = Array.isArray(written) ? written.join("") : "";
  return /^[#.]+$/.test(text) && text.length === known.length ? [...text].map((mark) => Number(mark === "#")) : known;
}

/** @param {number[]} units @param {number[]} shape */
export const startingAt = (units, shape) => ({ cue: { state: asRows(units, shape), noise: 0 } });

/** Change what every run stores; `random_patterns` alone is the selected run's. A cue that names a pattern which has gone takes the first. @param {Json} changes */
export function store(changes) {
  const specs = state.specs.map((spec, index) => {
    if (kindOf(spec) !== "hopfield" || (!changes.patterns && index !== selectedIndex())) return spec;
    if (spec.weights) return spec;
    const changed = withValues(spec, {
      patterns: spec.patterns ?? state.runs[index]?.about.settings.patterns,
      ...changes,
    });
    const count = changed.patterns.length + (changed.random_patterns ?? 0);
    const isLost = changed.cue?.patterns?.some((/** @type {number} */ each) => each >= count);
    return isLost ? withValues(changed, { "cue.patterns": [0] }) : changed;
  });
  update({ specs });
}

/**
 * Lets the visitor draw on a chart's tiles. A stroke sets every unit that it crosses to the opposite of its first.
 * @param {import("../../draw/chart.js").Chart} chart @param {() => import("../../draw/tiles.js").Tiling | undefined} tiling
 * @param {(tile: number) => number[] | null} unitsOf Null for a tile that cannot be drawn on.
 * @param {(tile: number, units: number[]) => void} drawn
 */
export function drawable(chart, tiling, unitsOf, drawn) {
  const cellAt = (/** @type {{clientX: number, clientY: number}} */ place) => {
    const at = chart.pointer(place);
    return at?.inside ? tiling()?.at(at.x, at.y) : null;
  };
  draggable(chart.element, (first) => {
    const start = cellAt(first);
    const units = start && unitsOf(start.tile)?.slice();
    if (!start || !units) return null;
    const ink = Number(units[start.unit] !== 1);
    let last = first;
    const paint = (/** @type {PointerEvent} */ event) => {
      const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
      const count = 1 + Math.floor(Math.hypot(dx, dy) / 3);
      const crossed = indexes(count).flatMap((k) => {
        const cell = cellAt({ clientX: event.clientX - (dx * k) / count, clientY: event.clientY - (dy * k) / count });
        return cell?.tile === start.tile && Number(units[cell.unit] === 1) !== ink ? [cell.unit] : [];
      });
      last = event;
      for (const unit of crossed) units[unit] = ink;
      if (crossed.length) drawn(start.tile, units);
    };
    paint(first);
    return paint;
  });
}
