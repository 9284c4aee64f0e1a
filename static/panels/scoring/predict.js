// What the selected run, at the cursor, says of rows that the visitor types or brings.

import { oneAtATime, send } from "../../base/api.js";
import { button, h, saveFile, setRows, setText, sheet, showIf } from "../../base/dom.js";
import { counted, percent, whole } from "../../base/format.js";
import { sameItems } from "../../base/numbers.js";
import { cursor, isAtRest, lastStep, redraw } from "../../state/store.js";
import { cellText } from "./mistakes.js";

const SHOWN = 100;

/** A header and one training row, to be typed over. @param {ShownData} data */
function sampleText({ columns }) {
  const quoted = (/** @type {unknown} */ cell) =>
    /[",\n]/.test(String(cell)) ? `"${String(cell).replaceAll('"', '""')}"` : (cell ?? "");
  const short = (/** @type {unknown} */ cell) =>
    typeof cell === "number" && !Number.isInteger(cell) ? Number(cell.toPrecision(7)) : cell;
  return [columns.map(({ name }) => name), columns.map(({ example }) => short(example))]
    .map((row) => row.map(quoted).join(","))
    .join("\n");
}

/** @param {Json} found */
function answerRows({ target, classes, predictions, probabilities }) {
  const belief = (/** @type {number} */ k) =>
    classes ? [percent(probabilities[k][classes.indexOf(predictions[k])])] : [];
  return [
    ["row", target, ...(classes ? ["belief"] : [])],
    ...predictions
      .slice(0, SHOWN)
      .map((/** @type {unknown} */ each, /** @type {number} */ k) => [String(k + 1), cellText(each), ...belief(k)]),
  ];
}

/** @param {Json} found */
function facts({ predictions, step, filled, notes }) {
  const gaps = Object.entries(filled).map(([name, rows]) => `${name} (${whole(rows.length)})`);
  const count = `${counted(predictions.length, "row")} at update ${whole(step)}.`;
  const said = notes.map((/** @type {Json} */ { message }) => message);
  return [count, ...(gaps.length ? [`Missing or unknown, and filled in: ${gaps.join(", ")}.`] : []), ...said].join(" ");
}

/** @param {Run} run @param {number} step @param {Blob} rows @param {string} [accept] */
function ask(run, step, rows, accept) {
  const form = new FormData();
  form.set("run", JSON.stringify(run.reference));
  form.set("step", String(step));
  form.set("file", rows);
  return send("POST", "/preview/predict", { body: form, headers: accept ? { Accept: accept } : {} });
}

/** @type {Panel} */
export const predict = {
  id: "predict",
  title: "Predict",
  place: "under",
  applies: (about) => about.kind === "network",
  mount(frame) {
    const typed = h("textarea", { "aria-label": "Rows to predict", spellcheck: "false", wrap: "off" });
    const picker = h("input", { type: "file", hidden: true, "aria-label": "File to predict" });
    const [table, problem] = [h("table", { class: "numbers" }), h("p", { class: "bad", role: "status" })];
    /** @type {Blob} */
    let rows;
    /** @type {[Run, number, Blob] | undefined} */
    let wanted;
    let [header, timer] = ["", 0];

    /** @param {Blob} chosen */
    function use(chosen) {
      rows = chosen;
      typed.placeholder = chosen instanceof File ? `From ${chosen.name}. Type here to use other rows.` : "";
      redraw();
    }
    const refresh = oneAtATime(async () => {
      if (!wanted) return;
      try {
        const found = await ask(...wanted);
        setRows(table, answerRows(found));
        frame.report(facts(found));
        setText(problem, "");
      } catch (error) {
        setText(problem, /** @type {Error} */ (error).message);
        frame.report("");
      }
      showIf(table, !problem.textContent);
      download.disabled = table.hidden === true;
      frame.body.ariaBusy = "false";
    });
    const download = button("Download CSV", () => {
      if (wanted)
        ask(...wanted, "text/csv").then(
          (file) => saveFile(file, "predictions.csv"),
          (error) => setText(problem, error.message),
        );
    });
    typed.addEventListener("input", () => use(new Blob([typed.value])));
    picker.addEventListener("change", () => {
      typed.value = "";
      if (picker.files?.length) use(picker.files[0]);
      picker.value = "";
    });
    frame.tools.append(
      button("From a file…", () => picker.click()),
      picker,
      download,
    );
    frame.body.append(typed, sheet("Predictions", problem, table));
    frame.say("Type or paste rows under their header. They are prepared as the training rows were.");

    return {
      update(_, run) {
        const names = JSON.stringify(run.about.data.columns.map(({ name }) => name));
        if (names !== header) {
          [header, typed.value] = [names, sampleText(run.about.data)];
          use(new Blob([typed.value]));
        }
        /** @type {[Run, number, Blob]} */
        const now = [run, Math.min(cursor(), lastStep(run)), rows];
        if (wanted && sameItems(now, wanted)) return;
        frame.body.ariaBusy = "true";
        clearTimeout(timer);
        timer = setTimeout(() => {
          if (!isAtRest()) return redraw();
          wanted = now;
          refresh();
        }, 300);
      },
      destroy: () => clearTimeout(timer),
    };
  },
};
