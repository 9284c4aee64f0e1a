// The loss on the straight line between two runs' solutions.

import { button, showIf } from "../../base/dom.js";
import { number } from "../../base/format.js";
import { extent, lastAtMost } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { head, line } from "../../draw/marks.js";
import { palette } from "../../draw/palette.js";
import { onDemand, progressOf } from "../../state/patience.js";
import { addRun, setting } from "../../state/setup.js";
import { isLayered, runTitle, selectedIndex } from "../../state/store.js";
import { choice } from "../choice.js";
import { sharesSpace } from "../trails.js";

/** @type {Panel} */
export const between = {
  id: "between",
  title: "Between two solutions",
  applies: isLayered,
  mount(frame) {
    const another = button(
      "Add a run from another seed",
      () => addRun({ seed: setting("seed") + 1, title: "Another seed" }),
      { class: "invitation" },
    );
    frame.body.append(another);
    const chart = new Chart(frame);
    const [otherChoice, lines] = [choice(frame, "other", "The other run"), onDemand("/preview/line")];
    return {
      update({ runs }, run) {
        const others = [...runs.keys()].filter((index) => runs[index] !== run && sharesSpace(run, runs[index]));
        const index = otherChoice(others.map((each) => [each, runTitle(each)]));
        showIf(another, !others.length);
        showIf(chart.element, others.length);
        if (!others.length) return frame.say("This needs a second run of the same shape.");
        const found = lines.get([run, runs[index]].map(progressOf), () => [
          { runs: [run.reference, runs[index].reference] },
        ]);
        frame.say(found?.error ?? "A hill means that their average is bad.");
        if (!found || found.error) return;
        const at = (/** @type {number} */ t) => found.z[lastAtMost(found.t, t + 1e-9)];
        chart.show({
          x: { title: `share of the way, ${number(found.distance)} long`, range: extent(found.t, 0) },
          y: { title: "loss", range: extent([0, ...found.z], 0.08) },
          backdrop: {
            depends: [found],
            make: () => ({ marks: [line(found.t, found.z, palette.muted, { text: "Loss" })] }),
          },
          marks: () => [
            ...[selectedIndex(), index].map((each, t) => head(t, at(t), palette.runs[each], runTitle(each))),
          ],
        });
        frame.report(`${number(at(0), 2)} → ${number(at(0.5), 2)} halfway → ${number(at(1), 2)}`);
      },
      destroy: () => chart.destroy(),
    };
  },
};
