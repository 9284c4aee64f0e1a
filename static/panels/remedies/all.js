// The pictures of the remedies for overfitting.

import { filters, responses } from "./filters.js";
import { masks } from "./masks.js";
import { memberErrors, members } from "./members.js";
import { histogram, penalty } from "./penalties.js";
import { remedySettings } from "./settings.js";
import { stopping } from "./stopping.js";

/** @type {Panel[]} */
export const REMEDY_PANELS = [
  remedySettings,
  histogram,
  penalty,
  stopping,
  masks,
  filters,
  responses,
  members,
  memberErrors,
];
