// The next unit's decision, with its numbers filled in.

import { h, setText } from "../../base/dom.js";
import { factor, number, whole } from "../../base/format.js";

const SPELLED_UP_TO = 6; // terms of the sum

/** @param {About} about @param {Json} visit */
function inputLine({ settings: { weights, biases } }, { unit, inputs, state }) {
  /** @type {string[]} */
  const terms = (weights?.[unit] ?? []).flatMap((/** @type {number} */ weight, /** @type {number} */ j) =>
    weight ? [`${factor(weight)} × ${factor(state[j])}`] : [],
  );
  const bias = biases?.[unit] ? [factor(biases[unit])] : [];
  const spelled = terms.length && terms.length <= SPELLED_UP_TO ? ` = ${[...terms, ...bias].join(" + ")}` : "";
  return `Unit ${unit + 1} gets the input h = Σ w s${biases ? " + b" : ""}${spelled} = ${number(inputs[unit], 5)}`;
}

/** @param {About} about @param {Moment} moment */
function equations(about, { visit, metrics: { train_loss: energy } }) {
  const { unit, inputs, state, unstable } = visit;
  const [input, before, now] = [inputs[unit], state[unit], `E = ${number(energy, 6)}`];
  if (!unstable.length)
    return ["Every unit agrees with its input.", "No single flip lowers the energy, so the net rests.", now];
  if (!unstable.includes(unit))
    return [inputLine(about, visit), `It is ${before === 1 ? "on" : "off"}, and h gives it no cause to flip.`, now];
  const after = before === 1 ? about.settings.off : 1;
  const change = -input * (after - before);
  return [
    inputLine(about, visit),
    `h ${input > 0 ? "> 0, so it turns on" : "< 0, so it turns off"}: s goes from ${number(before)} to ${number(after)}`,
    `ΔE = −h Δs = −${factor(input, 5)} × ${factor(after - before)} = ${number(change, 5)}, so E = ${number(energy + change, 6)}`,
  ];
}

/** @type {Panel} */
export const visit = {
  id: "visit",
  title: "The next update",
  place: "under",
  applies: () => true,
  needs: () => ({ show: ["visit"] }),
  mount(frame) {
    const lines = [h("p"), h("p"), h("p")];
    frame.body.append(
      h("div", { class: "equations", tabindex: 0, role: "group", "aria-label": "Equations" }, ...lines),
    );
    return {
      update({ moment }, { about }) {
        if (!moment?.visit) return;
        for (const [k, text] of equations(about, moment).entries()) setText(lines[k], text);
        frame.report(`An update visits one unit, and an epoch all ${whole(about.size)}.`);
      },
    };
  },
};
