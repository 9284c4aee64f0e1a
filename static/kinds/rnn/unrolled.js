// The net unrolled in time: a copy for each step, all with the same three matrices, and the gradient flowing back.

import { number, percent, whole } from "../../base/format.js";
import { clamp, indexes, remembered } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { arrow, dots, label } from "../../draw/marks.js";
import { palette } from "../../draw/palette.js";
import { Tiling, tilesScene } from "../../draw/tiles.js";
import { choice } from "../../panels/choice.js";
import { onNewMoment } from "./pacing.js";
import { needsSequence, sequencePicker, visible } from "./sequence.js";

const COLUMN = 54; // pixels that a step needs
const FADED = 6; // powers of ten over which a backward arrow thins to nothing
/** Heights in the picture, in which a state's box reaches from −1 to 1. */
const ROWS = { input: -2.6, back: -0.55, across: 0.35, guess: 2.3, chance: 2.75, target: 3.35 };

/** The steps on show. −1 stands for those left out. @param {number} length @param {number} room @param {string} part */
function shownSteps(length, room, part) {
  if (length <= room) return indexes(length);
  if (part !== "ends") return indexes(room).map((k) => Math.min(Number(part) * room, length - room) + k);
  const gap = Math.floor((room - 1) / 2);
  return indexes(room).map((k) => (k < gap ? k : k === gap ? -1 : length - room + k));
}

/** @param {number} length @param {number} room @returns {[string, string][]} */
const partsOf = (length, room) =>
  length <= room
    ? [["0", ""]]
    : [
        ["ends", "both ends"],
        ...indexes(Math.ceil(length / room)).map((k) => {
          const steps = shownSteps(length, room, String(k));
          return /** @type {[string, string]} */ ([String(k), `steps ${steps[0] + 1}–${steps[room - 1] + 1}`]);
        }),
      ];

/** @param {number} x @param {number} y @param {string} text @param {string} [color] @returns {Mark} */
const centred = (x, y, text, color) => ({ ...label(x, y, text, color), centred: true });

/** @typedef {{x: number, half: number, pitch: number, y(height: number): number}} Place Of one step's copy. */

/** What a step reads and answers. @param {Json} found @param {About} about @param {number} t @param {Place} place */
function readAndAnswer(found, { sequences: { symbols, answers } }, t, { x, y }) {
  const node = (/** @type {number} */ height, /** @type {string} */ rim, /** @type {string} */ text) =>
    dots([x], [y(height)], palette.card, { size: 28, rim, text });
  const [read, guess] = [visible(symbols[found.inputs[t]]), visible(answers[found.guesses[t]])];
  const below = [
    arrow([x, x], [y(ROWS.input), y(-1.08)], palette.classes[2]),
    node(ROWS.input, palette.muted, `Step ${t + 1} reads ${read}`),
    centred(x, y(ROWS.input), read),
  ];
  if (found.targets[t] < 0) return below;
  const [target, isRight] = [visible(answers[found.targets[t]]), found.guesses[t] === found.targets[t]];
  const verdict = `Guess ${guess}: ${percent(found.guess_chances[t])}. Target ${target}: ${percent(found.target_chances[t])}`;
  return [
    ...below,
    arrow([x, x], [y(1), y(ROWS.guess - 0.42)], palette.classes[3]),
    node(ROWS.guess, isRight ? palette.positive : palette.negative, verdict),
    centred(x, y(ROWS.guess), guess),
    centred(x, y(ROWS.chance + 0.1), `${Math.round(100 * found.guess_chances[t])}%`, palette.muted),
    centred(x, y(ROWS.target), `${target} ${isRight ? "✓" : "✗"}`),
  ];
}

/** From the step before to this one, and the gradient back. @param {Json} found @param {About} about @param {number} t @param {Place} place */
function links({ gradient_norms: norms }, { settings: { truncation } }, t, { x, y, half, pitch }) {
  const [from, to, back] = [x - pitch + half, x - half, y(ROWS.back)];
  const [inset, lag] = [0.06 * pitch, norms.length - t];
  const marks = [arrow([from, to - inset], [y(ROWS.across), y(ROWS.across)], palette.runs[0])];
  if (truncation && lag % truncation === 0) marks.push(centred((from + to) / 2, back, "✂"));
  if (truncation && lag >= truncation) return marks;
  const strength = clamp(1 + Math.log10(norms[t - 1] / norms.at(-1)) / FADED || 0, 0, 1.3);
  const text = `The last answer’s gradient at step ${t}: length ${number(norms[t - 1])}`;
  const look = { size: 0.5 + 3 * strength, alpha: clamp(0.1 + strength ** 2, 0, 1), text };
  return [...marks, { ...arrow([to, from + inset], [back, back], palette.ink), ...look }];
}

/** @param {Json} found @param {About} about @param {number} room @param {string} part @param {unknown} _palette @returns {Scene} */
function scene(found, about, room, part, _palette) {
  const [steps, units] = [shownSteps(found.inputs.length, room, part), found.hidden.length];
  const columns = units > 32 ? 4 : units > 16 ? 2 : 1;
  const tiling = new Tiling(
    steps.length,
    [Math.ceil(units / columns), columns],
    steps.length,
    Math.ceil(1.25 * columns),
  );
  const at = tiling.at.bind(tiling);
  tiling.at = (across, up) => {
    const cell = at(across, up);
    return cell && steps[cell.tile] >= 0 && cell.unit < units ? cell : null;
  };
  const [pitch, half] = [columns + tiling.gap, columns / 2];
  const y = (/** @type {number} */ height) => 0.5 + ((height - 1) * tiling.rows) / 2;
  const xs = steps.map((_, k) => k * pitch + half - 0.5);
  const marks = steps.flatMap((t, k) => {
    const place = { x: xs[k], y, half, pitch };
    if (t < 0) return [centred(xs[k], y(0), "⋯"), centred(xs[k], y(ROWS.input), "⋯")];
    const box = tiling.outline(k, null, palette.muted, { size: 1 });
    return [box, ...(t ? links(found, about, t, place) : []), ...readAndAnswer(found, about, t, place)];
  });
  const names = [
    label(xs[0], y(-1.8), "W in", palette.classes[2]),
    centred(xs[0] + pitch / 2, y(1.2), steps.length > 1 ? "W rec" : "", palette.runs[0]),
    label(xs[xs.length - 1], y(1.35), "W out", palette.classes[3]),
  ];
  const states = steps.map((t) => found.hidden.map((/** @type {number[]} */ unit) => unit[t]));
  const note = (/** @type {number} */ tile, /** @type {number} */ unit) => `step ${steps[tile] + 1}, unit ${unit + 1}`;
  const look = { name: "h =", x: "time step", y: "", limit: 1, stretch: true, note };
  const rows = { input: ROWS.input, state: 0, guess: ROWS.guess, target: ROWS.target };
  return {
    ...tilesScene(states, tiling, look, () => [...marks, ...names]),
    x: {
      title: "time step",
      range: [xs[0] - 0.55 * pitch, xs[xs.length - 1] + 0.55 * pitch],
      ticks: steps.map((t, k) => [xs[k], t < 0 ? "" : String(t + 1)]),
    },
    y: { title: "", range: [y(-3.1), y(3.7)], ticks: Object.entries(rows).map(([name, height]) => [y(height), name]) },
  };
}

/** @type {Panel} */
export const unrolled = {
  id: "rnn-unrolled",
  title: "Unrolled in time",
  applies: () => true,
  needs: needsSequence,
  mount(frame) {
    const [chart, sceneFor] = [new Chart(frame), remembered(scene)];
    const [partChoice, syncPicker] = [choice(frame, "part", "Steps on show"), sequencePicker(frame)];
    return {
      update: onNewMoment(({ moment }, { about }) => {
        frame.say("Arrows of one colour share their weights. The last answer’s gradient flows back, leftward.");
        if (!moment?.unrolled) return;
        const { model, data } = about.settings;
        const room = clamp(Math.floor((chart.frame?.width ?? 512) / COLUMN), 4, 16);
        const parts = partsOf(about.sequences.length, room);
        const usual = data.task === "memory" ? parts[0] : data.task === "text" ? parts.at(-1) : parts[1];
        const part = partChoice(parts, (usual ?? parts[0])[0]);
        syncPicker(about, moment.unrolled.sequence);
        chart.show(sceneFor(moment.unrolled, about, room, part, palette));
        const rule = model.cell === "lstm" ? "c ← f c + i g, h = o tanh(c)" : "h ← tanh(W in x + W rec h + b)";
        const shown =
          model.units > moment.unrolled.hidden.length ? ` ${moment.unrolled.hidden.length} units shown.` : "";
        frame.report(`${rule}. ${whole(about.size)} weights, the same at all ${about.sequences.length} steps.${shown}`);
      }),
      destroy: () => chart.destroy(),
    };
  },
};
