// The network itself, which is also its editor.

import { h, setText, showIf } from "../../base/dom.js";
import { counted, number, spoken, whole } from "../../base/format.js";
import { remembered } from "../../base/numbers.js";
import { bytesOf, Canvas, watchSize } from "../../draw/canvas.js";
import { palette } from "../../draw/palette.js";
import { isLayered, option, redraw, selectedRun } from "../../state/store.js";
import { choice } from "../choice.js";
import { axesFocus } from "./decision.js";
import { layerButtons, layerHeading, weightEditor } from "./diagram-editor.js";
import { DiagramLayout } from "./diagram-layout.js";
import { paintDiagram } from "./diagram-paint.js";
import { convolutions, focusOf, focusOn, inputName, layerName, pointAt, unitFocus } from "./focus.js";

/** @typedef {import("./diagram-layout.js").Place} Place */

/** @param {About} about @param {Json} diagram @param {Place} place */
function describe(about, diagram, { layer, unit, input }) {
  /** @param {Json} found */
  const value = ({ matrix, picture, biases }) => {
    if (input === null) return `= ${number(biases[unit], 4)}`;
    if (matrix) return `= ${number(matrix[unit][input], 4)}`;
    const [row, column] = [
      [unit, about.layers[layer].units],
      [input, about.layers[layer].inputs],
    ].map(([k, count], axis) => Math.round((k * (picture.shape[axis] - 1)) / Math.max(1, count - 1)));
    return `≈ ${number(picture.scale * (bytesOf(picture.levels)[row * picture.shape[1] + column] / 127.5 - 1), 2)}`;
  };
  const { weights, gradients } = diagram.layers[layer];
  const name = `${layerName(about, layer)}, unit ${unit + 1}`;
  if (input === null && !about.bias) return name;
  const what = input === null ? "bias" : `weight from ${inputName(about, layer, input)}`;
  return `${name}\n${what} ${value(weights)}${gradients ? `\ngradient ${value(gradients)}` : ""}`;
}

/** @param {About} about */
function sentence({ layers, image, settings: { model, ensemble, posterior } }) {
  if (model.dropout && layers.length > 1)
    return "Marked units are switched off for the next update’s first example. Predictions use them all.";
  if (model.convolution)
    return `The first edges are shared: the filters apply them to each of ${layers[0].positions} patches of the input.`;
  if (ensemble) return "The first member. Squares show what each unit computes; teal is positive, brown negative.";
  if (layers.some((layer) => layer.activation === "sign"))
    return "Sign is flat on both sides of its jump, so its slope is zero: no gradient gets through, and nothing below it learns.";
  if (image) return "Each tile shows one unit’s incoming weights: what it looks for. Teal is positive, brown negative.";
  return `Squares show what each unit computes; teal is positive, brown negative.${posterior ? "" : " Click to edit a weight."}`;
}

/** @type {Panel} */
export const diagram = {
  id: "network",
  title: "Network",
  place: "wide",
  applies: isLayered,
  needs: () => ({
    show: ["diagram", "backprop"],
    focus: {
      ...axesFocus(),
      ...unitFocus(selectedRun()?.about),
      gradients: option("network", "edges", /** @type {string} */ ("weights")) === "gradients",
    },
  }),
  mount(frame) {
    const [drawing, layers, editor] = [new Canvas(), layerButtons(), weightEditor()];
    frame.tools.append(layers.element, editor.opener);
    const edgesChoice = choice(frame, "edges", "What the edges show");
    const [tip, headings] = [
      h("div", { class: "tip", role: "tooltip", hidden: true }),
      h("div", { class: "headings" }),
    ];
    const sheet = h("div", { class: "diagram" }, drawing.canvas, headings, tip);
    frame.body.append(sheet, editor.element);
    let size = [0, 0];
    /** @type {number[] | null} */
    let pointer = null;
    /** @type {DiagramLayout | undefined} */
    let layout;
    const observer = watchSize(sheet, (width, height) => {
      size = [width, height];
      redraw();
    });
    const point = (/** @type {PointerEvent} */ event) => {
      pointer = event.type === "pointerleave" ? null : [event.offsetX, event.offsetY];
      const place = pointer && layout?.at(pointer[0], pointer[1]);
      pointAt(
        place?.input === null && place.layer + 2 < (layout?.columns.length ?? 0) ? [place.layer, place.unit] : null,
      );
      redraw();
    };
    drawing.canvas.addEventListener("pointermove", point);
    drawing.canvas.addEventListener("pointerleave", point);

    /** @type {ReturnType<typeof layerHeading>[]} */
    const editors = [];
    const layOut = remembered(
      (/** @type {About} */ about, /** @type {number} */ width, /** @type {number} */ height) => {
        const layout = new DiagramLayout(about, width, height);
        const count = about.layers.length - 1 - convolutions(about);
        for (const gone of editors.splice(count)) gone.element.remove();
        while (editors.length < count) editors.push(layerHeading(editors.length));
        for (const end of headings.querySelectorAll(".end")) end.remove();
        const { inputs, units } = about.layers[0];
        const fixed = (/** @type {string} */ text) => h("div", { class: "layer-heading end" }, text);
        const first = convolutions(about)
          ? [`patch of ${inputs}`, counted(units, "filter")]
          : [counted(inputs, "input")];
        const last = fixed(spoken(about.layers[about.layers.length - 1].activation));
        for (const [k, element] of [...first.map(fixed), ...editors.map((each) => each.element), last].entries()) {
          element.style.left = `${layout.columns[k].x}px`;
          if (!element.isConnected) headings.append(element);
        }
        drawing.canvas.onclick = (event) => {
          const place = layout.at(event.offsetX, event.offsetY);
          if (!place) return;
          focusOn(about, place.layer, place.unit);
          editor.open(place.input ?? about.layers[place.layer].inputs);
        };
        return layout;
      },
    );
    const paint = remembered(
      (
        /** @type {DiagramLayout} */ layout,
        /** @type {Json} */ found,
        /** @type {"weights" | "gradients"} */ edges,
        /** @type {string} */ marked,
        /** @type {unknown} */ _,
      ) => {
        drawing.draw(layout.width, size[1], (context) =>
          paintDiagram(context, layout, found, edges, JSON.parse(marked)),
        );
        sheet.dispatchEvent(new Event("painted", { bubbles: true }));
      },
    );

    return {
      update({ moment }, { about }) {
        const edges = edgesChoice([
          ["weights", "edges: weights"],
          ["gradients", "edges: gradients"],
        ]);
        layout = layOut(about, size[0], size[1]);
        for (const each of [layers, ...editors]) each.sync();
        editor.sync(moment);
        frame.say(sentence(about));
        frame.report(
          `${whole(about.size)} weights${about.bias ? " and biases. A unit’s corner shows its bias." : "."}`,
        );
        if (!moment?.diagram || !size[1]) return;
        const hovered = pointer && layout.at(pointer[0], pointer[1]);
        const marked = [{ ...focusOf(about), input: null }, ...editor.marked(), ...(hovered ? [hovered] : [])];
        paint(layout, moment.diagram, edges, JSON.stringify(marked), palette);
        showIf(tip, hovered);
        drawing.canvas.style.cursor = hovered ? "pointer" : "";
        if (!hovered || !pointer) return;
        setText(tip, describe(about, moment.diagram, hovered));
        tip.style.translate = `${pointer[0] > layout.width - 230 ? `calc(${pointer[0] - 12}px - 100%)` : `${pointer[0] + 12}px`} calc(${pointer[1] - 8}px - 100%)`;
      },
      destroy() {
        pointAt(null);
        observer.disconnect();
      },
    };
  },
};
