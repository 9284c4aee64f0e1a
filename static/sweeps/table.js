// A sweep's cells as a table that sorts by any column.

import { button, byId, h, showIf } from "../base/dom.js";
import { ENDINGS, number, whole } from "../base/format.js";
import { cellAddress, hasFailed, metricsOf, scoreOf, titleOf, valueText } from "./cells.js";

/** @typedef {import("./cells.js").Cell} Cell */
/** @typedef {{title: string, value(cell: Cell): any, text(cell: Cell): string, isScore?: boolean}} Column */

const PAGE = 100;

/** @param {Json} sweep @returns {Column[]} */
function columnsOf({ fields, results }) {
  const ending = (/** @type {Cell} */ { stop_reason }) => ENDINGS[stop_reason] ?? "";
  return [
    { title: "cell", value: ({ cell }) => cell, text: ({ cell }) => String(cell) },
    ...fields.map((/** @type {string} */ field) => ({
      title: titleOf(field),
      value: (/** @type {Cell} */ { values }) =>
        typeof values[field] === "number" ? values[field] : valueText(values[field]),
      text: (/** @type {Cell} */ { values }) => valueText(values[field]),
    })),
    ...metricsOf(results).map((metric) => ({
      title: titleOf(metric),
      isScore: metric !== "step",
      value: (/** @type {Cell} */ cell) => scoreOf(cell, metric),
      text: (/** @type {Cell} */ cell) => (metric === "step" ? whole(cell.step) : number(scoreOf(cell, metric), 4)),
    })),
    ...(results.some(ending) ? [{ title: "ending", value: ending, text: ending }] : []),
  ];
}

/** @param {unknown} a @param {unknown} b */
const compare = (a, b) =>
  typeof a === "number" && typeof b === "number" ? a - b : String(a).localeCompare(String(b), "en", { numeric: true });

/** @returns {(sweep: Json) => void} */
export function cellTable() {
  /** @type {Json} */
  let sweep;
  let [sortedBy, direction, shown] = [-1, 1, PAGE];

  function draw() {
    const columns = columnsOf(sweep);
    const key = sortedBy < 0 ? sweep.fields.length + 1 : sortedBy;
    const { value, isScore } = columns[key] ?? columns[0];
    const last = (/** @type {Cell} */ cell) =>
      Number(Boolean(isScore) && (hasFailed(cell) || value(cell) === undefined));
    /** @type {Cell[]} */
    const cells = sweep.results.toSorted(
      (/** @type {Cell} */ a, /** @type {Cell} */ b) =>
        last(a) - last(b) || direction * compare(value(a), value(b)) || a.cell - b.cell,
    );
    const sort = (/** @type {number} */ index) => {
      [sortedBy, direction] = [index, index === key ? -direction : 1];
      draw();
    };
    const heads = columns.map(({ title }, index) =>
      h(
        "th",
        { "aria-sort": index === key && (direction > 0 ? "ascending" : "descending") },
        button(title, () => sort(index)),
      ),
    );
    const rows = cells
      .slice(0, shown)
      .map((cell) =>
        h(
          "tr",
          { class: sweep.best?.cells.includes(cell.cell) ? "best" : hasFailed(cell) && "failed" },
          h(
            "td",
            {},
            h("a", { href: cellAddress(sweep, cell.cell), title: "Open in the playground" }, `Open ${cell.cell}`),
          ),
          ...columns.slice(1).map(({ text }) => h("td", {}, text(cell))),
        ),
      );
    const focusable = () => [...byId("cells").querySelectorAll(":is(a, button)")];
    const focused = focusable().indexOf(/** @type {Element} */ (document.activeElement));
    byId("cells").replaceChildren(h("tr", {}, ...heads), ...rows);
    /** @type {HTMLElement | undefined} */ (focusable()[focused])?.focus({ preventScroll: true });
    showIf(byId("more"), cells.length > shown);
  }

  byId("more").addEventListener("click", () => {
    shown += 2 * PAGE;
    draw();
  });
  return (latest) => {
    sweep = latest;
    draw();
  };
}
