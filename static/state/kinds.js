// The other kinds of learner, by name. kinds/all.js fills this in, so that they can import any module that reads it.

/** @type {Record<string, Kind>} */
export const KINDS = {};

/** @param {Spec} spec @returns {string} */
export const kindOf = (spec) => spec.kind ?? "network";
