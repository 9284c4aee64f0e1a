// Dropout: which hidden units are on for which example of the next update.

import { number, percent } from "../../base/format.js";
import { remembered } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { palette } from "../../draw/palette.js";
import { matrixScene } from "../../draw/tiles.js";
import { choice, numbered } from "../choice.js";

/** @type {Panel} */
export const masks = {
  id: "masks",
  title: "Dropout masks",
  applies: ({ layers, settings }) => layers.length > 1 && Boolean(settings.model?.dropout),
  needs: () => ({ show: ["masks"] }),
  mount(frame) {
    const [chart, layerChoice] = [new Chart(frame), choice(frame, "layer", "Hidden layer")];
    const look = { name: "on", x: "example in the batch", y: "unit", limit: 1, stretch: true };
    const sceneFor = remembered((/** @type {number[][]} */ on, /** @type {unknown} */ _) => matrixScene(on, look));
    frame.say("Teal is on. Each example gets its own.");
    return {
      update({ moment }, { about }) {
        const on = moment?.masks?.on[layerChoice(numbered(about.layers.slice(1).map((_, k) => `layer ${k + 1}`)))];
        if (!on) return;
        chart.show(sceneFor(on, palette));
        const off = on.flat().filter((/** @type {number} */ each) => !each).length / on.flat().length;
        frame.report(`${percent(off)} off; the rest × ${number(1 / (1 - about.settings.model.dropout))}`);
      },
      destroy: () => chart.destroy(),
    };
  },
};
