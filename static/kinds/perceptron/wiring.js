// Hand-wired threshold units under the perceptron, at work on one example.

import { number, vector } from "../../base/format.js";
import { dot } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { graphScene } from "../../draw/graph.js";
import { choice } from "../../panels/choice.js";
import { className } from "./words.js";

const MOST = { units: 6, examples: 16 };

/** @param {About} about @param {number} example Among the planes. @param {number[]} w */
function network({ settings, planes, data, wired_to, bias }, example, w) {
  /** @type {number[][]} */
  const wired = settings.model.wired;
  const x = data.x[data.rows.indexOf(planes.rows[example])];
  const hidden = planes.signed[example].map((/** @type {number} */ value) => value * planes.targets[example]);
  const score = dot(w, hidden);
  const height = (/** @type {number} */ k, /** @type {number} */ count) => (count - 1) / 2 - k;
  const units = [
    ...x.map((value, k) => ({
      x: 0,
      y: height(k, x.length),
      name: `${wired_to[k]} = ${number(value)}`,
      isOn: value > 0,
    })),
    ...wired.map((unit, k) => ({
      x: 1,
      y: height(k, wired.length),
      name: `unit ${k + 1}`,
      note: `bias ${number(unit.at(-1))}`,
      isOn: hidden[k] > 0,
    })),
    { x: 2, y: 0, name: "out", note: bias ? `bias ${number(w.at(-1))}` : "", isOn: score > 0 },
  ];
  const links = wired.flatMap((unit, k) => [
    ...x.map((_, from) => ({ from, to: x.length + k, weight: unit[from] })),
    { from: x.length + k, to: units.length - 1, weight: w[k] },
  ]);
  return { units, links, score, hidden: hidden.slice(0, wired.length) };
}

/** @type {Panel} */
export const wiring = {
  id: "wiring",
  title: "Hand-wired network",
  place: "wide",
  applies: ({ settings: { model, data }, wired_to, data: { count } }) =>
    model.wired &&
    Math.max(model.wired.length, wired_to.length) <= MOST.units &&
    count <= MOST.examples &&
    !data.terms &&
    data.degree === 1,
  mount(frame) {
    const [chart, exampleChoice] = [new Chart(frame), choice(frame, "example", "Example")];
    return {
      update({ moment }, { about }) {
        const { data, planes } = about;
        /** @type {[number, string][]} */
        const examples = planes.rows.map((/** @type {number} */ row, /** @type {number} */ k) => [
          k,
          `x = ${vector(data.x[data.rows.indexOf(row)])}`,
        ]);
        const example = exampleChoice(examples, Math.min(1, examples.length - 1));
        frame.say(
          "A unit is on, and filled, if its weighted inputs plus its bias exceed 0. Only the output can learn.",
        );
        if (!moment?.weights) return;
        const { units, links, score, hidden } = network(about, example, moment.weights);
        chart.show(graphScene(units, links, "inputs → wired units → perceptron", chart));
        const verdict = score ? `class ${className(about, score)}` : "undecided";
        const wanted = className(about, planes.targets[example]);
        frame.report(`units ${vector(hidden)} → score ${number(score)}: ${verdict}, and it should be ${wanted}`);
      },
      destroy: () => chart.destroy(),
    };
  },
};
