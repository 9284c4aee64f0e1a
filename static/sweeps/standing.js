// How far a sweep has got, in words.

import { whole } from "../base/format.js";

/** @param {Json} sweep */
export const isActive = ({ status }) => ["queued", "running"].includes(status);

/** @param {number} seconds */
const duration = (seconds) =>
  seconds < 90
    ? `${Math.ceil(seconds)} s`
    : seconds < 5400
      ? `${Math.round(seconds / 60)} min`
      : `${(seconds / 3600).toFixed(1)} h`;

/** @param {Json} sweep */
export function standing(sweep) {
  const { status, stop_reason, done, cells, diverged, seconds_left, error } = sweep;
  const going = seconds_left === null ? "starting" : `about ${duration(seconds_left)} left`;
  const ended = status === "failed" ? `failed: ${error}` : stop_reason === "cancelled" ? "cancelled" : "finished";
  return [
    `${whole(done)} of ${whole(cells)} cells`,
    diverged && `${whole(diverged)} diverged`,
    isActive(sweep) ? going : ended,
  ]
    .filter(Boolean)
    .join(" · ");
}
