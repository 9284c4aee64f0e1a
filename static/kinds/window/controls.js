// The text, its vectors and the shape of the window classifier.

import { button, h, setText, showIf } from "../../base/dom.js";
import { percent, whole } from "../../base/format.js";
import { spokenChoices } from "../../controls/more.js";
import { dropdown, group, remark, section, segments, specSlider, when } from "../../controls/widgets.js";
import { change, selectedSpec, setting, withValues } from "../../state/setup.js";
import { selectedRun, state } from "../../state/store.js";
import { sendFile } from "../../uploads/send.js";
import { chooseWord } from "./focus.js";

/** The names of the files that were sent from this page, by id. @type {Map<string, string>} */
const fileNames = new Map();

const about = () => /** @type {Run} */ (selectedRun()).about;

/** @param {"id" | "vectors"} field @param {string | null} upload Null for the built-in one. */
function use(field, upload) {
  const { id, vectors, held_out, seed } = withValues(selectedSpec().data ?? {}, { [field]: upload });
  change({ data: { ...(id && { source: "upload", id }), ...(vectors && { vectors }), held_out, seed } });
  if (field === "id") chooseWord(null);
}

/** @param {string} title @param {"id" | "vectors"} field @param {string} format @param {() => string} usual @param {string} help @returns {Control} */
function fileChoice(title, field, format, usual, help) {
  const [input, name] = [
    h("input", { type: "file", hidden: true, "aria-label": `${title} file` }),
    h("span", { class: "name" }),
  ];
  const send = button("Upload…", () => input.click(), {
    class: "link",
    title: help,
    "aria-label": `Upload ${title.toLowerCase()}`,
  });
  const drop = button("×", () => use(field, null), {
    class: "icon",
    "aria-label": `Stop using the uploaded ${title.toLowerCase()}`,
  });
  const fault = h("p", { role: "alert" });
  input.addEventListener("change", async () => {
    const file = input.files?.[0];
    if (!file) return;
    Object.assign(send, { disabled: true, textContent: "Reading…" });
    setText(fault, "");
    try {
      const { id } = await sendFile(file, { format });
      fileNames.set(id, file.name);
      use(field, id);
    } catch (error) {
      setText(fault, `${file.name}: ${/** @type {Error} */ (error).message.replace(/^file: /, "")}`);
    }
    Object.assign(send, { disabled: false, textContent: "Upload…" });
    input.value = "";
  });
  return {
    element: h("div", { class: "word-file" }, h("span", {}, title), name, drop, send, input, fault),
    sync() {
      const id = selectedSpec().data?.[field];
      setText(name, id ? (fileNames.get(id) ?? "uploaded") : usual());
      showIf(drop, id);
    },
  };
}

function description() {
  const { words, data } = about();
  const text = `${whole(words.sentences)} sentences, ${whole(data.count)} words`;
  return words.vectors === "hand-placed"
    ? `${text}. In real GloVe, “telly” is far from “TV”.`
    : `${text}. ${percent(words.coverage)} have a vector, of ${words.dimensions} dimensions.`;
}

const dataControls = () =>
  section(
    "Data",
    fileChoice(
      "Text",
      "id",
      "conll",
      () => "generated",
      "CoNLL columns: a word and its tag on each line, and a blank line after each sentence",
    ),
    fileChoice(
      "Vectors",
      "vectors",
      "glove",
      () => (selectedSpec().data?.id ? "random" : "hand-placed"),
      "GloVe's format: a word and its numbers on each line",
    ),
    remark(description),
    when(({ words }) => words.generated, specSlider("data.sentences")),
    specSlider("data.held_out"),
  );

const classifierControls = () =>
  section(
    "Classifier",
    specSlider("model.width"),
    dropdown(
      "Loss",
      () => [
        ["softmax", "softmax"],
        ["max_margin", "max-margin"],
      ],
      () => setting("loss"),
      (loss) => change({ loss, "model.hidden": null }),
    ),
    specSlider("model.hidden"),
    when(
      ({ settings }) => settings.model.hidden,
      dropdown(
        "Activation",
        () => spokenChoices(state.catalog.activations),
        () => setting("model.activation"),
        (name) => change({ "model.activation": name }),
      ),
    ),
    segments(
      "Word vectors are",
      [
        ["", "frozen"],
        ["yes", "retrained"],
      ],
      (value) => Boolean(value) === setting("model.retrain"),
      (value) => change({ "model.retrain": Boolean(value) }),
    ),
  );

export const windowControls = () => group(h("div", { class: "word-controls" }), dataControls(), classifierControls());
