// The dialog that leads from a file to a run on it.

import { button, h, iconButton, setText, showIf } from "../base/dom.js";
import { counted } from "../base/format.js";
import { catchFiles, pastedTable } from "./arrivals.js";
import { choiceControls } from "./choices.js";
import { columnsTable } from "./columns.js";
import { draft, onDraft, read, reopen, settleChoice, startOver } from "./draft.js";
import { earlierUploads } from "./earlier.js";
import { noteItems, readingControls } from "./reading.js";
import { MAX_UPLOAD_MIB } from "./send.js";

/** @type {(data: Json, dataset: Json) => unknown} */
let use = () => {};
/** It is built when first needed. @type {ReturnType<typeof build> | undefined} */
let view;

/** @param {File} file */
function take(file) {
  startOver(file);
  open();
  read();
}

function train() {
  const { dataset, choice } = draft;
  if (!dataset) return;
  draft.isFresh = false;
  view?.dialog.close();
  use({ source: "upload", id: dataset.id, ...choice }, dataset);
}

function welcome() {
  const picker = h("input", { type: "file", hidden: true, "aria-label": "File with a table" });
  picker.addEventListener("change", () => {
    if (picker.files?.[0]) take(picker.files[0]);
    picker.value = "";
  });
  const text = h("textarea", { rows: 3, "aria-label": "Paste a table", placeholder: "Or paste a table here" });
  text.addEventListener("paste", (event) => {
    const pasted = event.clipboardData?.getData("text/plain");
    if (!pasted || text.value) return;
    event.preventDefault();
    take(pastedTable(pasted));
  });
  const readTyped = button("Read this", () => take(pastedTable(text.value)), { hidden: true });
  text.addEventListener("input", () => showIf(readTyped, text.value.trim()));
  const limits = `CSV, TSV, aligned text or Excel, up to ${MAX_UPLOAD_MIB} MiB. Only you can open it. A run that you share shows the chosen columns and no others.`;
  const pick = button("Choose a file…", () => picker.click(), { class: "primary", autofocus: true });
  const zone = h(
    "div",
    { class: "zone" },
    h("b", {}, "Drop a file anywhere"),
    pick,
    h("p", { class: "muted" }, limits),
  );
  return h("div", { class: "welcome" }, zone, picker, text, readTyped);
}

function build() {
  const changed = () => {
    settleChoice();
    sync();
  };
  const [title, facts] = [h("h2", { id: "uploads-title" }), h("span", { class: "muted", role: "status" })];
  const back = button("Other data", () => openUploads());
  const head = h(
    "header",
    {},
    title,
    facts,
    back,
    iconButton("✕", "Close", () => dialog.close()),
  );
  const refusal = h("p", { class: "notice", role: "alert" });
  const notes = h("ul", { class: "notes", tabindex: 0, "aria-label": "Notes on the file" });
  const [start, earlier, reading] = [welcome(), earlierUploads(), readingControls()];
  const [table, choices] = [columnsTable(changed), choiceControls(changed, train)];
  const front = h("div", { class: "front" }, start, earlier.element);
  const parts = [head, refusal, front, reading.element, notes, table.element, choices.element];
  const dialog = h("dialog", { class: "uploads", "aria-labelledby": "uploads-title" }, ...parts);
  dialog.addEventListener("keydown", (event) => event.stopPropagation()); // The timeline's keys rest meanwhile.
  document.body.append(dialog);
  /** @type {Json | null} */
  let shown = null;

  function sync() {
    const { file, dataset, isBusy } = draft;
    const name = file?.name ?? dataset?.name;
    const isRead = dataset && !draft.refusal;
    const extent = isRead ? `${counted(dataset.rows, "row")}, ${counted(dataset.columns.length, "column")}` : "";
    setText(title, name ?? "Your own data");
    setText(facts, isBusy ? "Reading…" : extent);
    setText(refusal, draft.refusal.replace(/^\w+: (.)/, (_, first) => first.toUpperCase()).replace(/([^.])$/, "$1."));
    dialog.ariaBusy = String(isBusy);
    dialog.classList.toggle("wide", Boolean(name));
    showIf(refusal, draft.refusal);
    showIf(front, !name && !isBusy);
    for (const part of [back, reading.element]) showIf(part, name);
    for (const part of [table.element, choices.element]) showIf(part, isRead);
    showIf(notes, isRead && dataset.notes.length);
    for (const part of [reading, table, choices]) part.sync();
    if (shown !== dataset) notes.replaceChildren(...noteItems(dataset?.notes ?? []));
    if (dataset && !shown) choices.go.focus({ preventScroll: true });
    shown = dataset;
  }

  onDraft(sync);
  return { dialog, sync, earlier };
}

function open() {
  view ??= build();
  view.sync();
  if (!view.dialog.open) view.dialog.showModal();
  return view;
}

/** @param {Json} [data] A spec's, to change its columns. Without it the visitor chooses a file. */
export function openUploads(data) {
  startOver();
  open().earlier.refresh();
  if (data?.id) reopen(data);
}

/** @param {typeof use} useTable Gets a spec's `data`, and what the server said of the upload. */
export function showUploads(useTable) {
  use = useTable;
  catchFiles(take);
}
