// The rule's next update, with its numbers filled in.

import { h, setText } from "../../base/dom.js";
import { number, vector, whole } from "../../base/format.js";
import { palette } from "../../draw/palette.js";
import { lastStep, runTitle, selectedIndex } from "../../state/store.js";
import { className } from "./words.js";

const [WORKED_UP_TO, SPELLED_UP_TO] = [3, 64]; // weights

/** @param {number[]} values */
const spelled = (values) => (values.length > SPELLED_UP_TO ? "(…)" : vector(values));

/** @param {About} about @param {Json} correction */
function equations(about, { weights, row, inputs, target, score }) {
  if (row === null)
    return [`w = ${spelled(weights)}`, "t (w · x) > 0 for every example, so the rule has converged.", ""];
  const [t, sign] = target > 0 ? ["+1", "+"] : ["−1", "−"];
  const after = weights.map((/** @type {number} */ value, /** @type {number} */ k) => value + target * inputs[k]);
  const example = `Example ${whole(row + 1)}, of class ${className(about, target)}: t = ${t}`;
  if (weights.length > WORKED_UP_TO)
    return [
      `${example} and t (w · x) = ${number(target * score)} ≤ 0, so w ← w ${sign} x`,
      `w = ${spelled(weights)}`,
      `x = ${spelled(inputs)}`,
    ];
  return [
    `${example}, x = ${spelled(inputs)}`,
    `t (w · x) = ${t} × ${spelled(weights)} · ${spelled(inputs)} = ${number(target * score)} ≤ 0, a mistake`,
    `w + t x = ${spelled(weights)} ${sign} ${spelled(inputs)} = ${spelled(after)}`,
  ];
}

/** @param {Run} run @param {Moment} moment */
function note(run, { step, metrics }) {
  // The rule compares its state with that at the last power of two.
  const earlier = step > 1 ? 2 ** Math.floor(Math.log2(step - 1)) : 0;
  if (run.stopReason === "cycled" && step === lastStep(run))
    return `It is back where it was after update ${whole(earlier)}, so it can never converge.`;
  if (metrics.latest_mistakes !== undefined)
    return `This w gets ${whole(metrics.latest_mistakes)} wrong, and the one in the pocket ${whole(metrics.mistakes)}.`;
  return run.about.bias ? "The bias is the last weight, on an input that is always 1." : "";
}

/** @type {Panel} */
export const correction = {
  id: "correction",
  title: "The next update",
  place: "under",
  applies: () => true,
  needs: () => ({ show: ["correction"] }),
  mount(frame) {
    const [lines, which] = [[h("p"), h("p"), h("p")], h("span", { class: "swatched" })];
    frame.tools.append(which);
    frame.body.append(
      h("div", { class: "equations", tabindex: 0, role: "group", "aria-label": "Equations" }, ...lines),
    );
    return {
      update({ moment }, run) {
        if (!moment?.correction) return;
        const name = moment.step < lastStep(run) ? `update ${whole(moment.step + 1)}` : "if it went on";
        setText(which, `${runTitle(selectedIndex())}: ${moment.correction.row === null ? "none" : name}`);
        which.style.setProperty("--swatch", palette.runs[selectedIndex()]);
        for (const [k, text] of equations(run.about, moment.correction).entries()) setText(lines[k], text);
        frame.report(note(run, moment));
      },
    };
  },
};
