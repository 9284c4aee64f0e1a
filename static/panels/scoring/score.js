// Every run beside the baselines, on the training, validation and test rows.

import { api } from "../../base/api.js";
import { button, colourRows, h, setRows, sheet, showIf } from "../../base/dom.js";
import { number, percent, whole } from "../../base/format.js";
import { lastAtMost } from "../../base/numbers.js";
import { baselineNames, baselinesOf } from "../../state/baselines.js";
import { amendRuns } from "../../state/results.js";
import { saveRuns } from "../../state/saving.js";
import { cursor, notify, redraw, runTitle, selectedIndex, state } from "../../state/store.js";
import { advice } from "./advice.js";

/** The test scores of unsealed runs, by id; null while they are on their way. @type {Map<string, Json | null>} */
const tests = new Map();

/** @param {Run} run */
function testOf({ stored }) {
  if (!stored?.unsealed) return null;
  if (!tests.has(stored.id)) {
    tests.set(stored.id, null);
    api("GET", `/runs/${stored.id}/evaluation`)
      .then(({ test }) => tests.set(stored.id, test))
      .then(redraw, (error) => notify("picture", error.message));
  }
  return tests.get(stored.id);
}

/** @param {Run} run */
async function unseal(run) {
  const index = selectedIndex();
  try {
    const id = run.stored?.saved && run.stored.owned ? run.stored.id : (await saveRuns()).runs[index];
    await api("GET", `/runs/${id}?wait=3600`);
    tests.set(id, (await api("POST", `/runs/${id}/unseal`)).test);
    amendRuns(
      ({ stored }) => stored?.id === id,
      ({ stored }) => ({ stored: stored && { ...stored, unsealed: true } }),
    );
  } catch (error) {
    notify("refused", /** @type {Error} */ (error).message);
  }
}

/** @param {Json | undefined} scores */
const shown = (scores) => (scores ? ("accuracy" in scores ? percent(scores.accuracy) : number(scores.rmse, 4)) : "…");

/** @param {Run} run @param {string} part @param {Record<string, number>} [exact] The metrics at the cursor. */
function scoreNow({ frames, about }, part, exact) {
  const metric = `${part}_${about.data.classes ? "accuracy" : "loss"}`;
  const value = exact?.[metric] ?? frames[metric]?.[lastAtMost(frames.step, cursor())];
  const outputs = about.layers[about.layers.length - 1].units;
  return shown(about.data.classes ? { accuracy: value } : { rmse: Math.sqrt((2 * value) / outputs) });
}

/** @param {Run} run */
function table(run) {
  const { data, settings } = run.about;
  const counts = { train: data.training, validation: data.count - data.training - data.test };
  const parts = Object.entries(counts).filter(([, count]) => count);
  const onTest = (/** @type {Run} */ each, /** @type {string} */ name) =>
    data.test ? [each.stored?.unsealed ? shown(testOf(each)?.[name]) : "sealed"] : [];
  const isComparable = (/** @type {Run} */ each) =>
    JSON.stringify(each.about.settings.data) === JSON.stringify(settings.data);
  const own = state.runs.map((each, index) => [
    runTitle(index),
    ...parts.map(([part]) =>
      isComparable(each) ? scoreNow(each, part, each === run ? state.moment?.metrics : undefined) : "other data",
    ),
    ...onTest(each, "model"),
  ]);
  const baselines = Object.entries(baselineNames(run.about)).map(([name, title]) => [
    title,
    ...parts.map(([part]) => shown(baselinesOf(run)?.[part][name])),
    ...onTest(run, name),
  ]);
  const heads = [...parts, ...(data.test ? [["test", data.test]] : [])].map(
    ([part, count]) => `${part === "train" ? "training" : part} (${whole(Number(count))})`,
  );
  return [[data.classes ? "accuracy" : "root mean squared error", ...heads], ...own, ...baselines];
}

/** @param {Run} run @param {boolean} mayUnseal */
function sentence({ about, stored }, mayUnseal) {
  const goal = "A model is worth something if it beats both baselines on rows that it was not trained on.";
  if (!about.data.test) return goal;
  if (stored?.unsealed) return "The test score is the finished run’s. Choose between runs by validation, not by this.";
  return mayUnseal ? goal : `${goal} Only the run’s owner can unseal its test rows.`;
}

/** @type {Panel} */
export const score = {
  id: "score",
  title: "Score",
  place: "under",
  applies: (about) => about.kind === "network",
  mount(frame) {
    const cells = h("table", { class: "numbers scores" });
    /** @type {Run} */
    let latest;
    const opener = button("Unseal the test score", async () => {
      opener.disabled = true;
      await unseal(latest);
      opener.disabled = false;
    });
    opener.title = "Do this last. It saves the run, and its link then shows the test score and the worst test rows.";
    frame.tools.append(opener);
    const advised = advice();
    frame.body.append(sheet("Scores", cells));
    frame.body.after(advised.element);
    return {
      update({ opened, runs }, run) {
        latest = run;
        const mayUnseal = run.stored?.owned || !opened;
        showIf(opener, run.about.data.test && run.stopReason && mayUnseal && !run.stored?.unsealed);
        setRows(cells, table(run));
        colourRows(cells, runs.length);
        advised.sync(run);
        frame.say(sentence(run, mayUnseal));
      },
    };
  },
};
