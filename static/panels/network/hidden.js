// The examples as a hidden layer sees them.

import { extent } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { option } from "../../state/store.js";
import { choice, numbered } from "../choice.js";
import { exampleDots } from "../data.js";
import { colorByTarget } from "./decision.js";

const LAST = 1000;

/** @type {Panel} */
export const hidden = {
  id: "hidden",
  title: "Hidden view",
  applies: (about) => about.layers.length > 1,
  needs: () => ({ show: ["hidden"], focus: { hidden_layer: option("hidden", "layer", LAST) } }),
  mount(frame) {
    const chart = new Chart(frame);
    const layerChoice = choice(frame, "layer", "Hidden layer");
    frame.say("The data as a layer sees it, being untangled.");
    return {
      update({ moment }, { about: { layers, data } }) {
        layerChoice(numbered(layers.slice(1).map((_, k) => `layer ${k + 1}`)), layers.length - 2);
        if (!moment?.hidden) return;
        const { layer, ranges, points } = moment.hidden;
        const units = layers[layer + 1].inputs;
        const titles =
          units > 2 ? ["component 1", "component 2"] : ["unit 1", units > 1 ? "unit 2" : "(no second unit)"];
        chart.show({
          x: { title: titles[0], range: extent(ranges[0], 0.1) },
          y: { title: titles[1], range: extent(ranges[1], 0.1) },
          marks: () => exampleDots(data, points[0], points[1], colorByTarget(data)),
        });
        frame.report(units > 2 ? `The final components of ${units} activities.` : "");
      },
      destroy: () => chart.destroy(),
    };
  },
};
