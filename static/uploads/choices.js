// The dialog's foot: what to predict and how, and the button that starts it.

import { button, h, menu, setChoices, setText, showIf } from "../base/dom.js";
import { counted } from "../base/format.js";
import { columnNamed, columns, draft } from "./draft.js";
import { titled } from "./reading.js";

/** Why these choices cannot be trained on. */
function obstacle() {
  const target = columnNamed(draft.choice.target);
  if (["constant", "empty"].includes(target?.left_out)) return `This column is ${target?.left_out}: choose another.`;
  if (columns().length < 2) return "A table needs two columns or more. Check the separator.";
  return draft.choice.features.length ? "" : "Tick at least one column to predict from.";
}

function plan() {
  const gaps = columnNamed(draft.choice.target)?.missing;
  const without = gaps ? ` Rows without a target are left out: ${counted(gaps, "row")}.` : "";
  return `From ${counted(draft.choice.features.length, "feature")}.${without}`;
}

/** @param {() => void} changed @param {() => void} train */
export function choiceControls(changed, train) {
  /** @param {string} title @param {(value: string) => void} set */
  const choose = (title, set) =>
    menu(title, (value) => {
      set(value);
      changed();
    });
  const target = choose("Predict", (name) => Object.assign(draft.wishes, { target: name, task: undefined }));
  const task = choose("Task", (value) => Object.assign(draft.wishes, { task: value }));
  const missing = choose("Missing values", (value) => Object.assign(draft.choice, { missing: value }));
  const missingField = titled("Missing values", missing);
  const summary = h("p", { role: "status" });
  const go = button("Train", train, { class: "primary" });
  return {
    element: h("div", { class: "choices" }, titled("Predict", target), titled("Task", task), missingField, summary, go),
    go,
    sync() {
      const { choice } = draft;
      const isText = columnNamed(choice.target)?.type === "text";
      const tasks = { classification: "Classification", ...(!isText && { regression: "Regression" }) };
      const features = new Set(choice.features);
      const gaps = columns().reduce((sum, column) => sum + (features.has(column.name) ? column.missing : 0), 0);
      const ways = { mean: `Fill ${counted(gaps, "gap")}`, drop: "Leave out their rows" };
      setChoices(
        target,
        columns().map(({ name }) => [name, name]),
        choice.target,
      );
      setChoices(task, Object.entries(tasks), choice.task);
      setChoices(missing, Object.entries(ways), choice.missing);
      showIf(missingField, gaps);
      setText(summary, obstacle() || plan());
      summary.className = obstacle() ? "obstacle" : "muted";
      go.disabled = draft.isBusy || Boolean(obstacle());
    },
  };
}
