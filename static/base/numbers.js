// Small arithmetic on lists.

/** @param {number} count */
export const indexes = (count) => Array.from({ length: count }, (_, index) => index);

/** @param {number} low @param {number} high @param {number} count */
export const linspace = (low, high, count) => indexes(count).map((k) => low + ((high - low) * k) / (count - 1));

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

/** @param {number[]} a @param {number[]} b */
export const dot = (a, b) => a.reduce((sum, value, k) => sum + value * b[k], 0);

/** The index of the last entry of a rising list that is at most `value`, or 0. @param {number[]} list @param {number} value */
export function lastAtMost(list, value) {
  let [low, high] = [0, list.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (list[middle] <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** A range around the finite values, never an empty one. @param {(number | null)[]} values @returns {Span} */
export function extent(values, margin = 0.06) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (value === null || !Number.isFinite(value)) continue;
    if (value < low) low = value;
    if (value > high) high = value;
  }
  if (low > high) return [-1, 1];
  const size = Math.max(Math.abs(low), Math.abs(high));
  const room = high - low > 1e-9 * size ? margin * (high - low) : 0.5 * size || 1;
  return [low - room, high + room];
}

/** About `most` indexes of a long curve, keeping each stretch's lowest and highest. @param {number[]} values */
export function peaks(values, most = 600) {
  if (values.length <= most) return indexes(values.length);
  const kept = new Set([0, values.length - 1]);
  const stretch = Math.ceil((2 * values.length) / most);
  for (let start = 0; start < values.length; start += stretch) {
    let [low, high] = [start, start];
    for (let k = start; k < Math.min(start + stretch, values.length); k++) {
      if (values[k] < values[low]) low = k;
      if (values[k] > values[high]) high = k;
    }
    kept.add(low).add(high);
  }
  return [...kept].sort((a, b) => a - b);
}

/** @param {unknown[]} a @param {unknown[]} b */
export const sameItems = (a, b) => a.length === b.length && a.every((item, k) => item === b[k]);

/**
 * Remembers a function's latest result for as long as its arguments are the same objects.
 * @template {unknown[]} Arguments, Result
 * @param {(...args: Arguments) => Result} compute
 * @returns {(...args: Arguments) => Result}
 */
export function remembered(compute) {
  /** @type {{args: Arguments, result: Result} | undefined} */
  let last;
  return (...args) => {
    if (!last || !sameItems(last.args, args)) last = { args, result: compute(...args) };
    return last.result;
  };
}
