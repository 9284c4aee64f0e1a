// Choosing and preparing the data.

import { h, showIf } from "../base/dom.js";
import { extent } from "../base/numbers.js";
import { Canvas } from "../draw/canvas.js";
import { classColor, palette, signedColor } from "../draw/palette.js";
import { chooseData, DATA_FOR, modelName } from "../state/presets.js";
import { change, dataSetOf, selectedSpec, setting } from "../state/setup.js";
import { isLayered, selectedRun, state } from "../state/store.js";
import { group, link, remark, section, segments, specSlider, when } from "./widgets.js";

const SIDE = 30;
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
      element.setAttribute("aria-pressed", String(dataSetOf(spec) === dataSet));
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

function caption() {
  const [dataSet, count] = [dataSetOf(selectedSpec()), selectedRun()?.about.data.count];
  return dataSet
    ? [dataSet.title, dataSet.credit].filter(Boolean).join(". ")
    : `Your own ${count} example${count === 1 ? "" : "s"}.`;
}

/** @param {string} knob */
export const knobSlider = (knob) =>
  when(() => knob in (dataSetOf(selectedSpec())?.knobs ?? {}), specSlider(`data.${knob}`));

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
  return section(
    "Data",
    thumbnails(),
    group(
      h("div", { class: "caption" }),
      remark(caption),
      when(() => dataSetOf(selectedSpec())?.knobs.points, resample),
    ),
    ...KNOBS.map(knobSlider),
    segments(
      "Rescale the inputs",
      scalings,
      (name) => (setting("data.scale") ?? "none") === name,
      (name) => change({ "data.scale": name }),
    ),
    when((about) => isLayered(about) && about.data.names.length === 3, features),
  );
}
