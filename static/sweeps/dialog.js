// Setting up a sweep of the selected run, from a preset or field by field.

import { api } from "../base/api.js";
import { button, byId, h, menu, setChoices, setText, showIf } from "../base/dom.js";
import { whole } from "../base/format.js";
import { resultOf } from "../state/results.js";
import { selectedSpec } from "../state/setup.js";
import { onFrame, runTitle, selectedIndex } from "../state/store.js";
import { fieldRow, fieldsIn, usualValues } from "./fields.js";

/** @param {Run} run */
function openDialog({ about: { settings } }) {
  const own = selectedSpec();
  let [base, title] = [own, ""];
  /** @type {ReturnType<typeof fieldRow>[]} */
  let rows = [];
  const [presets, list] = [
    h("div", { class: "presets", role: "group", "aria-label": "Presets" }),
    h("ul", { class: "varied" }),
  ];
  const [count, problem] = [h("span", { class: "muted" }), h("p", { class: "notice", role: "alert", hidden: true })];
  const search = menu("Search", () => {});
  const samples = h("input", { type: "number", min: 1, value: 100, "aria-label": "Cells to draw" });
  setChoices(
    search,
    [
      ["grid", "The whole grid"],
      ["random", "Random search"],
    ],
    "grid",
  );

  function sweep() {
    const isRandom = search.value === "random";
    const vary = Object.fromEntries(rows.map((row) => row.read(isRandom)));
    if (Object.keys(vary).length < rows.length) throw new Error("A field is chosen twice.");
    return { title, base, vary, samples: isRandom ? samples.valueAsNumber : null };
  }
  function recount() {
    showIf(samples, search.value === "random");
    list.replaceChildren(...rows.map((row) => row.element));
    start.disabled = !rows.length;
    showCount();
  }
  function showCount() {
    try {
      const { vary, samples } = sweep();
      const cells = samples ?? Object.values(vary).reduce((all, each) => all * (each.length ?? each.count), 1);
      setText(count, Number.isNaN(cells) ? "" : `${whole(cells)} cells`);
    } catch {
      setText(count, "");
    }
  }
  /** @param {string} field @param {Json | unknown[]} values */
  function addRow(field, values) {
    const row = fieldRow(field, values, settings, () => {
      rows = rows.filter((each) => each !== row);
      markPreset();
      recount();
    });
    rows.push(row);
    recount();
  }
  function addField() {
    const taken = [...list.querySelectorAll("li > select:first-child")].map(
      (select) => /** @type {HTMLSelectElement} */ (select).value,
    );
    const known = fieldsIn(settings);
    const field = ["optimizer.learning_rate", "seed", ...known].find(
      (name) => known.includes(name) && !taken.includes(name),
    );
    markPreset();
    if (field) addRow(field, usualValues(field, settings));
  }
  /** Without one, the sweep is the visitor's own. @param {Element} [pressed] */
  function markPreset(pressed, name = "") {
    for (const each of presets.children) each.setAttribute("aria-pressed", String(each === pressed));
    title = name;
  }
  /** @param {Json} preset */
  function presetButton({ title: name, question, sweep: chosen }) {
    const element = h("button", { type: "button", "aria-pressed": "false" }, h("b", {}, name), h("span", {}, question));
    element.addEventListener("click", () => {
      markPreset(element, name);
      [base, rows, search.value] = [chosen.base, [], "grid"];
      for (const [field, values] of Object.entries(chosen.vary)) addRow(field, values);
    });
    return element;
  }
  /** @param {Error} error */
  function complain({ message }) {
    setText(problem, message);
    showIf(problem, true);
  }
  const start = button(
    "Start the sweep",
    async () => {
      start.disabled = true;
      try {
        location.assign((await api("POST", "/sweeps", sweep())).url);
        dialog.close();
      } catch (error) {
        complain(/** @type {Error} */ (error));
      }
      start.disabled = false;
    },
    { class: "primary" },
  );

  const dialog = h(
    "dialog",
    { class: "sweeping", "aria-label": "Sweep", onclose: () => dialog.remove(), oninput: showCount },
    h("h2", {}, `Which settings work for “${runTitle(selectedIndex())}”?`),
    h(
      "p",
      { class: "muted" },
      "A sweep trains this run again for each combination of values. Each such run is a cell.",
    ),
    presets,
    list,
    button("+ Vary another field", addField, { class: "link" }),
    problem,
    h(
      "footer",
      {},
      search,
      samples,
      count,
      button("Close", () => dialog.close()),
      start,
    ),
  );
  search.addEventListener("change", recount);
  document.body.append(dialog);
  addField();
  dialog.showModal();
  api("POST", "/sweeps/presets", { base: own }).then(
    ({ items }) => presets.append(...items.map(presetButton)),
    complain,
  );
}

export function showSweeping() {
  const opener = button("Sweep…", () => openDialog(/** @type {Run} */ (resultOf(selectedIndex()))), {
    title: "Try many settings of the selected run",
  });
  byId("share").before(opener);
  onFrame(() => {
    opener.disabled = !resultOf(selectedIndex());
  });
}
