// Backpropagation by hand: one example, one layer and one unit at a time, with every number filled in.

import { h, iconButton, menu, setChoices, setRows, setText, setValue } from "../../base/dom.js";
import { factor, number, spoken, whole } from "../../base/format.js";
import { indexes } from "../../base/numbers.js";
import { isLayered, selectedRun, setOptions } from "../../state/store.js";
import { numbered } from "../choice.js";
import { focusOf, inputName, layerName, unitFocus } from "./focus.js";

const MOST_TERMS = 16;
const WHILE_PLAYING = 120; // milliseconds between updates: nobody reads faster

/** @param {number[]} left @param {number[]} right */
function products(left, right) {
  const shown = left.length > MOST_TERMS ? 3 : left.length;
  const terms = left.slice(0, shown).map((value, k) => `${factor(value)}×${factor(right[k])}`);
  return [...terms, ...(left.length > shown ? [`… (${left.length - shown} more)`] : [])].join(" + ");
}

/** @type {Record<string, string>} */
const LOSSES = {
  squared: "½ Σ (y − t)²",
  cross_entropy: "cross-entropy",
  hinge: "Σ max(0, margin + z − z of the true class)",
};

/** @param {About} about @param {Json} found @param {number[]} below */
function forwardLines(about, { layer, unit, layers, weights, targets, loss }, below) {
  const [{ sums, activities }, { activation, inputs }] = [layers[layer], about.layers[layer]];
  const bias = about.bias ? ` + ${factor(weights[inputs])}` : "";
  const formula =
    activation === "softmax" ? "exp(z) / Σ exp(z)" : activation === "linear" ? "z" : `${spoken(activation)}(z)`;
  const error =
    layer === layers.length - 1
      ? `;  t = ${number(targets[unit], 4)};  E = ${LOSSES[about.loss]} = ${number(loss, 4)}`
      : "";
  return [
    `z = Σ w x${about.bias ? " + b" : ""} = ${products(weights.slice(0, inputs), below)}${bias} = ${number(sums[unit], 4)}`,
    `y = ${formula} = ${number(activities[unit], 4)}${error}`,
  ];
}

/** @param {About} about @param {Json} found */
function backwardLines(about, { layer, unit, layers, outgoing, targets }) {
  const { activities, slopes, deltas } = layers[layer];
  const [slope, residual] = [factor(slopes[unit]), `${number(activities[unit], 4)} − ${factor(targets[unit])}`];
  let rule = `(y − t) f′(z) = (${residual}) × ${slope}`;
  if (layer < layers.length - 1)
    rule = `f′(z) Σ w δ above = ${slope} × (${products(outgoing, layers[layer + 1].deltas)})`;
  else if (about.loss === "cross_entropy") rule = `y − t = ${residual}`;
  else if (about.loss === "hinge")
    rule = targets[unit] ? "−(the number of classes within the margin)" : "1 within the margin, else 0";
  else if (about.layers[layer].activation === "softmax") rule = "y ((y − t) − Σ y (y − t))";
  const { positions = 1 } = about.layers[layer];
  const summed = positions > 1 ? `, summed over all ${positions} positions` : "";
  return [
    `δ = ∂E/∂z = ${rule} = ${number(deltas[unit], 4)}`,
    `∂E/∂w = δ x for each incoming weight${about.bias ? ", and ∂E/∂b = δ" : ""}${summed}`,
  ];
}

/** @param {About} about @param {Json} found @param {number[]} below @param {boolean} isForward */
function tables(about, { layer, unit, layers, weights, gradient, numerical }, below, isForward) {
  const cells = (/** @type {number[]} */ values, /** @type {number} */ known) =>
    values.map((value, k) => (isForward && k >= known ? "" : number(value, 4)));
  const { sums, activities, deltas } = layers[layer];
  const units = [...new Set([...indexes(Math.min(sums.length, MOST_TERMS)), unit])];
  const inputs = indexes(weights.length).filter((k) => numerical[k] !== null || k < MOST_TERMS);
  const named = (/** @type {number} */ k) => (k < below.length ? inputName(about, layer, k) : "bias");
  return [
    [
      ["unit", "z", "y", "δ"],
      ...units.map((k) => [`${k === unit ? "▸ " : ""}${k + 1}`, ...cells([sums[k], activities[k], deltas[k]], 2)]),
    ],
    [
      ["from", "x", "w", "∂E/∂w", "numerical"],
      ...inputs.map((k) => [named(k), ...cells([below[k] ?? 1, weights[k], gradient[k], numerical[k]], 2)]),
    ],
  ];
}

/** @type {Panel} */
export const backprop = {
  id: "backprop",
  title: "Backpropagation",
  place: "under",
  applies: isLayered,
  needs: () => ({ show: ["backprop"], focus: unitFocus(selectedRun()?.about) }),
  mount(frame) {
    let [stage, shownAt] = [0, 0];
    const set = (/** @type {string} */ name, /** @type {number} */ value) =>
      setOptions("backprop", { [name]: Math.max(0, Math.round(value) || 0) });
    const example = h("input", {
      type: "number",
      min: 1,
      "aria-label": "Training example",
      title: "Training example",
      oninput: () => set("example", example.valueAsNumber - 1),
    });
    const [stages, units] = [
      menu("Stage", (value) => set("stage", Number(value))),
      menu("Unit", (value) => set("unit", Number(value))),
    ];
    const [back, on] = [
      iconButton("‹", "Previous stage", () => set("stage", stage - 1)),
      iconButton("›", "Next stage", () => set("stage", stage + 1)),
    ];
    frame.tools.append(back, stages, on, units, h("label", {}, "example ", example));
    const [lines, grids] = [
      [h("p"), h("p")],
      [h("table", { class: "numbers" }), h("table", { class: "numbers" })],
    ];
    const sheet = { class: "worksheet", tabindex: 0, role: "group", "aria-label": "The numbers of this stage" };
    frame.body.append(h("div", sheet, h("div", { class: "equations" }, ...lines), ...grids));
    return {
      update({ moment, playing }, { about }) {
        const focus = focusOf(about);
        const names = about.layers.map((_, layer) => layerName(about, layer));
        stage = focus.stage;
        setChoices(
          stages,
          numbered([...names.map((name) => `forward: ${name}`), ...names.map((name) => `back: ${name}`).reverse()]),
          stage,
        );
        setChoices(units, numbered(indexes(about.layers[focus.layer].units).map((k) => `unit ${k + 1}`)), focus.unit);
        setValue(example, String(focus.example + 1));
        [back.disabled, on.disabled] = [stage === 0, stage === 2 * names.length - 1];
        frame.say(
          about.loss === "squared"
            ? "The squared error here carries a ½. Textbooks that leave it out get twice these δ and gradients."
            : "Step forward through the layers, then back. Each δ is made from those of the layer above.",
        );

        const found = moment?.backprop;
        if (!moment || found?.layer !== focus.layer || (playing && performance.now() - shownAt < WHILE_PLAYING)) return;
        shownAt = performance.now();
        const { below } = found;
        const texts = focus.isForward ? forwardLines(about, found, below) : backwardLines(about, found);
        for (const [k, text] of texts.entries()) setText(lines[k], text);
        for (const [k, rows] of tables(about, found, below, focus.isForward).entries()) setRows(grids[k], rows);
        const where = (about.layers[found.layer].positions ?? 1) > 1 ? `, at position ${found.position + 1},` : "";
        frame.report(
          `Row ${whole(found.row + 1)}${where} after update ${whole(moment.step)}. “Numerical” is (E(w + h) − E(w − h)) / 2h, with h = 10⁻⁶.`,
        );
      },
    };
  },
};
