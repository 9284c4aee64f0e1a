// Which picture a sweep gets.

import { settingFields, settingsOf } from "./cells.js";
import { curves } from "./curves.js";
import { map } from "./map.js";
import { parallel } from "./parallel.js";

/** @param {Json} sweep @param {string} metric */
export function figureOf(sweep, metric) {
  const picture = [curves, map][settingFields(sweep).length - 1] ?? parallel;
  return picture(sweep, settingsOf(sweep), metric);
}
