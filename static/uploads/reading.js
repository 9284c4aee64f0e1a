// How the file was read, as controls that overrule it, and what the reader has to say.

import { button, h, menu, setChoices, setValue, showIf } from "../base/dom.js";
import { draft, mend, read } from "./draft.js";

const ENCODINGS = {
  "utf-8": "UTF-8",
  "utf-16": "UTF-16",
  cp1252: "Western (1252)",
  cp1250: "Central European (1250)",
  cp1251: "Cyrillic (1251)",
  cp1253: "Greek (1253)",
  cp1254: "Turkish (1254)",
  "mac-roman": "Mac Roman",
  gb18030: "Chinese (GBK)",
  big5: "Chinese (Big5)",
  cp932: "Japanese (Shift JIS)",
  cp949: "Korean (949)",
};
const SEPARATORS = {
  comma: "Comma",
  semicolon: "Semicolon",
  tab: "Tab",
  bar: "Bar",
  spaces: "Spaces",
  wide_spaces: "Two or more spaces",
  none: "None",
};
const URGENT = ["stand_in", "stray", "totals"];

/** @typedef {{name: string, element: HTMLElement, sync(): void}} Field */

/** @param {string} name */
const found = (name) => (draft.refusal ? null : draft.dataset?.reading[name]);

/** @param {string} title @param {HTMLElement} control */
export const titled = (title, control) => h("label", { class: "titled" }, h("span", {}, title), control);

/**
 * @param {string} name
 * @param {string} title
 * @param {Record<string, string> | (() => Record<string, string>)} choices
 * @param {string} [usual] Without one, the reader decides.
 * @returns {Field}
 */
function choice(name, title, choices, usual) {
  // What was said of one worksheet does not hold for the next.
  const select = menu(title, (value) => {
    if (name === "worksheet") draft.overrides = {};
    read({ [name]: value || null });
  });
  const sync = () => {
    const texts = typeof choices === "function" ? choices() : choices;
    const value = String(draft.overrides[name] ?? found(name) ?? usual ?? "");
    const other = value && !Object.hasOwn(texts, value) ? [[value, value.toUpperCase()]] : [];
    const all = [...(usual ? [] : [["", "Automatic"]]), ...other, ...Object.entries(texts)];
    setChoices(select, /** @type {[string, string][]} */ (all), value);
  };
  return { name, element: titled(title, select), sync };
}

/** @param {string} name @param {string} title @returns {Field} */
function count(name, title) {
  const input = h("input", { type: "number", min: 0, step: 1, placeholder: "Auto" });
  input.addEventListener("change", () => read({ [name]: input.value || null }));
  const sync = () => setValue(input, String(draft.overrides[name] ?? found(name) ?? ""));
  return { name, element: titled(title, input), sync };
}

/** @returns {Field} */
function missingValues() {
  const input = h("input", { placeholder: "such as -999", title: "Values that mean missing, between semicolons" });
  const values = () => input.value.split(";").flatMap((each) => each.trim() || []);
  input.addEventListener("change", () => read({ missing_values: values() }));
  const sync = () => setValue(input, (draft.overrides.missing_values ?? []).join("; "));
  return { name: "missing_values", element: titled("Also missing", input), sync };
}

/** The override that a refusal asks for. */
export const fieldAtFault = () => /^(\w+): /.exec(draft.refusal)?.[1];

export function readingControls() {
  const sheets = () => Object.fromEntries((draft.dataset?.worksheets ?? []).map((/** @type {string} */ n) => [n, n]));
  const fields = [
    choice("worksheet", "Sheet", sheets),
    choice("encoding", "Encoding", ENCODINGS),
    choice("separator", "Separator", SEPARATORS),
    choice("decimal", "Decimal mark", { point: "Point: 1.5", comma: "Comma: 1,5" }),
    choice("header", "Header", { true: "First row", false: "None" }),
    count("skip", "Lines above"),
    count("skip_end", "Rows below"),
    choice("uneven_rows", "Uneven rows", { refuse: "Refuse", fill: "Fill up", skip: "Skip" }, "refuse"),
    choice("quotes", "Quotes", { true: "On", false: "Off" }, "true"),
    missingValues(),
  ];
  const group = { class: "reading", role: "group", "aria-label": "How the file is read" };
  return {
    element: h("div", group, ...fields.map((field) => field.element)),
    sync() {
      const isWorkbook = Boolean(draft.dataset?.reading.worksheet) || /\.(xls\w?|ods)$/i.test(draft.file?.name ?? "");
      const hidden = isWorkbook ? ["encoding", "separator", "quotes", "uneven_rows"] : ["worksheet"];
      for (const { name, element, sync } of fields) {
        showIf(element, !hidden.includes(name));
        element.classList.toggle("at-fault", name === fieldAtFault());
        sync();
      }
    },
  };
}

/** Several columns with stray words are mended with one click. @param {Json[]} notes @returns {Json[]} */
function joinStrays(notes) {
  const strays = notes.filter((note) => note.code === "stray");
  if (strays.length < 3) return notes;
  const message = `${strays[0].message} So were ${strays.length - 1} more columns of mostly numbers.`;
  const fix = { number_columns: strays.flatMap((note) => note.fix.number_columns) };
  const details = strays.slice(1).map((note) => ({ message: note.message }));
  const others = notes.filter((note) => note.code !== "stray");
  return [{ code: "stray", message, remedy: "Count all such words as missing", fix }, ...others, ...details];
}

/** Those that would spoil a result come first. @param {Json[]} given */
export function noteItems(given) {
  const notes = joinStrays(given);
  const isUrgent = (/** @type {Json} */ note) => URGENT.includes(note.code);
  return [...notes.filter(isUrgent), ...notes.filter((note) => !isUrgent(note))].map((note) =>
    h(
      "li",
      { class: isUrgent(note) && "notice" },
      h("span", {}, note.message),
      note.remedy ? button(note.remedy, () => mend(note.fix)) : "",
    ),
  );
}
