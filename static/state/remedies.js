// Set-ups that show a remedy for overfitting beside the same run without it.

/** @type {Record<string, Preset>} */
export const REMEDY_PRESETS = {};
