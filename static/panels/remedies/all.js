// The pictures of the remedies for overfitting.

/** @type {Panel[]} */
export const REMEDY_PANELS = [];
