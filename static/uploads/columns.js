// The preview: a line for each of the file's columns, with the box that makes it a feature.

import { button, h, menu, setChoices, setText } from "../base/dom.js";
import { counted, number, whole } from "../base/format.js";
import { columns, draft, retype } from "./draft.js";

const FIRST_SHOWN = 150;
const FIRST_VALUES = 4;

/** @returns {(number | string | null)[][]} */
const firstRows = () => draft.dataset?.first_rows.slice(0, FIRST_VALUES) ?? [];

/** @param {{count: number, text: string}[]} bars @param {string} summary */
function picture(bars, summary) {
  const tallest = Math.max(...bars.map((bar) => bar.count));
  const drawn = bars.map(({ count, text }) => {
    const bar = h("i");
    bar.style.height = count ? `max(1px, ${(100 * count) / tallest}%)` : "0";
    return h("span", { title: `${text}: ${counted(count, "row")}` }, bar);
  });
  const spread = h("span", { class: "spread", "aria-hidden": "true" }, ...drawn);
  return h("div", { class: "values" }, spread, h("span", { class: "muted", title: summary }, summary));
}

/** @param {Json} column */
function spreadOf({ histogram, commonest, labels }) {
  if (commonest?.length) {
    const bars = commonest.map((/** @type {Json} */ { label, count }) => ({ count, text: label }));
    const names = commonest.map((/** @type {Json} */ each) => each.label).join(", ");
    return picture(bars, labels > 3 ? `${whole(labels)} labels` : names);
  }
  if (!histogram) return "";
  const { low, high, counts, whole: isWhole } = histogram;
  const edge = (/** @type {number} */ k) => number(low + ((high - low) * k) / counts.length, 4);
  const text = (/** @type {number} */ k) => (isWhole ? number(low + k, 6) : `${edge(k)} to ${edge(k + 1)}`);
  const bars = counts.map((/** @type {number} */ count, /** @type {number} */ k) => ({ count, text: text(k) }));
  return picture(bars, `${number(low, 4)} to ${number(high, 4)}`);
}

/** @param {number | string | null} value */
function valueCell(value) {
  if (value === null) return h("td", { class: "first muted", title: "missing" }, "–");
  const text = typeof value === "number" ? String(Number(value.toPrecision(9))).replace("-", "−") : value;
  return h("td", { class: "first", title: String(value) }, text);
}

/** @param {Json} column @param {number} place @param {() => void} changed */
function columnLine(column, place, changed) {
  const { name, missing, left_out } = column;
  const box = h("input", { type: "checkbox", "aria-label": `Use ${name}` });
  box.addEventListener("change", () => {
    draft.wishes.ticks.set(name, box.checked);
    changed();
  });
  const type = menu(`Type of ${name}`, (value) => retype(name, value));
  setChoices(type, Object.entries({ number: "number", text: "text" }), column.type);
  const role = h("td", { class: "role" });
  const element = h(
    "tr",
    {},
    h("th", { scope: "row", title: name }, h("label", {}, box, name)),
    role,
    h("td", {}, type),
    h("td", {}, spreadOf(column)),
    h("td", { class: missing ? "gaps" : "gaps muted" }, whole(missing)),
    ...firstRows().map((row) => valueCell(row[place])),
  );
  /** @param {Set<string>} features */
  const sync = (features) => {
    const isTarget = name === draft.choice.target;
    Object.assign(box, { checked: isTarget || features.has(name), disabled: isTarget });
    element.className = isTarget ? "target" : box.checked ? "" : "left-out";
    setText(role, isTarget ? "target" : box.checked ? "feature" : left_out ? `left out: ${left_out}` : "left out");
  };
  return { element, sync };
}

/** @param {() => void} changed Called when a box is ticked. */
export function columnsTable(changed) {
  const element = h("div", { class: "columns" });
  /** @type {ReturnType<typeof columnLine>[]} */
  let lines = [];
  /** @type {Json | null} */
  let shown = null;
  const every = h("input", { type: "checkbox", "aria-label": "Use the suggested columns", title: "Suggested or none" });
  every.addEventListener("change", () => {
    draft.wishes.ticks = new Map(every.checked ? [] : columns().map(({ name }) => [name, false]));
    changed();
  });

  function sync() {
    if (shown !== draft.dataset) build(FIRST_SHOWN);
    const features = new Set(draft.choice.features);
    every.checked = features.size > 0;
    for (const line of lines) line.sync(features);
  }

  /** @param {number} most */
  function build(most) {
    shown = draft.dataset;
    lines = columns()
      .slice(0, most)
      .map((column, place) => columnLine(column, place, changed));
    const heads = [
      h("th", { scope: "col" }, every, "Column"),
      ...["Role", "Type", "Rows by value", "Missing"].map((text) => h("th", { scope: "col" }, text)),
      ...firstRows().map((_, k) => h("th", { class: "first" }, `Row ${k + 1}`)),
    ];
    const body = h("tbody", {}, ...lines.map((line) => line.element));
    const showAll = button(`Show all ${whole(columns().length)} columns`, () => {
      build(Infinity);
      sync();
    });
    const table = h("table", {}, h("thead", {}, h("tr", {}, ...heads)), body);
    element.replaceChildren(table, columns().length > most ? showAll : "");
  }

  return { element, sync };
}
