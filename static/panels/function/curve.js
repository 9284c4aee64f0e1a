// A typed expression in x alone, with the runs on it.

import { number } from "../../base/format.js";
import { extent } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { line } from "../../draw/marks.js";
import { palette } from "../../draw/palette.js";
import { onDemand } from "../../state/patience.js";
import { family } from "../../state/store.js";
import { startHandle } from "../start-handle.js";
import { trailsOver, trailsSoFar, wholeTrails } from "../trails.js";
import { rangesOf, surfaceOf } from "./terrain.js";

/** @type {Panel} */
export const curve = {
  id: "curve",
  title: "The curve",
  place: "wide",
  applies: (about) => family(about) === "function" && about.size === 1,
  mount(frame) {
    const [chart, cuts] = [new Chart(frame), onDemand("/preview/cut")];
    const placeHandle = startHandle(chart);
    return {
      update({ runs, moment }, run) {
        const [{ settings, start }, [range]] = [run.about, rangesOf(run, runs)];
        const [low, high] = chart.ranges?.[0] ?? range;
        const from = start?.[0] ?? 0;
        const request = {
          run: surfaceOf(run),
          step: 0,
          direction: [1],
          t_min: low - from,
          t_max: high - from,
          resolution: 401,
        };
        const found = cuts.get([settings.expression, low, high], () => [request]);
        const x = found?.t?.map((/** @type {number} */ t) => found.origin[0] + t) ?? [];
        // A pole must not flatten all the rest.
        const sorted = Float64Array.from(found?.z?.filter(Number.isFinite) ?? []).sort();
        const usual = [0.03, 0.97].map((share) => sorted[Math.floor(share * sorted.length)]);
        const trails = trailsOver(run, (w, value) => [w[0], value]);
        chart.show({
          x: { title: "x", range },
          y: { title: "f(x)", range: extent([...usual, run.frames.train_loss[0]], 0.1) },
          subject: settings.expression,
          backdrop: {
            depends: [found, runs],
            make: () => ({ marks: [line(x, found?.z ?? [], palette.muted, { text: "f" }), ...wholeTrails(trails)] }),
          },
          marks: () => trailsSoFar(trails),
        });
        placeHandle(run.about, [0], run.frames.train_loss[0]);
        frame.say(
          found?.error ?? "Each step goes against the slope. The curve has a gap wherever the expression is undefined.",
        );
        if (moment?.weights)
          frame.report(`f(${number(moment.weights[0], 4)}) = ${number(moment.metrics.train_loss, 4)}`);
      },
      destroy: () => chart.destroy(),
    };
  },
};
