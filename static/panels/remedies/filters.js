// Weight sharing: a convolution's filters, and where in one example each of them responds.

import { h, setValue } from "../../base/dom.js";
import { number, whole } from "../../base/format.js";
import { indexes, remembered } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { palette } from "../../draw/palette.js";
import { bestAcross, matrixScene, Tiling, tilesScene } from "../../draw/tiles.js";
import { selectedRun, setOptions } from "../../state/store.js";
import { focusOf, unitFocus } from "../network/focus.js";

/** @param {About} about */
const applies = ({ kind, settings }) => kind === "network" && Boolean(settings.model.convolution);

const needs = () => ({ show: ["filters"], focus: unitFocus(selectedRun()?.about) });

/** @param {number[]} values */
function scaled(values) {
  const largest = Math.max(...values.map(Math.abs)) || 1;
  return values.map((value) => value / largest);
}

/** @param {Json} convolution @param {Json} found @param {unknown} _palette */
function filterScene({ shape, size }, { weights }, _palette) {
  if (shape.length === 1) return matrixScene(weights, { name: "weight", x: "place", y: "filter" });
  const across = bestAcross(weights.length, [size, size], 2);
  const rows = indexes(Math.ceil(weights.length / across)).map((k) => `+${k * across}`);
  const note = (/** @type {number} */ tile, /** @type {number} */ k) =>
    `filter ${tile + 1}, row ${Math.floor(k / size) + 1}, column ${(k % size) + 1}`;
  const tiling = new Tiling(weights.length, [size, size], across);
  return tilesScene(weights, tiling, { name: "weight", x: "filter", y: "row of filters", rows, note });
}

/** The example comes first. Of an image it shows the pixels under the filters' centres. @param {Json} convolution @param {Json} found @param {unknown} _palette */
function responseScene({ shape, size }, { inputs, responses }, _palette) {
  const names = ["input", ...indexes(responses.length).map((k) => String(k + 1))];
  const limit = Math.max(...responses.flat().map(Math.abs)) || 1;
  const look = { name: "value", limit };
  const example = scaled(inputs).map((value) => limit * value);
  if (shape.length === 1)
    return matrixScene([example, ...responses], { ...look, x: "position", y: "filter", rows: names, stretch: true });
  const [[rows, columns], edge] = [shape.map((/** @type {number} */ side) => side - size + 1), (size - 1) >> 1];
  const centres = indexes(rows * columns).map(
    (k) => example[(Math.floor(k / columns) + edge) * shape[1] + (k % columns) + edge],
  );
  const tiling = new Tiling(names.length, [rows, columns], bestAcross(names.length, [rows, columns], 1.6));
  const note = (/** @type {number} */ tile, /** @type {number} */ k) =>
    `${tile ? `filter ${tile}` : "input, rescaled"}, position ${k + 1}`;
  return tilesScene([centres, ...responses], tiling, { ...look, x: "the input, then each filter", y: "row", note });
}

/** @type {Panel} */
export const filters = {
  id: "filters",
  title: "Filters",
  applies,
  needs,
  mount(frame) {
    const [chart, sceneFor] = [new Chart(frame), remembered(filterScene)];
    frame.say("What each looks for. Teal is positive.");
    return {
      update({ moment }, { about }) {
        if (!moment?.filters) return;
        chart.show(sceneFor(about.settings.model.convolution, moment.filters, palette));
        const { inputs, units, positions = 1 } = about.layers[0];
        frame.report(`${whole(inputs * units)} weights, each used at ${whole(positions)} positions`);
      },
      destroy: () => chart.destroy(),
    };
  },
};

/** @type {Panel} */
export const responses = {
  id: "responses",
  title: "Responses",
  applies,
  needs,
  mount(frame) {
    const [chart, sceneFor] = [new Chart(frame), remembered(responseScene)];
    const example = h("input", { type: "number", min: 1, "aria-label": "Example to respond to" });
    example.addEventListener("input", () =>
      setOptions("backprop", { example: Math.max(0, Math.round(example.valueAsNumber - 1) || 0) }),
    );
    frame.tools.append(h("label", {}, "example ", example));
    frame.say("Where each filter finds its pattern.");
    return {
      update({ moment }, { about }) {
        setValue(example, String(focusOf(about).example + 1));
        if (!moment?.filters) return;
        const { row, target } = moment.filters;
        chart.show(sceneFor(about.settings.model.convolution, moment.filters, palette));
        frame.report(`Row ${whole(row + 1)}, whose target is ${about.data.classes?.[target] ?? number(target)}`);
      },
      destroy: () => chart.destroy(),
    };
  },
};
