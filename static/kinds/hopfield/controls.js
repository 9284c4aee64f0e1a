// A Hopfield net's set-up: what it stores, and the cue.

import { h } from "../../base/dom.js";
import { indexes } from "../../base/numbers.js";
import { dropdown, group, link, remark, section, specCheckbox, specSlider, when } from "../../controls/widgets.js";
import { Canvas } from "../../draw/canvas.js";
import { palette } from "../../draw/palette.js";
import { change, setting } from "../../state/setup.js";
import { selectedRun, state } from "../../state/store.js";
import { asRows, patternName, pictures, store } from "./patterns.js";

const PIXEL = 3;
const PICTURE_SHAPE = "10,10";
const SHAPES = ["3,3", "3,4", "6,6", PICTURE_SHAPE, "16,16", "24,24", "32,32"];

const about = () => /** @type {Run} */ (selectedRun()).about;

/** @returns {unknown[]} */
const given = () => setting("patterns");

/** The last pattern stays, because a net needs one. @param {number} index */
function forget(index) {
  if (given().length + setting("random_patterns") > 1) store({ patterns: given().toSpliced(index, 1) });
}

/** Store one more, and recall it. @param {unknown} pattern */
function add(pattern) {
  store({ patterns: [...given(), pattern] });
  cueWith([given().length - 1]);
}

/** A mixture is left undamaged, to show that it is a minimum itself. @param {number[]} patterns */
function cueWith(patterns) {
  const erase = setting("cue.erase");
  change({
    cue: patterns.length > 1 ? { patterns, noise: 0 } : { patterns, erase, noise: setting("cue.noise") || null },
  });
}

/** @param {string} name @returns {Control} */
function thumbnail(name) {
  const picture = new Canvas();
  const onclick = () => (given().includes(name) ? forget(given().indexOf(name)) : add(name));
  const element = h("button", { type: "button", title: name, "aria-label": name, onclick }, picture.canvas);
  return {
    element,
    sync() {
      element.setAttribute("aria-pressed", String(given().includes(name)));
      const rows = pictures()[name];
      const context = picture.cleared(PIXEL * rows[0].length, PIXEL * rows.length);
      context.fillStyle = given().includes(name) ? palette.ink : palette.muted;
      for (const [r, row] of rows.entries())
        for (const [c, mark] of [...row].entries())
          if (mark === "#") context.fillRect(PIXEL * c, PIXEL * r, PIXEL, PIXEL);
    },
  };
}

/** Patterns cannot change their size, so another grid starts afresh. @param {string} chosen */
function resize(chosen) {
  const shape = chosen.split(",").map(Number);
  const patterns = chosen === PICTURE_SHAPE ? state.catalog.kinds.hopfield.usual : [];
  const random_patterns = patterns.length ? 0 : Math.max(2, Math.round((shape[0] * shape[1]) / 20));
  store({ shape, patterns, random_patterns, biases: null, cue: {}, stop: {} });
}

export function memoryControls() {
  const shapes = () => [...new Set([...SHAPES, String(about().shape)])];
  const thumbnails = h("div", { class: "thumbnails pictures", role: "group", "aria-label": "Pictures to store" });
  const random = specSlider("random_patterns", {
    set: (path, count) => store({ [path]: Math.max(count, Number(!given().length)) }),
  });
  const stores = group(
    h("div", { class: "stores" }),
    dropdown(
      "Units",
      () => shapes().map((shape) => [shape, shape.replace(",", " × ")]),
      () => String(about().shape),
      resize,
    ),
    when(({ shape }) => String(shape) === PICTURE_SHAPE, group(thumbnails, ...Object.keys(pictures()).map(thumbnail))),
    link("+ Add a blank pattern to draw on", () => add(asRows([], about().shape))),
    when(
      ({ settings: { cue, patterns }, stored }) =>
        stored > 1 && cue.patterns?.length === 1 && cue.patterns[0] < patterns.length,
      link("− Forget the cue’s pattern", () => forget(about().settings.cue.patterns[0])),
    ),
    random,
  );
  return section(
    "Memories",
    when(({ stored }) => stored, stores),
    when(
      ({ stored }) => !stored,
      remark(() => "This net’s weights were given, so it stores no patterns."),
    ),
  );
}

export function cueControls() {
  const chosen = () => String(about().settings.cue.patterns ?? "own");
  /** @returns {[string, string][]} */
  const choices = () => {
    const { stored, patterns } = about();
    const all = [...indexes(patterns.length).map(String), ...(stored > 2 ? ["0,1,2"] : []), chosen()];
    const nameOf = (/** @type {string} */ cue) =>
      cue === "own"
        ? "your own"
        : cue.includes(",")
          ? `a mixture of ${cue.split(",").length}`
          : patternName(about(), Number(cue));
    return [...new Set(all)].map((cue) => [cue, nameOf(cue)]);
  };
  return section(
    "Cue",
    when(
      ({ stored }) => stored,
      dropdown("Start from", choices, chosen, (cue) => cueWith(cue.split(",").map(Number))),
    ),
    specSlider("cue.noise"),
    specSlider("cue.erase", { set: (path, share) => change({ [path]: share, "cue.noise": setting("cue.noise") }) }),
    specCheckbox("Visit the units in a random order", "shuffle"),
    link("New noise and order", () => change({ seed: setting("seed") + 1, pattern_seed: setting("pattern_seed") })),
  );
}
