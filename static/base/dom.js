// Building and updating elements. Text always goes in as text, so nothing that a user wrote can become markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Json} [attributes] Those that begin with "on" are listeners. False and null ones are left out.
 * @param {(Node | string)[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children);
  return element;
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} text @param {(event: MouseEvent) => void} onclick @param {Json} [attributes] */
export const button = (text, onclick, attributes = {}) => h("button", { type: "button", onclick, ...attributes }, text);

/** @param {string} sign @param {string} name @param {() => void} onclick */
export const iconButton = (sign, name, onclick) =>
  button(sign, onclick, { class: "icon", "aria-label": name, title: name });

/** Unchanged text costs no layout. @param {Element} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {HTMLElement} element @param {unknown} shown */
export function showIf(element, shown) {
  if (element.hidden === Boolean(shown)) element.hidden = !shown;
}

/** Leaves alone what the visitor is typing. @param {HTMLInputElement | HTMLSelectElement} input @param {string} value */
export function setValue(input, value) {
  const hasFocus = input === document.activeElement;
  if (input.value === value || (hasFocus && input.dataset.typing)) return;
  input.value = value;
  // Someone who is about to type means to replace the value, not to add to it.
  if (hasFocus && input instanceof HTMLInputElement) input.select();
}
addEventListener(
  "input",
  ({ target }) => target instanceof HTMLElement && target.setAttribute("data-typing", "yes"),
  true,
);
for (const done of ["change", "focusout"]) {
  addEventListener(done, ({ target }) => target instanceof HTMLElement && target.removeAttribute("data-typing"), true);
}

/** @param {HTMLSelectElement} select @param {[string | number, string][]} choices @param {string | number} value */
export function setChoices(select, choices, value) {
  const signature = JSON.stringify(choices);
  if (select.dataset.choices !== signature) {
    select.dataset.choices = signature;
    select.replaceChildren(...choices.map(([each, text]) => h("option", { value: each }, text)));
  }
  setValue(select, String(value));
}

/** @param {string} name @param {(value: string) => void} choose */
export function menu(name, choose) {
  const select = h("select", { "aria-label": name, title: name });
  select.addEventListener("change", () => choose(select.value));
  return select;
}

/** The first row is the heading. Cells are reused. @param {HTMLTableElement} table @param {string[][]} rows */
export function setRows(table, rows) {
  if (table.rows[0]?.cells.length !== rows[0].length) table.replaceChildren();
  while (table.rows.length > rows.length) table.deleteRow(-1);
  rows.forEach((texts, r) => {
    const row = table.rows[r] ?? table.appendChild(h("tr", {}, ...texts.map(() => h(r ? "td" : "th"))));
    for (const [c, text] of texts.entries()) setText(row.cells[c], text);
  });
}

/** Give the rows under the heading the colours of the first `count` runs. @param {HTMLTableElement} table @param {number} count */
export function colourRows(table, count) {
  for (const [index, row] of [...table.rows].slice(1).entries())
    row.style.setProperty("--swatch", index < count ? `var(--run-${index})` : "transparent");
}

/** A box in which a table scrolls, by keyboard too. @param {string} name @param {Node[]} content */
export const sheet = (name, ...content) =>
  h("div", { class: "sheet", tabindex: 0, role: "group", "aria-label": name }, ...content);

/** Offer it as a download. @param {Blob} content @param {string} name */
export function saveFile(content, name) {
  const href = URL.createObjectURL(content);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Browsers offer the clipboard only on https and on this machine itself. @param {string} text */
export const copyText = async (text) =>
  Boolean(
    await navigator.clipboard?.writeText(text).then(
      () => true,
      () => false,
    ),
  );
