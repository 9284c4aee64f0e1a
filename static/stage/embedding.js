// The Share dialog's offer of an embed: which panels and controls, and the code to paste into a course page.

import { button, byId, copyText, h, menu, setChoices, setText } from "../base/dom.js";
import { boardPanels } from "../panels/board.js";
import { runTitle, selectedIndex, selectedRun, state } from "../state/store.js";
import { offeredControls } from "./fields.js";

const HEIGHT = 520; // pixels

const [panels, controls] = [h("fieldset", { class: "tickboxes" }), h("fieldset", { class: "tickboxes" })];
const theme = menu("Colours", showCode);
const code = h("textarea", { "aria-label": "Code to paste", readonly: true, rows: 4, spellcheck: "false" });
const preview = h("a", { target: "_blank" }, "Preview");
const note = h("span", { class: "muted", role: "status" });
let link = "";

/** @param {HTMLElement} holder */
const ticked = (holder) => [...holder.querySelectorAll("input")].flatMap((box) => (box.checked ? box.value : []));

function showCode() {
  const address = new URL(link);
  address.pathname = address.pathname.replace(/\/r\/(\w+)$/, "/embed/$1");
  const chosen = { panels: ticked(panels).join(), controls: ticked(controls).join(), theme: theme.value };
  for (const [name, value] of Object.entries(chosen)) if (value) address.search += `&${name}=${value}`;
  preview.href = address.href;
  // Made in a document of its own, where it loads nothing.
  const frame = document.implementation.createHTMLDocument().createElement("iframe");
  const title = `Ravine: ${runTitle(selectedIndex())}`;
  code.value = Object.assign(frame, { src: address.href, title, width: "100%", height: HEIGHT }).outerHTML.replace(
    /><\/iframe>$/,
    ' style="border: 0" loading="lazy"></iframe>',
  );
  const isLocal = ["localhost", "127.0.0.1", "[::1]"].includes(address.hostname);
  setText(note, isLocal ? "This address works only on this computer." : "");
}

/** @param {HTMLElement} holder @param {string} title @param {string[][]} choices Values and names. @param {unknown[]} on */
function offer(holder, title, choices, on) {
  const boxes = choices.map(([value, name]) =>
    h("label", { class: "check" }, h("input", { type: "checkbox", value, checked: on.includes(value) }), name),
  );
  holder.replaceChildren(h("legend", {}, title), ...boxes);
}

/** @param {string} shared The link that the runs were just saved under. */
export function offerEmbed(shared) {
  const [about, shown] = [selectedRun()?.about, boardPanels().map(({ id, title }) => [id, title])];
  const fields = about ? offeredControls(about).map(({ field, title }) => [field, title]) : [];
  link = shared;
  offer(panels, "Panels", shown, [state.view.enlarged ?? shown[0]?.[0]]);
  offer(controls, "Controls", fields, ["optimizer.learning_rate", "learning_rate"]);
  showCode();
}

async function copyCode() {
  code.select();
  setText(note, (await copyText(code.value)) ? "The code is on your clipboard." : "Copy the code from here.");
}

export function showEmbedding() {
  /** @type {[string, string][]} */
  const themes = [
    ["", "Reader’s colours"],
    ["light", "Light"],
    ["dark", "Dark"],
  ];
  setChoices(theme, themes, "");
  panels.addEventListener("click", (event) => ticked(panels).length || event.preventDefault());
  for (const holder of [panels, controls]) holder.addEventListener("change", showCode);
  byId("embedding").append(
    panels,
    controls,
    code,
    h("footer", {}, button("Copy the code", copyCode), theme, preview, note),
  );
}
