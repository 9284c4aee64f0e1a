// Numbers and names as a lecturer would write them.

/** @param {number | null | undefined} value @param {number} [digits] Significant ones. */
export function number(value, digits = 3) {
  if (value == null || !Number.isFinite(value)) return "–";
  const size = Math.abs(value);
  const extreme = size >= 1e6 || (size > 0 && size < 1e-3);
  const rounded = Number(value.toPrecision(extreme || size < 10 ** digits ? digits : 6));
  const text = extreme
    ? rounded.toExponential().replace("e+", "e")
    : String(size < 10 ** digits ? rounded : Math.round(rounded));
  return text.replaceAll("-", "−");
}

/** In brackets if negative, to stand in a sum or product. @param {number} value @param {number} [digits] */
export const factor = (value, digits = 4) => (value < 0 ? `(${number(value, digits)})` : number(value, digits));

/** @param {number[]} values @param {number} [digits] */
export const vector = (values, digits = 3) => `(${values.map((value) => number(value, digits)).join(", ")})`;

const grouped = new Intl.NumberFormat("en");

/** @param {number} value */
export const whole = (value) => grouped.format(value);

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} bytes */
export const fileSize = (bytes) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${number(bytes / 1e6, 2)} MB`);

/** The first few, and how many more there are. @param {string[]} names @param {number} most */
export const some = (names, most) =>
  names.slice(0, most).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");

/** @param {number} share */
export const percent = (share) => `${(100 * share).toFixed(1)}%`;

/** @param {number} index Counted from 0, and shown from 1. */
export const subscript = (index) => String(index + 1).replace(/\d/g, (digit) => "₀₁₂₃₄₅₆₇₈₉"[Number(digit)]);

/** @param {string} name Such as leaky_relu. */
export const spoken = (name) => name.replace("relu", "ReLU").replace("cross_", "cross-").replaceAll("_", " ");

/** The name of a place in the flat weight vector. @param {About} about @param {number} index */
export function weightName({ kind, layers, data }, index) {
  if (!layers.length) return kind === "function" ? "xy"[index] : `weight ${index + 1}`;
  const depth = layers.findLastIndex((layer) => layer.first_weight <= index);
  const { inputs, units, first_weight } = layers[depth];
  const place = index - first_weight;
  const isBias = place >= inputs * units;
  if (layers.length === 1 && units === 1) {
    if (isBias) return "bias b";
    const feature = data.features[place];
    return feature === `x${subscript(place)}` ? `weight w${subscript(place)}` : `w${subscript(place)} (${feature})`;
  }
  if (isBias) return `layer ${depth + 1}: bias ${place - inputs * units + 1}`;
  return `layer ${depth + 1}: ${(place % inputs) + 1} → ${Math.floor(place / inputs) + 1}`;
}

/** @type {Record<string, string>} */
export const ENDINGS = {
  diverged: "diverged",
  undefined: "undefined there",
  cancelled: "cancelled",
  converged: "converged",
  cycled: "cycled",
  patience: "stopped early",
  target_loss: "reached its target",
  min_gradient: "gradient became small",
  min_change: "weights came to rest",
};
