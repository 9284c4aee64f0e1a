// The next update of a single neuron or on a typed surface, as a formula with its numbers filled in.

import { h, setRows, setText, showIf } from "../base/dom.js";
import { factor, number, vector, whole } from "../base/format.js";
import { palette } from "../draw/palette.js";
import { lastStep, runTitle, selectedIndex, state } from "../state/store.js";

/** @param {About} about */
export const isOneNeuron = ({ layers, start }) => layers.length === 1 && layers[0].units === 1 && start !== null;

/** @type {Record<string, [string, string]>} Each output's function, and its slope in terms of y. */
const OUTPUTS = { linear: ["w · x", ""], sigmoid: ["σ(w · x)", " y(1 − y)"], tanh: ["tanh(w · x)", " (1 − y²)"] };

const SAMPLING = [
  "Draw a momentum p at random.",
  "Leap: p ← p − h ∂E/∂w;  w ← w + h p",
  "Keep the new w with the chance exp(−β × the rise of E + p²/2).",
];

/** Any optimizer but the plain one: its rule, and what goes into and comes out of it. @param {About} about @param {Json} update */
function ruleLines({ settings: { optimizer, noise } }, { rate, batch_gradient, memory }) {
  const remembered = Object.keys(memory.after).map(
    (name) => `${name}: ${vector(memory.before[name])} → ${vector(memory.after[name])}`,
  );
  const altered = [noise && "plus noise", optimizer.clip && `clipped to ${optimizer.clip}`].filter(Boolean).join(", ");
  const gradient = `g = ${vector(batch_gradient, 4)}${altered && `, ${altered}`}`;
  return [
    state.catalog.optimizers[optimizer.name].formula,
    [`ε = ${number(rate, 4)}`, gradient, ...remembered].join(";  "),
  ];
}

/** @param {Run} run @param {Moment} moment */
function equations({ about, frames }, { weights, update }) {
  const { rate, batch, inputs, targets, outputs, slopes, change, batch_gradient } = update;
  const w = /** @type {number[]} */ (weights);
  const isPenalised = frames.penalty.some(Boolean);
  const result = `w + Δw = ${vector(w, 4)} + ${vector(change, 4)} = ${vector(
    w.map((value, k) => value + change[k]),
    4,
  )}`;
  const { name, clip } = about.settings.optimizer;
  if (name !== "sgd" || clip || !inputs) return [...ruleLines(about, update), result];
  const [output, slopeTerm] = OUTPUTS[about.layers[0].activation];
  const slope = about.loss === "squared" ? slopeTerm : "";
  if (batch > 1 || isPenalised) {
    const gradient = `∂E/∂w = −mean of (t − y)${slope} x${isPenalised ? " + the penalty’s slope" : ""} = ${vector(batch_gradient, 4)}`;
    const plainStep = batch_gradient.map((/** @type {number} */ each) => -rate * each);
    const shrunk = vector(plainStep) === vector(change) ? "" : ", then L1 shrinks each weight";
    return [
      gradient,
      `Δw = −ε ∂E/∂w = −${number(rate, 4)} × ${vector(batch_gradient, 4)} = ${vector(plainStep, 4)}${shrunk}`,
      result,
    ];
  }
  const x = vector(about.bias ? [...inputs[0], 1] : inputs[0], 4);
  const terms = `${number(rate, 4)} × (${number(targets[0], 4)} − ${factor(outputs[0])})${slope && ` × ${number(slopes[0], 4)}`} × ${x}`;
  return [
    `y = ${output} = ${output.replace("w · x", `${vector(w, 4)} · ${x}`)} = ${number(outputs[0], 4)}`,
    `Δw = ε (t − y)${slope} x = ${terms} = ${vector(change, 4)}`,
    result,
  ];
}

/** @param {Json} update @returns {string[][]} */
const examples = ({ rows, inputs, targets, outputs }) => [
  ["example", "x", "t", "y", "t − y"],
  ...rows.map((/** @type {number} */ row, /** @type {number} */ k) => [
    String(row + 1),
    vector(inputs[k], 4),
    ...[targets[k], outputs[k], targets[k] - outputs[k]].map((value) => number(value, 4)),
  ]),
];

/** @type {Panel} */
export const formula = {
  id: "formula",
  title: "The next update",
  place: "under",
  applies: (about) => isOneNeuron(about) || about.kind === "function",
  needs: () => ({ show: ["update"] }),
  mount(frame) {
    const lines = [h("p"), h("p"), h("p")];
    const [which, table] = [h("span", { class: "swatched" }), h("table", { class: "numbers" })];
    frame.tools.append(which);
    frame.body.append(
      h("div", { class: "equations", tabindex: 0, role: "group", "aria-label": "Equations" }, ...lines),
      table,
    );
    return {
      update({ moment, view }, run) {
        if (moment && !moment.update && run.about.settings.posterior) {
          for (const [k, text] of SAMPLING.entries()) setText(lines[k], text);
          setText(which, `${runTitle(selectedIndex())}: sampling`);
          frame.report("");
        }
        if (!moment?.update) return;
        const { batch, rows } = moment.update;
        const using =
          batch === 1
            ? `example ${rows?.[0] + 1}`
            : `${batch === run.about.data.training ? "all " : ""}${whole(batch)} examples`;
        const name = moment.step < lastStep(run) ? `update ${whole(moment.step + 1)}` : "if it went on";
        setText(which, `${runTitle(selectedIndex())}: ${name}${rows ? `, ${using}` : ""}`);
        which.style.setProperty("--swatch", palette.runs[selectedIndex()]);
        for (const [k, text] of equations(run, moment).entries()) setText(lines[k], text);
        const notes = [
          run.about.bias && "The bias is the last weight, on an input that is always 1.",
          run.about.loss_scale !== 1 && "t and y are standardized here.",
        ];
        frame.report(
          [...notes, batch > 1 && !view.enlarged && "Enlarge to see each example."].filter(Boolean).join(" "),
        );
        showIf(table, view.enlarged && rows);
        if (view.enlarged && rows) setRows(table, examples(moment.update));
      },
    };
  },
};
