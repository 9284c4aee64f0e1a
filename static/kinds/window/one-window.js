// The chosen word's way through the model: its window, the vectors that are joined, the scores and the loss.

import { h, setRows, setText } from "../../base/dom.js";
import { number, whole } from "../../base/format.js";
import { indexes } from "../../base/numbers.js";
import { fixed, needing, textPace } from "./focus.js";

/** @param {(string | null)[]} words */
const quoted = (words) =>
  `“${words.flatMap((word, k) => (word === null ? [] : 2 * k + 1 === words.length ? `[${word}]` : word)).join(" ")}”`;

/** @param {Json} found @returns {string[][]} */
function vectorRows({ words, unknown, vectors }) {
  /** @type {string[]} */
  const names = words.map((/** @type {string | null} */ word, /** @type {number} */ k) =>
    word === null ? "(edge)" : unknown[k] ? `${word} (unknown)` : word,
  );
  const component = (/** @type {number} */ axis) => [
    `dimension ${axis + 1}`,
    ...names.map((_, k) => fixed(vectors[k][axis])),
  ];
  return [["window", ...names], ...indexes(vectors[0].length).map(component)];
}

/** @param {Json} found @param {About} about @returns {string[][]} */
function scoreRows({ scores, probabilities, thresholds }, { words }) {
  return [
    ["class", ...words.classes.slice(probabilities ? 0 : words.first_entity)],
    ["score s", ...scores.map(fixed)],
    probabilities ? ["softmax", ...probabilities.map(fixed)] : ["threshold", ...thresholds.map(fixed)],
  ];
}

/** @param {Json} found @param {string[]} classes */
function lossText({ pair, probabilities, tag, loss }, classes) {
  if (!pair) return `E = −log p(${classes[tag]}) = −log ${number(probabilities[tag])} = ${number(loss)}`;
  const scores = `s = ${fixed(pair.s)} for ${quoted(pair.true)}, s_corrupt = ${fixed(pair.s_corrupt)} for ${quoted(pair.corrupt)}`;
  return `As ${classes[pair.tag]}: ${scores}. E = max(0, 1 − s + s_corrupt) = ${number(loss)}`;
}

/** @type {Panel} */
export const oneWindow = {
  id: "one-window",
  title: "One window",
  place: "under",
  applies: () => true,
  needs: () => needing("window"),
  mount(frame) {
    const [inputs, scores] = [h("table", { class: "numbers joined" }), h("table", { class: "numbers" })];
    const equation = h("p", { class: "equations" });
    const attributes = { class: "sheet one-window", tabindex: 0, role: "group", "aria-label": "The window's numbers" };
    frame.body.append(h("div", attributes, inputs, scores, equation));
    const isDue = textPace();
    return {
      update(now, { about }) {
        const found = now.moment?.window;
        if (!found || !isDue(now)) return;
        const { classes, dimensions } = about.words;
        const middle = found.words.length >> 1;
        setRows(inputs, vectorRows(found));
        for (const cell of inputs.querySelectorAll("th, td")) {
          cell.classList.toggle("centre", /** @type {HTMLTableCellElement} */ (cell).cellIndex === middle + 1);
        }
        setRows(scores, scoreRows(found, about));
        equation.classList.toggle("long", Boolean(found.pair));
        setText(equation, lossText(found, classes));
        const formula = about.settings.model.hidden ? "s = U f(Wx + b) + c" : "s = Wx + b";
        frame.say(
          `The vectors join into an input x of ${whole(found.words.length * dimensions)} numbers, and ${formula}.`,
        );
        const verdict = found.chosen === found.tag ? "rightly" : `but is ${classes[found.tag]}`;
        const times = found.times_trained;
        const seen = times
          ? `is in the training text ${times > 1 ? `${whole(times)} times` : "once"}`
          : "is not in the training text";
        frame.report(
          `“${found.words[middle]}” is given ${classes[found.chosen]}, ${verdict}. ${found.unknown[middle] ? "It has no vector of its own" : `It ${seen}`}.`,
        );
      },
    };
  },
};
