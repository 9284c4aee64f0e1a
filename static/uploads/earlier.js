// The visitor's earlier uploads, to use again or delete.

import { api } from "../base/api.js";
import { button, h, setText, showIf } from "../base/dom.js";
import { counted, fileSize } from "../base/format.js";
import { reopen } from "./draft.js";

const FORMATS = /** @type {Record<string, string>} */ ({ conll: "tagged words", glove: "word vectors" });
const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @param {number} saved */
const consequence = (saved) =>
  saved
    ? `The chosen columns stay in ${counted(saved, "saved run")}, until you delete those under My runs.`
    : "Set-ups that use it and are not saved will stop working.";

/** @param {Json} upload @param {() => void} remove */
function item({ id, name, format, rows, bytes, saved_runs, created_at }, remove) {
  const uses = saved_runs ? [`in ${counted(saved_runs, "saved run")}`] : [];
  const facts = [FORMATS[format] ?? counted(rows, "row"), fileSize(bytes), when.format(new Date(created_at)), ...uses];
  const element = h("li");
  /** @param {string} text @param {HTMLElement[]} buttons */
  const show = (text, ...buttons) =>
    element.replaceChildren(h("div", {}, h("b", {}, name), h("span", { class: "muted" }, text)), ...buttons);
  const use = button("Use", () => reopen({ id }), { "aria-label": `Use ${name}`, hidden: format !== "table" });
  const offer = () => show(facts.join(" · "), use, button("Delete", ask, { "aria-label": `Delete ${name}` }));
  function ask() {
    const keep = button("Keep", offer);
    show(consequence(saved_runs), button("Delete for good", remove, { class: "danger" }), keep);
    keep.focus();
  }
  offer();
  return element;
}

export function earlierUploads() {
  const list = h("ul");
  const trouble = h("p", { class: "notice", role: "alert", hidden: true });
  const element = h("section", { class: "earlier", hidden: true }, h("h3", {}, "Your uploads"), trouble, list);

  /** @param {string} [doomed] The id of one to delete first. */
  async function refresh(doomed) {
    setText(trouble, "");
    try {
      if (doomed) await api("DELETE", `/datasets/${doomed}`);
      /** @type {Json[]} */
      const uploads = (await api("GET", "/datasets")).items;
      list.replaceChildren(...uploads.map((upload) => item(upload, () => refresh(upload.id))));
    } catch (error) {
      setText(trouble, /** @type {Error} */ (error).message);
    }
    showIf(trouble, trouble.textContent);
    showIf(element, list.children.length || trouble.textContent);
  }

  return { element, refresh };
}
