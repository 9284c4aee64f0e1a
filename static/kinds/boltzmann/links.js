// A general machine's links: their weights, and the two phases that change them.

import { number } from "../../base/format.js";
import { indexes, linspace } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { dots, label, line } from "../../draw/marks.js";
import { palette, signedColor } from "../../draw/palette.js";
import { isMachine, linkName, unitName } from "./about.js";

const LABELLED_UP_TO = 10; // weights

/** @param {About} about @param {number} unit @returns {number[]} */
function placeOf({ boltzmann: { visible, hidden } }, unit) {
  return unit < visible ? [(unit + 0.5) / visible, 0] : [(unit - visible + 0.5) / hidden[0], 1];
}

/** A link within a layer bows outward. @param {About} about @param {number[]} weights @param {number} index @param {number} largest @returns {Mark[]} */
function linkMarks(about, weights, index, largest) {
  const [from, to] = about.boltzmann.links[index];
  const weight = weights[index];
  if (from === to || !weight) return [];
  const [[x0, y0], [x1, y1]] = [placeOf(about, from), placeOf(about, to)];
  const bow = y0 === y1 ? (y0 ? 1 : -1) * (0.4 + 1.6 * (x1 - x0)) : 0;
  const along = linspace(0, 1, 13);
  const [x, y] = [along.map((t) => x0 + t * (x1 - x0)), along.map((t) => y0 + t * (y1 - y0) + bow * t * (1 - t))];
  const share = Math.abs(weight) / largest;
  const text = `${linkName(about, index)} = ${number(weight)}`;
  const look = { size: 1 + 4 * share, alpha: 0.3 + 0.7 * share, text };
  const at = bow ? 6 : 4;
  return [
    line(x, y, weight > 0 ? palette.positive : palette.negative, look),
    ...(weights.length > LABELLED_UP_TO ? [] : [label(x[at], y[at], number(weight, 2))]),
  ];
}

/** @param {About} about @param {number[]} weights */
function machineMarks(about, weights) {
  const { visible, hidden, links } = about.boltzmann;
  const [units, largest] = [visible + hidden[0], Math.max(1, ...weights.map(Math.abs))];
  const nodes = indexes(units).flatMap((unit) => {
    const [[x, y], name] = [placeOf(about, unit), unitName(about, unit)];
    const bias = weights[(units * (units - 1)) / 2 + unit] ?? 0;
    const look = { size: 24, rim: palette.ink, text: `${name}: bias ${number(bias)}` };
    return [dots([x], [y], signedColor((0.7 * bias) / largest), look), { ...label(x, y, name), centred: true }];
  });
  return [...indexes(links.length).flatMap((index) => linkMarks(about, weights, index, largest)), ...nodes];
}

/** @param {About} about @param {Json} found */
function phaseMarks(about, { clamped, free, exact_clamped, exact_free }) {
  const links = indexes(clamped.length);
  const rising = (/** @type {boolean} */ rises) => {
    const own = links.filter((k) => clamped[k] > free[k] === rises);
    return dots(
      own.map((k) => free[k]),
      own.map((k) => clamped[k]),
      rises ? palette.positive : palette.negative,
      { text: rises ? "will grow" : "will shrink", notes: () => own.map((k) => linkName(about, k)) },
    );
  };
  const exact = { size: 4, text: "exact", notes: () => links.map((k) => linkName(about, k)) };
  return [
    line([0, 1], [0, 1], palette.muted, { size: 1 }),
    dots(exact_free, exact_clamped, palette.muted, exact),
    rising(true),
    rising(false),
  ];
}

/** @param {Pick<Panel, "id" | "title">} names @param {(about: About, found: Json, frame: PanelFrame) => Scene} describe @returns {Panel} */
const linkPanel = (names, describe) => ({
  ...names,
  applies: isMachine("general"),
  needs: () => ({ show: ["phases"] }),
  mount(frame) {
    const chart = new Chart(frame);
    return {
      update({ moment }, { about }) {
        if (moment?.phases?.weights.length === about.size) chart.show(describe(about, moment?.phases, frame));
      },
      destroy: () => chart.destroy(),
    };
  },
});

export const machine = linkPanel({ id: "boltzmann-machine", title: "Machine" }, (about, { weights }, frame) => {
  frame.say("Thick links are strong; a unit’s fill is its bias.");
  const strongest = indexes(weights.length).reduce((a, b) => (Math.abs(weights[b]) > Math.abs(weights[a]) ? b : a));
  frame.report(`strongest: ${linkName(about, strongest)} = ${number(weights[strongest])}`);
  return {
    x: { title: "units", range: [-0.02, 1.02], ticks: [] },
    y: { title: "layer", range: [-0.5, 1.5], ticks: [...["v", "h"].entries()] },
    marks: () => machineMarks(about, weights),
  };
});

export const phases = linkPanel({ id: "boltzmann-phases", title: "Two phases" }, (about, found, frame) => {
  const { clamped, free, weights } = found;
  const { learning_rate, temperature, weight_decay } = about.settings;
  const k = indexes(free.length).reduce((a, b) =>
    Math.abs(clamped[b] - free[b]) > Math.abs(clamped[a] - free[a]) ? b : a,
  );
  const [from, to] = about.boltzmann.links[k];
  const decay = from === to ? 0 : learning_rate * weight_decay * weights[k];
  const sum = `${number(learning_rate / temperature)} × (${number(clamped[k], 2)} − ${number(free[k], 2)})`;
  frame.say("A link above the diagonal grows. Grey: exact.");
  frame.report(`Δ ${linkName(about, k)} = ${sum}${decay ? " − decay" : ""}`);
  return {
    x: { title: "both on, running free", range: [-0.04, 1.04] },
    y: { title: "both on, clamped", range: [-0.04, 1.04] },
    marks: () => phaseMarks(about, found),
  };
});
