// What the perceptron's panels call things.

import { subscript } from "../../base/format.js";
import { classColor } from "../../draw/palette.js";

/** @param {About} about */
export const weightNames = ({ data, bias }) => [
  ...data.features.map((name, k) => (name === `x${subscript(k)}` ? `w${subscript(k)}` : `w${subscript(k)} (${name})`)),
  ...(bias ? ["bias b"] : []),
];

/** The inputs that the weights multiply. @param {About} about */
export const inputNames = ({ data, bias }) => [...data.features, ...(bias ? ["1"] : [])];

/** @param {About} about @param {number} t −1 or 1. */
export const className = ({ data }, t) => String(data.classes?.[Number(t > 0)]).replace(/^-/, "−");

/** @param {number} t */
export const colorOf = (t) => classColor(Number(t > 0));

export const UNDECIDED = "The data is too large, or its margin too fine, to say whether any weights suit it.";
