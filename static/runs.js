// The visitor's saved runs, each with a thumbnail of its error surface.

import { api } from "./base/api.js";
import { button, byId, h, setText, showIf } from "./base/dom.js";
import { ENDINGS, number, whole } from "./base/format.js";
import { ROOT } from "./base/root.js";
import "./carry.js";
import { Canvas } from "./draw/canvas.js";
import { paintField } from "./draw/contours.js";
import { dots, line, paintMarks } from "./draw/marks.js";
import { palette } from "./draw/palette.js";
import { MOST_RUNS } from "./state/setup.js";
import { listSweeps } from "./sweeps/list.js";

const [WIDTH, HEIGHT] = [256, 160];
const REFRESH = 1500; // milliseconds, while a run is training

/** @param {() => Promise<unknown>} action */
async function attempt(action) {
  try {
    await action();
    showComparison();
    showIf(byId("problem"), false);
  } catch (error) {
    setText(byId("problem"), /** @type {Error} */ (error).message);
    showIf(byId("problem"), true);
  }
}

/** @param {Canvas} picture @param {string} id */
async function paintThumbnail(picture, id) {
  const request = { runs: [id], plane: "pca", resolution: 41, budget_ms: 40, aspect: WIDTH / HEIGHT };
  // A model with one weight has no surface, and keeps a blank thumbnail.
  const surface = await api("POST", "/preview/surface", request).catch(() => null);
  if (!surface) return;
  const {
    x,
    y,
    z,
    paths: [path],
  } = surface;
  const share = (/** @type {number[]} */ ticks, /** @type {number} */ value) =>
    (value - ticks[0]) / (ticks[ticks.length - 1] - ticks[0]);
  /** @type {import("./draw/marks.js").Frame} */
  const frame = {
    left: 0,
    top: 0,
    width: WIDTH,
    height: HEIGHT,
    x: (u) => WIDTH * share(x, u),
    y: (v) => HEIGHT * (1 - share(y, v)),
  };
  const paint = () => {
    const context = picture.cleared(WIDTH, HEIGHT);
    paintField(context, frame, { x, y, z, name: "error" });
    paintMarks(context, frame, [
      line(path.x, path.y, palette.runs[0], { size: 2 }),
      dots(path.x.slice(-1), path.y.slice(-1), palette.runs[0]),
    ]);
  };
  paint();
  addEventListener("themechange", paint);
}

/** @param {Json} run */
function standing({ status, stop_reason, step, planned_steps, metrics, error }) {
  const ended = status === "failed" ? `failed: ${error}` : (ENDINGS[stop_reason] ?? "finished");
  const progress =
    stop_reason || status === "failed"
      ? `${ended} · ${whole(step)} updates`
      : `${status} · ${whole(step)} of ${whole(planned_steps)} updates`;
  const note = error && status !== "failed" ? `. ${error}` : "";
  return `${progress} · error ${number(metrics.train_loss)}${note}`;
}

function showComparison() {
  const [first, ...others] = [...document.querySelectorAll("input")]
    .filter((input) => input.checked)
    .map((input) => input.value);
  const compare = /** @type {HTMLButtonElement} */ (byId("compare"));
  const count = others.length + 1;
  showIf(byId("empty"), !byId("gallery").children.length);
  showIf(compare, byId("gallery").children.length > 1);
  compare.disabled = count < 2 || count > MOST_RUNS;
  setText(compare, compare.disabled ? `Tick 2 to ${MOST_RUNS} runs to compare` : `Compare ${count} runs`);
  compare.onclick = () =>
    location.assign(`${ROOT}/r/${first}?${new URLSearchParams(others.map((id) => ["with", id]))}`);
}

/** @param {Json} first */
function card(first) {
  let run = first;
  const path = `/runs/${run.id}`;
  const picture = new Canvas();
  const link = h("a", { href: run.share_url ?? run.url, class: "thumbnail" }, picture.canvas);
  const title = h("input", {
    "aria-label": "Name",
    placeholder: "Untitled run",
    maxlength: 200,
    value: run.title,
    title: "Click to rename",
  });
  const facts = h("p", { class: "muted" });
  /** @type {(method: string, suffix: string, body?: Json) => Promise<void>} */
  const send = (method, suffix, body) => attempt(async () => show(await api(method, path + suffix, body)));
  title.addEventListener("change", () => send("PATCH", "", { title: title.value }));
  const [hold, goOn, stop] = ["Pause", "Resume", "Cancel"].map((name) =>
    button(name, () => send("POST", `/${name.toLowerCase()}`)),
  );
  const fork = button("Fork", () =>
    attempt(async () =>
      byId("gallery").prepend(
        card(await api("POST", `${path}/fork`, { set: { title: `Fork of ${run.title || "a run"}`.slice(0, 200) } })),
      ),
    ),
  );
  const remove = button("Delete", () => {
    if (!confirm(`Delete “${run.title || "Untitled run"}”? Its links will stop working.`)) return;
    attempt(async () => {
      await api("DELETE", path);
      element.remove();
    });
  });
  const tick = h("label", {}, h("input", { type: "checkbox", value: run.id, onchange: showComparison }), "Compare");
  const created = h(
    "time",
    { class: "muted", datetime: run.created_at },
    new Date(run.created_at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }),
  );
  const element = h(
    "li",
    { class: "card" },
    link,
    title,
    facts,
    created,
    h("div", { class: "actions" }, hold, goOn, stop, fork, remove, tick),
  );

  let timer = 0;
  /** @param {Json} latest */
  function show(latest) {
    run = latest;
    const isActive = ["queued", "running"].includes(run.status);
    link.ariaLabel = `Open ${run.title || "the untitled run"}`;
    setText(facts, standing(run));
    showIf(hold, isActive);
    showIf(goOn, run.status === "paused");
    showIf(stop, isActive || run.status === "paused");
    clearTimeout(timer);
    if (isActive) timer = setTimeout(() => element.isConnected && send("GET", ""), REFRESH);
  }
  show(run);
  const observer = new IntersectionObserver(([{ isIntersecting }]) => {
    if (!isIntersecting) return;
    observer.disconnect();
    paintThumbnail(picture, run.id);
  });
  observer.observe(link);
  return element;
}

/** @param {string} query */
async function load(query) {
  const { items, next } = await api("GET", `/runs${query}`);
  byId("gallery").append(...items.map(card));
  showIf(byId("more"), next);
  byId("more").onclick = () => attempt(() => load(new URL(next).search));
}

function offerImport() {
  const picker = /** @type {HTMLInputElement} */ (byId("import-file"));
  const opener = /** @type {HTMLButtonElement} */ (byId("import"));
  opener.addEventListener("click", () => picker.click());
  picker.addEventListener("change", async () => {
    const [file, form] = [picker.files?.[0], new FormData()];
    if (!file) return;
    form.set("file", file);
    picker.value = "";
    opener.disabled = true;
    await attempt(async () => {
      const run = await api("POST", "/runs/import", form).catch((error) => {
        throw new Error(`“${file.name}” was not imported: ${error.message.replace(/^file: /, "")}`);
      });
      byId("gallery").prepend(card(run));
    });
    opener.disabled = false;
  });
}

offerImport();
attempt(() => Promise.all([load("?limit=24"), listSweeps(attempt)]));
