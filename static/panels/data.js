// The examples along one input, with the model's fit and what it gets wrong.

import { number } from "../base/format.js";
import { extent, indexes, linspace } from "../base/numbers.js";
import { Chart } from "../draw/chart.js";
import { dots, line } from "../draw/marks.js";
import { palette, seriesColor } from "../draw/palette.js";
import { family, isLayered, option, selectedIndex } from "../state/store.js";
import { choice, numbered } from "./choice.js";
import { editablePoints } from "./points.js";
import { spreadMarks } from "./remedies/marks.js";

/** Training rows are solid and held-out ones hollow. @param {ShownData} data @param {number[]} x @param {number[]} y @param {(row: number) => string} colorOf */
export function exampleDots(data, x, y, colorOf) {
  const size = x.length > 500 ? 4.5 : x.length > 60 ? 6 : 9;
  /** @type {Map<string, number[]>} */
  const groups = new Map();
  for (const row of indexes(x.length)) {
    const key = `${Number(data.held_out[row])}${colorOf(row)}`;
    groups
      .set(key, groups.get(key) ?? [])
      .get(key)
      ?.push(row);
  }
  return [...groups.values()].map((rows) => {
    const [color, isHeldOut] = [colorOf(rows[0]), data.held_out[rows[0]]];
    const note = (/** @type {number} */ row) =>
      `example ${data.rows[row] + 1}: ${data.classes?.[data.y[row]] ?? number(data.y[row], 5)}`;
    const look = {
      size,
      rim: isHeldOut ? color : data.classes ? palette.card : palette.muted, // A middling target has the page's colour.
      text: isHeldOut ? "Held out" : "Training",
      notes: () => rows.map(note),
    };
    return dots(
      rows.map((row) => x[row]),
      rows.map((row) => y[row]),
      isHeldOut ? palette.card : color,
      look,
    );
  });
}

/** @param {About} about @param {number[]} x @param {Moment | null} moment */
function fitMarks(about, x, moment) {
  if (!moment?.fit) return [];
  const { data } = about;
  const { range, curve, shares, predictions } = moment.fit;
  const [color, along] = [palette.runs[selectedIndex()], linspace(range[0], range[1], curve.length)];
  const lit =
    !shares.length && moment.update?.batch < data.training
      ? moment.update.rows.map((/** @type {number} */ row) => data.rows.indexOf(row))
      : [];
  const residuals = (/** @type {number[]} */ rows, /** @type {Partial<Mark>} */ look) =>
    line(
      rows.flatMap((k) => [x[k], x[k], Number.NaN]),
      rows.flatMap((k) => [data.y[k], predictions[k], Number.NaN]),
      color,
      look,
    );
  const isOffLine = data.x[0].length > 1;
  return [
    ...spreadMarks(about, moment.fit, along),
    ...shares.map((/** @type {number[]} */ share, /** @type {number} */ unit) =>
      line(along, share, seriesColor(unit), { size: 1.25, alpha: 0.8, text: `unit ${unit + 1}’s share` }),
    ),
    ...(shares.length || moment.fit.members
      ? []
      : [residuals(indexes(x.length), { size: 1, alpha: x.length > 60 ? 0.25 : 0.7 })]),
    residuals(lit, { size: 3 }),
    line(along, curve, color, { text: "Fit", ...(isOffLine && { size: 1.5, dash: true }) }),
    ...(isOffLine && x.length <= 200 ? [dots(x, predictions, color, { size: 5, text: "Prediction" })] : []),
    dots(
      lit.map((/** @type {number} */ k) => x[k]),
      lit.map((/** @type {number} */ k) => data.y[k]),
      color,
      { size: 11, rim: palette.card },
    ),
  ];
}

/** @param {string} id @returns {Omit<Panel, "title" | "applies">} */
const alongOneInput = (id) => ({
  id,
  needs: () => ({ show: ["fit", "update"], focus: { input: option(id, "input", 0) } }),
  mount(frame) {
    const chart = new Chart(frame);
    const inputChoice = choice(frame, "input", "Input to show");
    let [input, isRegression] = [0, true];
    const points = editablePoints(frame, chart, () =>
      isRegression ? { place: (x, y) => [x[input], y], moved: (x, _, at) => [x.with(input, at.x), at.y] } : null,
    );
    return {
      update({ moment }, { about }) {
        const { data } = about;
        input = inputChoice(numbered(data.names.slice(0, data.x[0].length)));
        isRegression = !data.classes;
        const x = data.x.map((row) => row[input]);
        const [isAlone, hasShares] = [data.names.length === 2, about.layers.length > 1 && isRegression];
        chart.show({
          x: { title: data.names[input], range: extent(x, 0.1) },
          y: { title: data.names[data.names.length - 1], range: extent(data.y, hasShares ? 0.4 : 0.15) },
          backdrop: {
            depends: [data, input],
            make: () => ({ marks: exampleDots(data, x, data.y, () => palette.ink) }),
          },
          marks: () => fitMarks(about, x, moment),
        });
        points.sync(about);
        if (about.settings.posterior && isRegression)
          frame.say("Bands of ±2 deviations: for the true curve (inner), and for a new example.");
        else if (moment?.fit?.members) frame.say("The thick fit is the mean of the thin ones.");
        else if (hasShares) frame.say("The thick fit is the sum of the last hidden layer’s thin curves, plus a bias.");
        else frame.say("Bars are residuals. Drag a point.");
        const sample = data.rows.length < data.count ? `Showing ${data.rows.length} of ${data.count} rows. ` : "";
        frame.report(sample + (isAlone ? "" : "Dashed: other inputs at their means."));
      },
      destroy: () => chart.destroy(),
    };
  },
});

/** @type {Panel} */
export const data = { ...alongOneInput("data"), title: "Data", applies: (about) => family(about) === "neuron" };

/** @type {Panel} */
export const fit = {
  ...alongOneInput("fit"),
  title: "The fit",
  place: "wide",
  applies: (about) => isLayered(about) && about.data.names.length === 2,
};
