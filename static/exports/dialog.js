// Taking the selected run elsewhere.

import { api } from "../base/api.js";
import { button, byId, copyText, h, setText, showIf } from "../base/dom.js";
import { whole } from "../base/format.js";
import { resultOf } from "../state/results.js";
import { cursor, lastStep, onFrame, runTitle, selectedIndex, state } from "../state/store.js";
import { download, downloadPage, storedId } from "./files.js";

const MOST_SHOWN = 20_000; // characters of a call
const LANGUAGES = { curl: "curl", python: "Python" };

/** @param {string} name @param {string | Node} purpose @param {Node[]} buttons */
const offer = (name, purpose, ...buttons) =>
  h("li", {}, h("h3", {}, name), h("p", { class: "muted" }, purpose), h("div", {}, ...buttons));

/** @param {Run} run */
const isOnUpload = ({ about: { settings } }) => Boolean(settings.data?.id || settings.data?.vectors);

/** @param {Run} run */
function purposeOfRunFile(run) {
  const purpose = "The whole run, with its data. Import it under My runs on any Ravine server.";
  if (!isOnUpload(run) || !run.about.data.test) return purpose;
  return `${purpose} ${run.stored?.owned === false ? "It lacks the test rows." : "It holds your test rows too."}`;
}

/** @param {Run} run */
function noteOnCall(run) {
  if (!isOnUpload(run)) return "It trains this run again on this server.";
  const life = run.stored?.saved ? "" : " It works until you change the run or leave; press Share to keep it working.";
  return `It borrows this run’s copy of the data, so whoever has the call can see the run.${life}`;
}

/** @param {Run} run @returns {[HTMLElement, (calls: Json) => void]} */
function callBox(run) {
  /** @type {Json} */
  let calls = {};
  let language = "curl";
  const text = h("pre", { tabindex: 0, role: "group", "aria-label": "The call" }, "Loading…");
  const tabs = Object.entries(LANGUAGES).map(([name, title]) => button(title, () => show(name), { value: name }));
  const copy = button("Copy", async () => {
    if (await copyText(calls[language])) return setText(copy, "Copied");
    setText(text, calls[language]);
    getSelection()?.selectAllChildren(text);
  });
  /** @param {string} chosen */
  function show(chosen) {
    language = chosen;
    const call = calls[language] ?? "Loading…";
    for (const tab of tabs) tab.setAttribute("aria-pressed", String(tab.value === language));
    setText(text, call.length > MOST_SHOWN ? `${call.slice(0, MOST_SHOWN)}\n… Copy takes all of it.` : call);
    setText(copy, "Copy");
    copy.disabled = !calls[language];
  }
  show(language);
  const tools = h("div", {}, h("div", { class: "segments", role: "group", "aria-label": "Language" }, ...tabs), copy);
  const element = offer("The call", noteOnCall(run), tools);
  element.append(text);
  return [
    element,
    (found) => {
      calls = found;
      show(language);
    },
  ];
}

/** @param {Run} run */
function openDialog(run) {
  const [index, step] = [selectedIndex(), Math.min(cursor(), lastStep(run))];
  const [id, problem] = [storedId(index), h("p", { class: "notice", role: "alert", hidden: true })];
  /** @param {Error} [error] */
  function complain(error) {
    setText(problem, error?.message ?? "");
    showIf(problem, error);
  }
  /** @param {string} text @param {string} what @param {(id: string) => Promise<void>} fetchFile */
  function getter(text, what, fetchFile) {
    const element = button(text, fetchOnce, { "aria-label": `${what}, as ${text}` });
    async function fetchOnce() {
      if (element.ariaBusy) return;
      element.ariaBusy = "true";
      await id.then(fetchFile).then(() => complain(), complain);
      element.ariaBusy = null;
    }
    return element;
  }
  /** @type {(ending: string, what: string, name: string, suffix?: string) => HTMLButtonElement} */
  const file = (ending, what, name, suffix = "") => getter(ending, what, (id) => download(id, name, suffix + ending));
  const weights = [".npz", ".json"].map((ending) =>
    file(ending, "Weights", `weights${ending}?step=${step}`, `-weights-${step}`),
  );
  const script = file(".py", "PyTorch script", "train.py");
  const aboutScript = h("span", {}, "It trains the same network on the same batches, and gets the same losses.");
  const [calls, showCalls] = callBox(run);
  const all = state.runs.length > 1 ? ", with all the runs" : "";
  const offers = [
    offer(
      "Offline page",
      `These panels and the timeline${all}. It plays without a server.`,
      getter(".html", "Offline page", downloadPage),
    ),
    offer("Run file", purposeOfRunFile(run), file(".ravine", "Run file", "run.ravine")),
    offer("Frames", "The error and the other metrics over time.", file(".csv", "Frames", "frames.csv", "-frames")),
    offer("Weights", `After update ${whole(step)}: flat, and by layer where there are layers.`, ...weights),
    offer("PyTorch script", aboutScript, script),
    calls,
  ];
  const dialog = h(
    "dialog",
    { class: "exports", "aria-labelledby": "exports-title", onclose: () => dialog.remove() },
    h("h2", { id: "exports-title" }, `Export “${runTitle(index)}”`),
    ...(run.stopReason ? [] : [h("p", {}, "This run is unfinished. Each export holds it as far as it has got.")]),
    h("ul", {}, ...offers),
    problem,
    h(
      "form",
      { method: "dialog" },
      h("span", { class: "muted" }, "For a picture or an animation, use the arrow in its panel’s header."),
      h("button", { class: "primary" }, "Done"),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  id.then(async (id) => {
    const found = await api("GET", `/runs/${id}/export/calls`);
    showCalls(found);
    script.disabled = Boolean(found.no_script);
    if (found.no_script) setText(aboutScript, `Not for this run: ${found.no_script}.`);
  }).catch(complain);
}

export function showExports() {
  const opener = button("Export…", () => openDialog(/** @type {Run} */ (resultOf(selectedIndex()))), {
    title: "Take the selected run elsewhere",
  });
  byId("share").before(opener);
  onFrame(({ specs }) => {
    // A run that is too long for a preview is about to get a draft of its own.
    opener.disabled = !specs.length || !specs.every((_, k) => resultOf(k)?.stopReason || resultOf(k)?.stored);
  });
}
