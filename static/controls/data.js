// Choosing and preparing the data.

import { h, showIf } from "../base/dom.js";
import { counted, some, whole } from "../base/format.js";
import { extent } from "../base/numbers.js";
import { Canvas } from "../draw/canvas.js";
import { classColor, palette, signedColor } from "../draw/palette.js";
import { datasets } from "../state/own-data.js";
import { chooseData, DATA_FOR, modelName } from "../state/presets.js";
import { change, dataSetOf, selectedSpec, setting } from "../state/setup.js";
import { isLayered, selectedRun, state } from "../state/store.js";
import { openUploads } from "../uploads/dialog.js";
import { group, link, remark, section, segments, specSlider, when } from "./widgets.js";

const SIDE = 30;
const MOST_NAMED = 6;
const KNOBS = ["points", "noise", "arms", "correlation", "spread", "offset"];

/** @type {[string, string][]} */
const TERMS = [
  ["x1", "x₁"],
  ["x2", "x₂"],
  ["x1^2", "x₁²"],
  ["x2^2", "x₂²"],
  ["x1*x2", "x₁x₂"],
  ["sin(x1)", "sin x₁"],
  ["sin(x2)", "sin x₂"],
];

/** @param {CanvasRenderingContext2D} context @param {Json} dataSet @param {boolean} isForNeuron */
function paintThumbnail(context, { sample, image, classes, inputs }, isForNeuron) {
  context.fillStyle = palette.ink;
  if (image) {
    const pixel = SIDE / image.length;
    for (const [r, row] of image.entries()) {
      for (const [c, ink] of row.entries()) {
        context.globalAlpha = ink / 16;
        context.fillRect(c * pixel, r * pixel, pixel, pixel);
      }
    }
    return;
  }
  /** @type {number[][]} */
  const [x, y] = [0, 1].map((k) => (k < inputs ? sample.x.map((/** @type {number[]} */ row) => row[k]) : sample.y));
  const [across, up] = [extent(x), extent(y)];
  for (const [k, target] of sample.y.entries()) {
    if (inputs > 1 && !isForNeuron) context.fillStyle = classes ? classColor(target) : signedColor(1.5 * target);
    const size = x.length > 30 ? 2 : 3;
    context.fillRect(
      (SIDE * (x[k] - across[0])) / (across[1] - across[0]) - size / 2,
      (SIDE * (up[1] - y[k])) / (up[1] - up[0]) - size / 2,
      size,
      size,
    );
  }
}

/** @param {string} name @returns {Control} */
function thumbnail(name) {
  const [dataSet, picture] = [state.catalog.data_sets[name], new Canvas()];
  const title = dataSet?.title ?? "Draw your own";
  const attributes = { type: "button", title, "aria-label": title, onclick: () => chooseData(name) };
  const element = h("button", attributes, dataSet ? picture.canvas : "✎");
  /** @type {unknown} */
  let paintedWith;
  return {
    element,
    sync() {
      const [about, spec] = [selectedRun()?.about, selectedSpec()];
      showIf(element, about && DATA_FOR[modelName(about)].includes(name));
      element.setAttribute("aria-pressed", String(dataSetOf(spec) === dataSet && !spec.data?.id));
      if (dataSet && !element.hidden && paintedWith !== palette) {
        paintThumbnail(picture.cleared(SIDE, SIDE), dataSet, DATA_FOR.neuron.includes(name));
        paintedWith = palette;
      }
    },
  };
}

/** @returns {Control} */
function thumbnails() {
  const all = [...new Set([...DATA_FOR.neuron, ...DATA_FOR.network])].map(thumbnail);
  return {
    element: h(
      "div",
      { class: "thumbnails", role: "group", "aria-label": "Data set" },
      ...all.map((each) => each.element),
    ),
    sync(now) {
      for (const each of all) each.sync(now);
    },
  };
}

/** @returns {string[]} */
const chosenTerms = () => setting("data.terms") ?? (setting("data.degree") > 1 ? [] : ["x1", "x2"]);

/** @param {string} term */
function toggleTerm(term) {
  const terms = TERMS.map(([each]) => each).filter((each) => chosenTerms().includes(each) !== (each === term));
  if (terms.length) change({ "data.terms": terms, "data.degree": 1 });
}

/** What was used of the visitor's table, and what was not. @param {About} about */
function uploadCaption({ data, settings: { data: chosen } }) {
  const dataset = datasets.get(chosen.id);
  const filled = data.columns
    .filter(({ missing }) => missing)
    .map(({ name, missing }) => `${name} (${whole(missing)})`);
  const unused = (dataset?.columns ?? [])
    .map((/** @type {Json} */ column) => column.name)
    .filter((/** @type {string} */ name) => name !== chosen.target && !chosen.features.includes(name));
  const { without_target = 0, without_feature = 0 } = data.left_out ?? {};
  return [
    `${dataset ? `${dataset.name}: ` : ""}${chosen.target} from ${counted(chosen.features.length, "column")}, in ${whole(data.count)} rows.`,
    unused.length && `Not used: ${some(unused, MOST_NAMED)}.`,
    filled.length && `Gaps filled: ${some(filled, MOST_NAMED)}.`,
    without_target && `Rows left out for lack of a target: ${whole(without_target)}.`,
    without_feature && `Rows left out for a gap: ${whole(without_feature)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function caption() {
  const about = selectedRun()?.about;
  if (about?.settings.data.id) return uploadCaption(about);
  const [dataSet, count] = [dataSetOf(selectedSpec()), selectedRun()?.about.data.count];
  return dataSet
    ? [dataSet.title, dataSet.credit].filter(Boolean).join(". ")
    : `Your own ${counted(count ?? 0, "example")}.`;
}

/** @param {string} knob */
export const knobSlider = (knob) =>
  when(() => knob in (dataSetOf(selectedSpec())?.knobs ?? {}), specSlider(`data.${knob}`));

// In a low window they would push the learning rate out of sight.
let showsKnobs = matchMedia("(min-height: 850px), (max-width: 1100px)").matches;

/** The controls that shape the data, and the button that folds them away. @param {Control[]} controls @returns {Control[]} */
function folding(...controls) {
  const knobs = when(() => showsKnobs, group(h("div", { class: "section" }), ...controls));
  const { element } = link("adjust", () => {
    showsKnobs = !showsKnobs;
    for (const each of [toggle, knobs]) each.sync(state);
  });
  /** @type {Control} */
  const toggle = { element, sync: () => element.setAttribute("aria-expanded", String(showsKnobs)) };
  return [toggle, knobs];
}

export function dataControls() {
  /** @type {[string, string][]} */
  const scalings = [
    ["none", "Raw"],
    ["center", "Centre"],
    ["standardize", "Standardize"],
    ["whiten", "Whiten"],
  ];
  const features = segments("Input features", TERMS, (term) => chosenTerms().includes(term), toggleTerm);
  const resample = link("new sample", () => change({ "data.seed": (setting("data.seed") ?? setting("seed")) + 1 }));
  features.element.classList.add("chips");
  const own = link("Use your own table…", () => openUploads());
  own.element.classList.add("beside-heading");
  const [toggle, knobs] = folding(
    ...KNOBS.map(knobSlider),
    segments(
      "Rescale the inputs",
      scalings,
      (name) => (setting("data.scale") ?? "none") === name,
      (name) => change({ "data.scale": name }),
    ),
    when((about) => isLayered(about) && about.data.names.length === 3, features),
  );
  return section(
    "Data",
    when(({ settings }) => !settings.data.id, own),
    thumbnails(),
    group(
      h("div", { class: "caption" }),
      remark(caption),
      when(() => dataSetOf(selectedSpec())?.knobs.points, resample),
      toggle,
    ),
    when(
      ({ settings }) => settings.data.id,
      link("Columns, or another table…", () => openUploads(selectedSpec().data)),
    ),
    knobs,
  );
}
