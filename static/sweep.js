// A sweep's page. It fills in as the cells end.

import { ApiError, api, pause } from "./base/api.js";
import { byId, copyText, h, menu, setChoices, setText, showIf } from "./base/dom.js";
import { number } from "./base/format.js";
import { pagePath, ROOT } from "./base/root.js";
import { watchSize } from "./draw/canvas.js";
import { PLOTLY_CONFIG } from "./draw/chores.js";
import { palette } from "./draw/palette.js";
import { RECONNECTING } from "./state/patience.js";
import { cellAddress, metricsOf, settingFields, titleOf, valuesText } from "./sweeps/cells.js";
import { figureOf } from "./sweeps/pictures.js";
import { isActive, standing } from "./sweeps/standing.js";
import { cellTable } from "./sweeps/table.js";

const path = `/sweeps/${pagePath().split("/")[2]}`;
/** @type {any} */
const plot = byId("plot");
const showTable = cellTable();
const metricMenu = menu("Measure", (metric) => {
  history.replaceState(null, "", `?${new URLSearchParams({ metric })}`);
  showPicture();
});
/** @type {Json} */
let sweep;

/** @param {string} [text] */
function complain(text = "") {
  setText(byId("problem"), text);
  showIf(byId("problem"), text);
}

async function showPicture() {
  if (!sweep) return;
  const metrics = metricsOf(sweep.results);
  const metric = metrics.find((name) => name === new URLSearchParams(location.search).get("metric")) ?? metrics[0];
  setChoices(
    metricMenu,
    metrics.map((name) => [name, titleOf(name)]),
    metric,
  );
  showIf(metricMenu, sweep.results.length);
  const { title, sentence, traces, layout } = figureOf(sweep, metric);
  setText(byId("picture-title"), title);
  setText(byId("sentence"), sweep.results.length ? `${sentence} A click opens the run.` : "No cell has ended yet.");
  const quiet = { gridcolor: `${palette.muted}22`, zeroline: false, automargin: true };
  const isNew = !plot.on;
  const look = {
    ...layout,
    xaxis: { ...quiet, ...layout.xaxis },
    yaxis: { ...quiet, ...layout.yaxis },
    width: plot.clientWidth,
    height: plot.clientHeight,
    margin: { l: 56, r: 16, t: 32, b: 48 },
    font: { family: palette.font, size: 12, color: palette.muted },
    hoverlabel: { bgcolor: palette.card, bordercolor: palette.muted, font: { color: palette.ink }, namelength: -1 },
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", itemsizing: "constant" },
    showlegend: true,
    paper_bgcolor: "transparent",
    plot_bgcolor: "transparent",
    hovermode: "closest",
    hoverdistance: 8,
    dragmode: false,
  };
  await Plotly.react(plot, traces, look, PLOTLY_CONFIG);
  if (isNew) plot.on("plotly_click", openCell);
}

/** @param {{points: Json[]}} click */
function openCell({ points: [{ customdata }] }) {
  if (Number.isInteger(customdata)) location.assign(cellAddress(sweep, customdata));
}

function showStanding() {
  /** @type {HTMLProgressElement} */ (byId("progress")).value = sweep.progress;
  setText(byId("standing"), standing(sweep));
  showIf(byId("cancel"), sweep.owned && isActive(sweep));
  const { best } = sweep;
  if (!best)
    return setText(byId("best"), sweep.done && !isActive(sweep) ? "There is no best cell: no setting ended well." : "");
  const values = Object.fromEntries(settingFields(sweep).map((field) => [field, best.values[field]]));
  byId("best").replaceChildren(
    h("b", {}, isActive(sweep) ? "Best so far: " : "Best: "),
    h("a", { href: cellAddress(sweep, best.cell) }, valuesText(values)),
    `, at ${number(best.value, 4)}. `,
    h("span", { class: "muted" }, best.note),
  );
}

/** Asks again for as long as the server cannot be reached. @param {string} address @returns {Promise<Json>} */
async function read(address) {
  for (; ; await pause(1000)) {
    try {
      const answer = await api("GET", address);
      complain();
      return answer;
    } catch (error) {
      if (!(error instanceof ApiError) || error.status) throw error;
      complain(RECONNECTING);
    }
  }
}

async function follow() {
  sweep = await read(path);
  for (let drawn = -1; ;) {
    const began = performance.now();
    showStanding();
    if (drawn !== sweep.done || !isActive(sweep)) {
      drawn = sweep.done;
      showTable(sweep);
      await showPicture();
    }
    if (!isActive(sweep)) return;
    // Drawing takes a third of the time at most, and a hidden tab holds no connection.
    do await pause(Math.min(2000, 100 + 2 * (performance.now() - began)));
    while (document.hidden);
    const news = await read(`${path}/results?after=${sweep.done}&wait=1`);
    sweep = { ...sweep, ...news, results: sweep.results.concat(news.results) };
  }
}

byId("metric").append(metricMenu);
byId("csv").setAttribute("href", `${ROOT}/api/v1${path}/results.csv`);
byId("cancel").addEventListener("click", () => api("POST", `${path}/cancel`).catch((error) => complain(error.message)));
byId("share").addEventListener("click", async () => {
  const isCopied = await copyText(location.href);
  const shows = sweep?.spec.base.data?.id ? " It opens these runs, with the columns that they use." : "";
  setText(byId("copied"), (isCopied ? "The link is on your clipboard." : "Share this page’s address.") + shows);
});
watchSize(plot.parentElement, showPicture);
addEventListener("themechange", showPicture);
follow().catch((error) => complain(error.message));
