// Every unit at every step of one sequence, and the three matrices that all steps share.

import { number } from "../../base/format.js";
import { indexes, linspace, remembered } from "../../base/numbers.js";
import { bytesOf } from "../../draw/canvas.js";
import { Chart } from "../../draw/chart.js";
import { palette } from "../../draw/palette.js";
import { matrixScene } from "../../draw/tiles.js";
import { choice } from "../../panels/choice.js";
import { option } from "../../state/store.js";
import { onNewMoment } from "./pacing.js";
import { needsSequence, sequencePicker, visible } from "./sequence.js";

const GATES = ["i", "f", "g", "o"];
const SLOWLY = 100; // milliseconds between pictures of the weights during playback
const TICK = 11; // pixels that a symbol needs on an axis

/** @type {Record<string, {name: string, sentence: string, look: Json}>} */
const PARTS = {
  hidden: { name: "state h", sentence: "A row that keeps its colour is remembering something.", look: { limit: 1 } },
  memory: { name: "cell c", sentence: "A cell holds its value until its gates change it.", look: {} },
  forget: {
    name: "forget gate",
    sentence: "The stronger the shade, the more a cell keeps.",
    look: { limit: 1, ink: true },
  },
};

/** @param {number} steps @returns {[number, string][]} */
const counted = (steps) => linspace(0, steps - 1, 6).map((t) => [Math.round(t), String(Math.round(t) + 1)]);

/** @param {Json} found @param {About} about @param {string} part @param {number} width @param {unknown} _palette */
function statesScene(found, { sequences }, part, width, _palette) {
  /** @type {string[]} */
  const read = found.inputs.map((/** @type {number} */ code) => visible(sequences.symbols[code]));
  const columns = read.map((symbol, t) => `${symbol} (step ${t + 1})`);
  const look = { name: PARTS[part].name, x: "input", y: "unit", columns, stretch: true, ...PARTS[part].look };
  const scene = matrixScene(found[part], look);
  const fits = read.length * TICK * Math.max(...read.map((symbol) => [...symbol].length)) <= width;
  const x = fits
    ? { title: "input, step by step", ticks: [...read.entries()] }
    : { title: "time step", ticks: counted(read.length) };
  return { ...scene, x: { ...scene.x, ...x } };
}

/** @type {Panel} */
export const states = {
  id: "rnn-states",
  title: "Hidden states",
  applies: () => true,
  needs: needsSequence,
  mount(frame) {
    const [chart, sceneFor] = [new Chart(frame), remembered(statesScene)];
    const [partChoice, syncPicker] = [choice(frame, "part", "Part of the state"), sequencePicker(frame)];
    return {
      update: onNewMoment(({ moment }, { about }) => {
        const found = moment?.unrolled;
        if (!found) return;
        const part = partChoice(Object.keys(PARTS).flatMap((key) => (found[key] ? [[key, PARTS[key].name]] : [])));
        syncPicker(about, found.sequence);
        chart.show(sceneFor(found, about, part, chart.frame?.width ?? 400, palette));
        frame.say(PARTS[part].sentence);
        /** @type {number[]} */
        const all = found.hidden.flat();
        const flat = all.filter((value) => Math.abs(value) > 0.95).length / all.length;
        frame.report(`${Math.round(100 * flat)}% of the states h lie beyond ±0.95, where tanh is nearly flat.`);
      }),
      destroy: () => chart.destroy(),
    };
  },
};

/** @type {[string, string][]} */
const MATRICES = [
  ["recurrent", "W rec"],
  ["input", "W in"],
  ["output", "W out"],
];

/** @param {Picture & {name: string}} found @param {About} about @param {unknown} _palette */
function weightsScene({ name, shape: [height, width], scale, levels }, { sequences, settings }, _palette) {
  const bytes = bytesOf(levels);
  const values = indexes(height).map((j) => indexes(width).map((i) => scale * (bytes[j * width + i] / 127.5 - 1)));
  const isGated = settings.model.cell === "lstm" && name !== "output";
  const gate = (/** @type {number} */ j) => `${GATES[Math.floor((4 * j) / height)]} ${(j % (height / 4)) + 1}`;
  const scene = matrixScene(values, {
    name: "weight ≈",
    x: name === "input" ? "from input" : "from unit",
    y: name === "output" ? "to answer" : isGated ? "to gate" : "to unit",
    columns: name === "input" ? sequences.symbols.map(visible) : undefined,
    rows: name === "output" ? sequences.answers.map(visible) : isGated ? indexes(height).map(gate) : undefined,
    stretch: true,
  });
  /** @type {Axis["ticks"]} */
  const ticks = isGated
    ? GATES.map((name, k) => [0.5 - ((k + 0.5) * height) / 4, name])
    : scene.y.ticks?.filter((_, k, all) => all.length <= 8 || k % 2);
  return { ...scene, y: { ...scene.y, ticks } };
}

/** @type {Panel} */
export const sharedWeights = {
  id: "rnn-weights",
  title: "Shared weights",
  applies: () => true,
  needs() {
    const [name] = MATRICES.find(([each]) => each === option("rnn-weights", "matrix", String())) ?? MATRICES[0];
    return { show: ["matrix"], focus: { "rnn.matrix": name } };
  },
  mount(frame) {
    const [chart, sceneFor] = [new Chart(frame), remembered(weightsScene)];
    const matrixChoice = choice(frame, "matrix", "Matrix");
    return {
      update: onNewMoment(({ moment }, { about }) => {
        matrixChoice(MATRICES);
        frame.say("Every step uses this one matrix.");
        if (!moment?.matrix) return;
        const { shape, whole, scale } = moment.matrix;
        chart.show(sceneFor(moment.matrix, about, palette));
        const part = String(shape) === String(whole) ? "" : `${shape.join(" × ")} of `;
        frame.report(`${part}${whole.join(" × ")} weights, up to ±${number(scale)}`);
      }, SLOWLY),
      destroy: () => chart.destroy(),
    };
  },
};
