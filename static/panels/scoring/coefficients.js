// A single layer's weights in the data's own units.

import { h, setRows, sheet } from "../../base/dom.js";
import { number } from "../../base/format.js";
import { remembered } from "../../base/numbers.js";

/** @param {Json} found @param {About} about */
function rows({ names, values }, { data }) {
  /** @type {number[][]} */
  const outputs = Array.isArray(values[0]) ? values : [values];
  const heads = outputs.map((_, k) =>
    outputs.length > 1 ? String(data.classes?.[k] ?? `output ${k + 1}`) : "per unit",
  );
  return [
    ["input", ...heads],
    ...names.map((/** @type {string} */ name, /** @type {number} */ k) => [
      name,
      ...outputs.map((row) => number(row[k], 5)),
    ]),
  ];
}

/** @param {About} about */
function sentence({ data, layers }) {
  const { activation } = layers[0];
  if (!data.classes && activation === "linear") return `The change in ${data.names.at(-1)} for one unit of each input.`;
  if (data.classes?.length === 2 && activation === "sigmoid")
    return `The change in the log-odds of ${data.classes[1]} for one unit of each input.`;
  return "The change in each output’s sum for one unit of each input.";
}

/** @type {Panel} */
export const coefficients = {
  id: "coefficients",
  title: "Coefficients",
  applies: (about) => about.layers.length === 1 && about.size <= 1000,
  needs: () => ({ show: ["coefficients"] }),
  mount(frame) {
    const table = h("table", { class: "numbers" });
    frame.body.append(sheet("Coefficients", table));
    const show = remembered((/** @type {Json} */ found, /** @type {About} */ about) => {
      setRows(table, rows(found, about));
      frame.say(sentence(about));
    });
    return { update: ({ moment }, { about }) => void (moment?.coefficients && show(moment.coefficients, about)) };
  },
};
