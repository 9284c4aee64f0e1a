// A typed surface, as contours and in three dimensions. The engine evaluates it over whatever range is in view.

import { number, vector } from "../../base/format.js";
import { extent, remembered } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { dots, label } from "../../draw/marks.js";
import { palette } from "../../draw/palette.js";
import { cappedMesh, Relief } from "../../draw/relief.js";
import { onDemand } from "../../state/patience.js";
import { family, state } from "../../state/store.js";
import { startHandle } from "../start-handle.js";
import { alike, downhillArrow, pathOf, trailsOver, trailsSoFar, wholeTrails } from "../trails.js";

const RESOLUTION = 101;

/** @param {About} about */
const applies = (about) => family(about) === "function" && about.size === 2;

/**
 * What to ask for the surface. A saved run needs no class key, and a spec without its training costs the server nothing.
 * @param {Run} run
 */
export const surfaceOf = ({ about: { settings, start }, stored }) =>
  stored?.saved
    ? stored.id
    : { kind: "function", expression: settings.expression, start, optimizer: { learning_rate: 0 }, stop: { steps: 0 } };

/** Ranges that hold every path until it blows up, and some ground around them. */
export const rangesOf = remembered((/** @type {Run} */ run, /** @type {Run[]} */ _runs) => {
  const paths = alike(run).flatMap(([, each]) => pathOf(each).weights.slice(0, pathOf(each).readable));
  const points = [...paths, ...(run.about.bowls ?? []).map((bowl) => bowl.optimum)];
  const spans = paths[0].map((_, k) =>
    extent(
      points.map((w) => w[k]),
      0,
    ),
  );
  const reach = Math.max(spans.length > 1 ? 0.5 : 1.5, ...spans.map(([low, high]) => 0.22 * (high - low)));
  return spans.map(([low, high]) => [low - reach, high + reach]);
});

/** @param {ReturnType<typeof onDemand>} grids @param {Run} run @param {Span[]} ranges */
function gridOver(grids, run, [[x_min, x_max], [y_min, y_max]]) {
  const { expression } = run.about.settings;
  const window = { x_min, x_max, y_min, y_max };
  const found = grids.get(
    [expression, window],
    () => [{ runs: [surfaceOf(run)], step: 0, resolution: RESOLUTION, ...window }],
    expression,
  );
  return found?.tag === expression ? found : null;
}

/** @type {Panel} */
export const terrain = {
  id: "terrain",
  title: "The surface",
  place: "wide",
  applies,
  needs: () => ({ show: ["update"] }),
  mount(frame) {
    const [chart, grids] = [new Chart(frame), onDemand("/preview/surface")];
    const placeHandle = startHandle(chart);
    return {
      update({ runs, moment }, run) {
        const [ranges, found] = [rangesOf(run, runs), chart.ranges && gridOver(grids, run, chart.ranges)];
        const [trails, best] = [trailsOver(run, (w) => w), run.about.bowls?.[0].optimum];
        const lowest = best
          ? [dots([best[0]], [best[1]], palette.ink, { size: 6, text: "minimum" }), label(best[0], best[1], "minimum")]
          : [];
        const field = found?.z && { x: found.x, y: found.y, z: found.z, name: "f" };
        chart.show({
          x: { title: "x", range: ranges[0] },
          y: { title: "y", range: ranges[1] },
          square: true,
          subject: run.about.settings.expression,
          backdrop: { depends: [found, runs], make: () => ({ field, marks: [...wholeTrails(trails), ...lowest] }) },
          marks: (x) => [...trailsSoFar(trails), ...downhillArrow(moment, [0, 1], x)],
        });
        placeHandle(run.about, [0, 1]);
        const hasGaps = found?.z?.some((/** @type {unknown[]} */ row) => row.includes(null));
        frame.say(
          found?.error ??
            (hasGaps
              ? "Where it is blank, the expression is undefined."
              : "Downhill is at right angles to the contours. Watch which paths go that way."),
        );
        if (moment?.weights) frame.report(`f${vector(moment.weights, 4)} = ${number(moment.metrics.train_loss, 4)}`);
      },
      destroy: () => chart.destroy(),
    };
  },
};

/** @type {Panel} */
export const hills = {
  id: "hills",
  title: "In 3-D",
  applies,
  mount(frame) {
    const [relief, grids] = [new Relief(frame), onDemand("/preview/surface")];
    /** @type {Span[] | undefined} */
    let ranges;
    frame.say("High ground is cut off. Drag to turn it.");
    return {
      update({ runs }, run) {
        if (!ranges || !state.dragging)
          ranges = rangesOf(run, runs).map((span) => span.map((end) => Number(end.toPrecision(4))));
        const found = gridOver(grids, run, ranges);
        if (!found?.z) return;
        relief.show(
          [found],
          () => cappedMesh(found, run.frames.train_loss[0], ["x", "y", "f"]),
          (project) => {
            const trails = trailsOver(run, (w, value) => project([w[0], w[1], value]));
            return [...wholeTrails(trails), ...trailsSoFar(trails, 2)];
          },
        );
      },
      destroy: () => relief.destroy(),
    };
  },
};
