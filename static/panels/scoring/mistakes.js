// Where the selected run goes wrong: a confusion matrix or residual plot, and the worst rows.

import { h, setRows, sheet } from "../../base/dom.js";
import { counted, number, percent, whole } from "../../base/format.js";
import { extent, indexes, remembered } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { dots, label, line } from "../../draw/marks.js";
import { palette } from "../../draw/palette.js";
import { matrixScene } from "../../draw/tiles.js";
import { selectedIndex } from "../../state/store.js";

const LABELLED_UP_TO = 12; // classes
const SHORT = 4; // letters of a class's name that fit beside the rows

const needs = () => ({ show: ["mistakes"] });
const applies = (/** @type {About} */ about) => about.kind === "network";

/** @param {Json} mistakes */
const which = ({ part, rows, of }) =>
  `${rows < of ? `${whole(rows)} of the ` : ""}${counted(of, `${part === "train" ? "training" : part} row`)}`;

/** @param {number[][]} counts @param {ShownData} data @param {unknown} _palette */
function confusionScene(counts, { classes, names }, _palette) {
  const full = (classes ?? []).map(String);
  // Names such as Iris-setosa and Iris-virginica differ only after what they share.
  const shared =
    indexes(full[0].length).find((k) => full.some((name) => name[k] !== full[0][k] || name.length <= k + 1)) ?? 0;
  const own = full.map((name) => (full.some((each) => each.length > SHORT) ? name.slice(shared) : name));
  const short = (/** @type {number} */ most) =>
    own.map((name) => (name.length > most + 1 ? `${name.slice(0, most)}.` : name));
  const [target, most] = [names[names.length - 1], Math.max(...counts.flat())];
  const look = {
    name: "rows",
    x: `predicted ${target}`,
    y: `true ${target}`,
    columns: short(counts.length > 3 ? SHORT : 10),
    rows: short(SHORT),
  };
  const cells = counts.length > LABELLED_UP_TO ? [] : indexes(counts.length ** 2);
  const figures = cells.flatMap((cell) => {
    const [row, column] = [Math.floor(cell / counts.length), cell % counts.length];
    return counts[row][column] ? [{ ...label(column, -row, String(counts[row][column])), centred: true }] : [];
  });
  // Half strength at most, so that the figures stay readable.
  return matrixScene(counts, { ...look, ink: true, stretch: true, limit: 2.5 * most }, () => figures);
}

/** @param {Json} residuals @param {ShownData} data @returns {Scene} */
function residualScene({ prediction, residual }, { y, names }) {
  const range = extent(y);
  const reach = 0.6 * (range[1] - range[0]);
  const look = { size: residual.length > 300 ? 4 : 6, alpha: 0.7, text: "Row" };
  return {
    x: { title: `predicted ${names[names.length - 1]}`, range },
    y: { title: "true − predicted", range: [-reach, reach] },
    marks: (x) => [
      line(x, [0, 0], palette.muted, { size: 1 }),
      dots(prediction, residual, palette.runs[selectedIndex()], look),
    ],
  };
}

/** @type {Panel} */
export const mistakes = {
  id: "mistakes",
  title: "Mistakes",
  applies: (about) => applies(about) && (about.data.classes?.length ?? 0) <= 50,
  needs,
  mount(frame) {
    const [chart, matrixFor] = [new Chart(frame), remembered(confusionScene)];
    return {
      update({ moment }, { about }) {
        if (!moment?.mistakes) return;
        const { confusion, residuals } = moment.mistakes;
        chart.show(confusion ? matrixFor(confusion, about.data, palette) : residualScene(residuals, about.data));
        frame.say(
          confusion ? "Everything off the diagonal is a mistake." : "A good fit leaves no pattern around zero.",
        );
        frame.report(`On ${which(moment.mistakes)}.`);
      },
      destroy: () => chart.destroy(),
    };
  },
};

/** @param {unknown} value @returns {string} */
export function cellText(value) {
  if (Array.isArray(value)) return value.map(cellText).join(", ");
  return typeof value === "string" ? value : number(/** @type {number | null} */ (value), 5);
}

/** @param {Json} worst @param {ShownData} data */
function worstTable({ row, features, target, predictions, probabilities }, { names, classes, columns }) {
  const shown = columns.map(({ name }) => name).filter((name) => name in features);
  const belief = (/** @type {number} */ k) =>
    probabilities ? ` (${percent(probabilities[k][classes?.indexOf(predictions[k]) ?? 0])})` : "";
  return [
    ["row", names[names.length - 1], "predicted", ...shown],
    ...indexes(row.length).map((k) => [
      String(row[k]),
      cellText(target[k]),
      cellText(predictions[k]) + belief(k),
      ...shown.map((name) => cellText(features[name][k])),
    ]),
  ];
}

/** @type {Panel} */
export const worst = {
  id: "worst",
  title: "Worst rows",
  applies,
  needs,
  mount(frame) {
    const table = h("table", { class: "numbers" });
    frame.body.append(sheet("Worst rows", table));
    const show = remembered((/** @type {Json} */ found, /** @type {ShownData} */ data) => {
      setRows(table, worstTable(found.worst, data));
      frame.say(`Of ${which(found)}. Are their labels right?`);
    });
    return { update: ({ moment }, { about }) => void (moment?.mistakes && show(moment.mistakes, about.data)) };
  },
};
