// What a Boltzmann run says of itself, and the names of its units.

import { subscript } from "../../base/format.js";

/** @param {...string} machines @returns {(about: About) => boolean} */
export const isMachine =
  (...machines) =>
  (about) =>
    machines.includes(about.boltzmann?.machine);

/** @param {About} about @param {number} unit The visible ones come first. */
export const unitName = ({ boltzmann: { visible } }, unit) =>
  unit < visible ? `v${subscript(unit)}` : `h${subscript(unit - visible)}`;

/** @param {About} about @param {number} index In a general machine's weights. */
export function linkName(about, index) {
  const [from, to] = about.boltzmann.links[index];
  return from === to ? `bias ${unitName(about, from)}` : `${unitName(about, from)}–${unitName(about, to)}`;
}

/** @param {number} state @param {number} units */
export const digitsOf = (state, units) => (units ? state.toString(2).padStart(units, "0") : "");
