// Saving the runs behind a link, and the bar that a saved run is shown under.

import { api } from "../base/api.js";
import { button, byId, copyText, h, setText, showIf } from "../base/dom.js";
import { some } from "../base/format.js";
import { offerEmbed } from "../stage/embedding.js";
import { saveRuns } from "../state/saving.js";
import { notify, onFrame, state, update } from "../state/store.js";

const MOST_NAMED = 12;

/** What the link shows of the visitor's own files. @param {Run} run */
function exposure({ about: { settings, data }, stored }) {
  if (!settings.data?.id && !settings.data?.vectors) return "";
  const { target, features } = settings.data;
  if (!features) return "Of your uploads it shows the words, tags and vectors that the run uses.";
  const listed = some([target, ...features], MOST_NAMED);
  const test = stored?.unsealed
    ? "The test score and the worst test rows are unsealed, and show too."
    : "The test rows stay sealed.";
  return `Of your table it shows these columns only: ${listed}. ${data.test ? test : ""}`;
}

async function share() {
  const link = /** @type {HTMLInputElement} */ (byId("shared-link"));
  try {
    link.value = (await saveRuns()).url;
  } catch (error) {
    return notify("refused", `Not saved. ${/** @type {Error} */ (error).message}`);
  }
  setText(byId("shared-data"), [...new Set(state.runs.map(exposure))].join(" ").trim());
  offerEmbed(link.value);
  /** @type {HTMLDialogElement} */ (byId("shared")).showModal();
  link.select();
  const isCopied = await copyText(link.value);
  setText(byId("shared-note"), isCopied ? "The link is on your clipboard." : "Copy the link from here.");
}

/** The visitor's own saved runs that are still training. */
const ownUnfinished = () => state.runs.filter((run) => run.stored?.owned && run.stored.saved && !run.stopReason);

/** @param {string} action */
async function manage(action) {
  try {
    await Promise.all(ownUnfinished().map((run) => api("POST", `/runs/${run.stored?.id}/${action}`)));
  } catch (error) {
    notify("refused", /** @type {Error} */ (error).message);
  }
}

export function showSharing() {
  const shareButton = /** @type {HTMLButtonElement} */ (byId("share"));
  let isSharing = false;
  shareButton.addEventListener("click", async () => {
    if (isSharing) return;
    isSharing = true;
    await share();
    isSharing = false;
  });
  const [hold, goOn, stop] = [
    ["Hold", "pause"],
    ["Resume", "resume"],
    ["Cancel", "cancel"],
  ].map(([text, action]) =>
    button(text, () => manage(action), { "aria-label": `${text} training`, title: `${text} training on the server` }),
  );
  const fork = button("Fork", () => update({ specs: [...state.specs] }), {
    title: "Make a copy to change. Any edit does that too; the original stays as it is.",
  });
  byId("saved").append(h("span", { class: "muted" }, "Saved · read-only"), hold, goOn, stop, fork);
  onFrame(({ opened, runs, specs }) => {
    shareButton.disabled = runs.length !== specs.length;
    showIf(byId("saved"), opened);
    const isPaused = ownUnfinished().some((run) => run.stored?.status === "paused");
    showIf(hold, ownUnfinished().length && !isPaused);
    showIf(goOn, isPaused);
    showIf(stop, ownUnfinished().length);
  });
}
