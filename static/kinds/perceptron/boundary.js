// Data space: the examples, the side of the boundary that each class gets, and the mistakes.

import { whole } from "../../base/format.js";
import { extent, linspace, remembered } from "../../base/numbers.js";
import { raster } from "../../draw/canvas.js";
import { Chart } from "../../draw/chart.js";
import { dots, label, line } from "../../draw/marks.js";
import { channels, classColor, mix, palette } from "../../draw/palette.js";
import { choice } from "../../panels/choice.js";
import { exampleDots } from "../../panels/data.js";
import { editablePoints } from "../../panels/points.js";
import { canEditRows } from "../../state/rows.js";
import { edge, region } from "./halves.js";
import { className } from "./words.js";

const TINT = 0.16;
const JOINED_UP_TO = 8; // examples in a contradiction

/** @param {ShownData} data */
function placesOf({ x, components, names }) {
  const [across, up] = [0, 1].map((k) => (components ?? x).map((row) => row[k] ?? 0));
  const titles = components
    ? ["principal component 1", "principal component 2"]
    : [names[0], x[0].length > 1 ? names[1] : ""];
  return { across, up, titles, ranges: [across, up].map((values) => extent(values, 0.1)) };
}

/** @param {number[]} half @param {Span} x @param {Span} y */
function sides(half, x, y) {
  if (!half.some(Boolean)) return [];
  const tints = [half.map((value) => -value), half].map((each, k) => region([each], x, y, classColor(k), TINT));
  return [...tints, line(...edge(half, x, y, 40), palette.ink, { size: 2, text: "Boundary: w·x = 0" })];
}

/** The same for a boundary that hand-made features bend. @param {Json} found @param {unknown} _palette @returns {Scene["image"]} */
function bentSides({ ranges, scores }, _palette) {
  const [x, y] = [ranges[0], ranges[1] ?? [-1, 1]];
  const z = ranges[1] ? scores : [scores[0], scores[0]];
  const tints = [0, 1].map((k) => mix(channels(palette.card), channels(classColor(k)), 1.5 * TINT));
  const source = raster(z[0].length, z.length, (c, r) => (z[r][c] ? tints[Number(z[r][c] > 0)] : null));
  const field = () => ({ x: linspace(x[0], x[1], z[0].length), y: linspace(y[0], y[1], z.length), z, name: "w·x" });
  return { source, x, y, field };
}

/** Each class's part in the contradiction, joined up. The two figures meet. @param {About} about @param {number[]} across @param {number[]} up */
function contradictionMarks({ contradiction, data }, across, up) {
  if (!contradiction || contradiction.count > JOINED_UP_TO) return [];
  return [0, 1].map((side) => {
    const shown = contradiction.rows.map((/** @type {number} */ row) => data.rows.indexOf(row));
    const rows = shown.filter((/** @type {number} */ k) => data.y[k] === side);
    const ring = rows.length > 2 ? [...rows, rows[0]] : rows;
    const [x, y] = [across, up].map((values) => ring.map((/** @type {number} */ k) => values[k]));
    return line(x, y, classColor(side), { size: 2, dash: true });
  });
}

/** @param {ShownData} data @param {Moment} moment @param {number[]} across @param {number[]} up */
function mistakeMarks(data, { boundary, correction }, across, up) {
  const [x, y] = [across, up].map((values) => boundary.wrong.map((/** @type {number} */ k) => values[k]));
  const rings = dots(x, y, "transparent", { size: across.length > 60 ? 9 : 17, rim: palette.ink });
  const next = data.rows.indexOf(correction?.row);
  return [rings, ...(next < 0 ? [] : [label(across[next], up[next], "next")])];
}

/** @param {About} about */
function sentence(about) {
  if (about.data.components) return "The plane in which the examples vary most. Rings are mistakes.";
  const dashes = about.contradiction?.count <= JOINED_UP_TO ? " Dashes join examples that contradict each other." : "";
  return `Rings are mistakes.${dashes}${canEditRows(about) ? " Drag a point." : ""}`;
}

/** @type {Panel} */
export const boundary = {
  id: "boundary",
  title: "Data space",
  place: "wide",
  applies: () => true,
  needs: () => ({ show: ["boundary", "correction"] }),
  mount(frame) {
    const chart = new Chart(frame);
    const [placesFor, imageFor] = [remembered(placesOf), remembered(bentSides)];
    const brush = choice(frame, "brush", "Class to add");
    let [isPlane, adding] = [true, 0];
    /** @type {import("../../panels/points.js").Layout} */
    const layout = {
      place: (x) => x,
      moved: (_, y, at) => [[at.x, at.y], y],
      label: ({ data }) => data.classes?.[adding],
    };
    const points = editablePoints(frame, chart, () => (isPlane ? layout : null));
    return {
      update({ moment }, { about }) {
        const [{ data }, found] = [about, moment?.boundary];
        const { across, up, titles, ranges } = placesFor(data);
        isPlane = data.names.length === 3;
        adding = brush([0, 1].slice(0, points.isAdding() ? 2 : 1).map((k) => [k, `class ${className(about, k)}`]));
        const examples = () => exampleDots(data, across, up, (row) => classColor(data.y[row]));
        chart.show({
          x: { title: titles[0], range: ranges[0] },
          y: { title: titles[1], range: ranges[1] },
          square: !found?.scores && data.names.length > 2 && about.settings.data.scale === "none",
          image: found?.scores && imageFor(found, palette),
          backdrop: {
            depends: [data],
            make: () => ({ marks: [...contradictionMarks(about, across, up), ...examples()] }),
          },
          marks: (x, y) =>
            moment && found ? [...sides(found.line ?? [], x, y), ...mistakeMarks(data, moment, across, up)] : [],
        });
        points.sync(about);
        frame.say(sentence(about));
        const key = `brown: class ${className(about, -1)}, teal: class ${className(about, 1)}`;
        if (moment) frame.report(`${whole(moment.metrics.mistakes)} of ${whole(data.training)} wrong · ${key}`);
      },
      destroy: () => chart.destroy(),
    };
  },
};
