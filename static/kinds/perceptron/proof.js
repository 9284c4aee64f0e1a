// Why the rule must converge, or why it cannot: distances that fall, or examples that contradict each other.

import { h, setRows, showIf } from "../../base/dom.js";
import { number, whole } from "../../base/format.js";
import { extent, lastAtMost, remembered } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { label, line } from "../../draw/marks.js";
import { palette } from "../../draw/palette.js";
import { choice } from "../../panels/choice.js";
import { reduced, seriesScene, timeAxis } from "../../panels/series.js";
import { onDemand, progressOf } from "../../state/patience.js";
import { cursor } from "../../state/store.js";
import { className, inputNames, UNDECIDED } from "./words.js";

const LISTED_UP_TO = { inputs: 5, examples: 12 };

const proofs = onDemand("/preview/view");

/** The curves that the proofs follow. Until a changed run's have come, they are the last run's. @param {Run} run */
export const proofOf = (run) => proofs.get(progressOf(run), () => [{ run: run.reference, name: "proof" }]);

/** @param {Json} found @param {string} measure @param {unknown} _palette */
function scene(found, measure, _palette) {
  const isChange = measure === "change";
  const step = isChange ? found.step.slice(1) : found.step;
  const curves = ["generous", "barely"].map((name, k) => {
    /** @type {number[]} */
    const squares = found[name];
    const y = isChange ? squares.slice(1).map((value, n) => (value - squares[n]) / (step[n] - found.step[n])) : squares;
    return reduced({ step, x: step, y, color: k ? palette.muted : palette.runs[6], text: `To the ${name} vector` });
  });
  const x = timeAxis(found.step.at(-1));
  const names = curves.map(({ x, y, color }, k) => label(x[0], y[0], k ? "barely" : "generous", color));
  const y = {
    title: `${isChange ? "change in " : ""}distance²`,
    range: extent([0, ...curves.flatMap(({ y }) => y)], 0.1),
  };
  return seriesScene(curves, x, y, [line(x.range, [0, 0], palette.muted, { size: 1 }), ...names]);
}

/** The examples of each class with their multipliers, then that class's sum. @param {About} about @returns {string[][]} */
function contradictionRows(about) {
  const { count, rows, multipliers, targets, inputs, sums } = about.contradiction;
  const [names, classes] = [inputNames(about), [-1, 1].map((t) => `Σ class ${className(about, t)}`)];
  if (names.length > LISTED_UP_TO.inputs)
    return [["input", ...classes], ...names.map((name, k) => [name, number(sums[0][k]), number(sums[1][k])])];
  const listed = (/** @type {number} */ t) =>
    [...rows.keys()]
      .filter((k) => targets[k] === t && count <= LISTED_UP_TO.examples)
      .map((k) => [`${number(multipliers[k])} × no. ${rows[k] + 1}`, ...inputs[k].map(plainly)]);
  return [["example", ...names], ...[-1, 1].flatMap((t, k) => [...listed(t), [classes[k], ...sums[k].map(plainly)]])];
}

const plainly = (/** @type {number} */ value) => number(value);

/** @type {Panel} */
export const proof = {
  id: "proof",
  title: "The proof",
  applies: () => true,
  mount(frame) {
    const [chart, table] = [new Chart(frame), h("table", { class: "numbers" })];
    const sheet = h("div", { class: "sheet", tabindex: 0, role: "group", "aria-label": "Contradiction" }, table);
    frame.body.append(sheet);
    const [sceneFor, measureChoice] = [remembered(scene), choice(frame, "measure", "Measure")];
    const fill = remembered((/** @type {About} */ about) => {
      const rows = contradictionRows(about);
      setRows(table, rows);
      for (const [k, [name]] of rows.entries()) table.rows[k].classList.toggle("total", name.startsWith("Σ"));
    });
    return {
      update(_, run) {
        const { separation, contradiction } = run.about;
        const measure = measureChoice(["distance", "change"].slice(0, separation ? 2 : 1).map((each) => [each, each]));
        showIf(sheet, contradiction);
        showIf(chart.element, separation);
        if (contradiction) {
          fill(run.about);
          frame.say("The two sums are equal, so no weights score one above 0 and one below.");
          return frame.report(`${whole(contradiction.count)} examples contradict each other.`);
        }
        const found = separation && proofOf(run);
        const claim = "Every update nears a generously feasible vector. It can leave a barely feasible one.";
        frame.say(separation ? (found?.error ?? claim) : UNDECIDED);
        if (!found?.generous) return frame.report("");
        chart.show(sceneFor(found, found.step.length > 1 ? measure : "distance", palette));
        const now = lastAtMost(found.step, cursor());
        frame.report(`generous ${number(found.generous[now])} · barely ${number(found.barely[now])}`);
      },
      destroy: () => chart.destroy(),
    };
  },
};
