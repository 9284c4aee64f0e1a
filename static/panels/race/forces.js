// What makes the next step, in two weights: the gradient, the cloud of gradients that it is the mean of, the velocity,
// and how each weight's pull is scaled.

import { number, vector, weightName } from "../../base/format.js";
import { indexes, linspace } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { arrow, dots, label, line } from "../../draw/marks.js";
import { palette, seriesColor } from "../../draw/palette.js";
import { option, phaseAt, selectedIndex } from "../../state/store.js";
import { choice, numbered } from "../choice.js";

const MOST_LISTED = 500;
const RANGE = [-1.15, 1.15];
const STEP_LENGTH = 0.55;

/** @param {Json} forces @param {number} averaging Turns the velocity into a mean of gradients. @param {string} color */
function marksOf({ gradient, velocity, change, rates, singles, batches }, averaging, color) {
  const mean = velocity?.map((/** @type {number} */ each) => averaging * each);
  /** @type {number[][]} */
  const all = [gradient, ...singles, ...(mean ? [mean] : [])];
  const unit = Math.max(...all.map((each) => Math.hypot(...each))) || 1;
  /** @type {(gradients: number[][], tint: string, look: Partial<Mark>) => Mark} */
  const cloud = (gradients, tint, look) =>
    dots(
      gradients.map(([u]) => -u / unit),
      gradients.map(([, v]) => -v / unit),
      tint,
      look,
    );
  /** @type {(to: number[], scale: number, text: string, tint: string) => Mark[]} */
  const named = ([u, v], scale, text, tint) => [
    arrow([0, u * scale], [0, v * scale], tint),
    label(u * scale, v * scale, text, tint),
  ];
  const turns = linspace(0, 2 * Math.PI, 49);
  const radii =
    rates?.every(Number.isFinite) &&
    rates.map((/** @type {number} */ rate) => (STEP_LENGTH * rate) / Math.max(...rates));
  const scaling = radii
    ? [
        line(
          turns.map((turn) => radii[0] * Math.cos(turn)),
          turns.map((turn) => radii[1] * Math.sin(turn)),
          color,
          { size: 1, dash: true, text: "Each weight’s own rate" },
        ),
      ]
    : [];
  const marks = [
    line([-9, 9, Number.NaN, 0, 0], [0, 0, Number.NaN, -9, 9], palette.rule, { size: 1 }),
    cloud(singles, palette.muted, { size: 5, alpha: 0.45, text: "One example, or one draw of noise" }),
    cloud(batches, color, { size: 5, alpha: 0.7, text: "One batch" }),
    ...scaling,
    ...(mean ? named(mean, -1 / unit, "velocity", seriesColor(1)) : []),
    ...named(gradient, -1 / unit, "−∇E", palette.ink),
    ...named(change, STEP_LENGTH / Math.hypot(...change), "step", color),
  ];
  return { marks, unit };
}

/** @type {Panel} */
export const forces = {
  id: "forces",
  title: "Forces",
  applies: (about) => about.size > 1,
  needs: () => ({ show: ["forces"], focus: { pair: [option("forces", "i", 0), option("forces", "j", 1)] } }),
  mount(frame) {
    const chart = new Chart(frame);
    const menus = [choice(frame, "i", "Weight along x"), choice(frame, "j", "Weight along y")];
    return {
      update({ moment }, run) {
        const { about } = run;
        const names = numbered(
          indexes(about.size > 2 ? Math.min(about.size, MOST_LISTED) : 0).map((k) => weightName(about, k)),
        );
        for (const [k, pick] of menus.entries()) pick(names, k);
        const found = moment?.forces;
        if (!found) return;
        const { marks, unit } = marksOf(
          found,
          1 - (about.settings.optimizer.momentum ?? 0),
          palette.runs[selectedIndex()],
        );
        const [x, y] = found.pair.map((/** @type {number} */ k) => ({
          title: `pull on ${weightName(about, k).replace("weight ", "")}`,
          range: RANGE,
        }));
        chart.show({ x, y, square: true, marks: () => marks });
        const grey = about.kind === "function" ? "Grey: gradients with noise." : "Grey: single examples.";
        if (found.batches.length) frame.say(`${grey} Coloured: batches of ${phaseAt(run).batch}.`);
        else frame.say(found.singles.length ? `${grey} Their mean is −∇E.` : "Which way the step goes, and why.");
        frame.report(
          found.rates
            ? `Dashed: rates ${vector(found.rates, 2)}`
            : `1 = a slope of ${number(unit)} · Δw = ${vector(found.change, 2)}`,
        );
      },
      destroy: () => chart.destroy(),
    };
  },
};
