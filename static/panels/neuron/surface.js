// The error surface of a linear neuron from above: ellipses, paths, and the line that each example pulls towards.

import { number, weightName } from "../../base/format.js";
import { dot, indexes, linspace } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { dots, label, line } from "../../draw/marks.js";
import { palette } from "../../draw/palette.js";
import { phaseAt, selectedIndex } from "../../state/store.js";
import { choice, numbered } from "../choice.js";
import { memberDots } from "../remedies/marks.js";
import { startHandle } from "../start-handle.js";
import { downhillArrow, trailsOver, trailsSoFar, wholeTrails } from "../trails.js";
import { bowlOf, chosenPair, isNeuron, rangesOf, sliceOf } from "./slice.js";

const GRID = 81;

/** @typedef {ReturnType<typeof sliceOf>} Slice */

/** A line that crosses the whole view. @param {number[]} point @param {number[]} direction Of length 1. @param {Span} x @param {Span} y */
function across(point, [u, v], x, y) {
  const middle = ((x[0] + x[1]) / 2 - point[0]) * u + ((y[0] + y[1]) / 2 - point[1]) * v;
  const reach = Math.hypot(x[1] - x[0], y[1] - y[0]) / 2;
  const along = linspace(middle - reach, middle + reach, 25);
  return [along.map((t) => point[0] + t * u), along.map((t) => point[1] + t * v)];
}

/** The weights that get one example exactly right: w·x = t. @param {Slice} slice @param {number[]} inputs @param {number} target @param {Span} x @param {Span} y */
function constraint({ i, j, held }, inputs, target, x, y) {
  const all = [...inputs, 1].slice(0, held.length);
  const length = Math.hypot(all[i], all[j]);
  const shift = (target - dot(all, held)) / length ** 2;
  return across([held[i] + shift * all[i], held[j] + shift * all[j]], [-all[j] / length, all[i] / length], x, y);
}

/** @param {Run} run @param {Slice} slice @param {Span} x @param {Span} y @returns {Backdrop} */
function scenery({ about }, slice, x, y) {
  const [xs, ys] = [x, y].map(([low, high]) => linspace(low, high, GRID));
  const { inputs, targets } = about.data.lines;
  const constraints = inputs.map((row, k) => {
    const [u, v] = constraint(slice, row, targets[k], x, y);
    return line(u, v, palette.muted, { size: 1, dash: true, alpha: inputs.length > 20 ? 0.22 : 0.5 });
  });
  const axes = slice.axes.flatMap((axis, k) => {
    const [u, v] = across(slice.centre, axis, x, y);
    const name = `${k ? "shallow" : "steep"} axis`;
    const reach = (axis[1] > 0 ? -1 : 1) * (k ? 0.22 : 0.32) * Math.min(x[1] - x[0], y[1] - y[0]);
    const named = label(slice.centre[0] + reach * axis[0], slice.centre[1] + reach * axis[1], name, palette.muted);
    return [
      line(u, v, palette.ink, {
        size: 1,
        alpha: 0.45,
        text: `${name}, λ = ${number(slice.curvatures[k] / about.loss_scale)}`,
      }),
      named,
    ];
  });
  return {
    field: { x: xs, y: ys, z: ys.map((v) => xs.map((u) => slice.height(u, v))), name: "error" },
    marks: [...constraints, ...axes],
  };
}

/** The constraint lines of the next batch. @param {Run} run @param {Slice} slice @param {Moment | null} moment @param {Span} x @param {Span} y */
function litLines(run, slice, moment, x, y) {
  if (!moment?.update) return [];
  const { inputs, targets, batch, rows } = moment.update;
  return indexes(batch < run.about.data.training || batch === 1 ? Math.min(12, rows.length) : 0).map((k) => {
    const [u, v] = constraint(slice, inputs[k], targets[k], x, y);
    return line(u, v, palette.runs[selectedIndex()], {
      size: 1.75,
      dash: true,
      text: `Example ${rows[k] + 1} is exactly right`,
    });
  });
}

/** @param {Moment | null} moment @param {number[]} pair @returns {[number[], number[]]} */
function membersAlong(moment, [i, j]) {
  /** @type {number[][]} */
  const weights = moment?.members?.weights ?? [];
  return [weights.map((w) => w[i]), weights.map((w) => w[j])];
}

/** @param {Run} run @param {Slice} slice */
function facts(run, { i, j, held }) {
  const [{ batch, stable_rate }, { condition_number }] = [phaseAt(run), bowlOf(run)];
  const bounds = {
    sgd: batch === run.about.data.training ? "2/λmax" : batch === 1 ? "2/max‖x‖²" : "ε",
    momentum: "(2 + 2β)/λmax",
  };
  const bound = bounds[/** @type {"sgd"} */ (run.about.settings.optimizer.name)] ?? "ε";
  const limit = ` · ${batch === run.about.data.training ? "" : "sure to be "}stable below ${bound} = ${number(stable_rate)}`;
  const others = indexes(held.length).filter((k) => k !== i && k !== j);
  const holding = others.length
    ? `Held: ${others.map((k) => `${weightName(run.about, k).replace("weight ", "")} = ${number(held[k])}`).join(", ")} · `
    : "";
  return `${holding}condition number ${condition_number === null ? "∞ (collinear)" : number(condition_number)}${stable_rate ? limit : ""}`;
}

/** @type {Panel} */
export const surface = {
  id: "surface",
  title: "Error surface",
  place: "wide",
  applies: (about) => isNeuron(about) && about.size > 1,
  needs: () => ({ show: ["update", "members"] }),
  mount(frame) {
    const chart = new Chart(frame);
    const placeHandle = startHandle(chart);
    const menus = [choice(frame, "i", "Weight along x"), choice(frame, "j", "Weight along y")];
    const heldChoice = choice(frame, "held", "Where the other weights are held");
    return {
      update({ moment, runs }, run) {
        const { about } = run;
        const names = about.size > 2 ? numbered(indexes(about.size).map((k) => weightName(about, k))) : [];
        const pair = chosenPair(run);
        menus[0](names, pair[0]);
        menus[1](
          names.filter(([k]) => k !== pair[0]),
          pair[1],
        );
        heldChoice(
          about.size > 2
            ? [
                ["best", "others at their best"],
                ["now", "others as they are now"],
              ]
            : [],
        );

        const [slice, ranges, { optimum }] = [sliceOf(run), rangesOf(run), bowlOf(run)];
        const trails = trailsOver(run, (w) => [w[pair[0]], w[pair[1]]]);
        const [bestX, bestY] = pair.map((k) => optimum[k]);
        const bestName = run.frames.penalty.some(Boolean) ? "optimum" : "least squares";
        chart.show({
          x: { title: slice.titles[0], range: ranges[0] },
          y: { title: slice.titles[1], range: ranges[1] },
          square: true,
          subject: `${about.data.names} ${about.settings.data.scale}`,
          backdrop: {
            depends: [JSON.stringify([bowlOf(run), slice.held, about.data.lines])],
            make: (x, y) => scenery(run, slice, x, y),
          },
          marks(x, y) {
            const best = dots([bestX], [bestY], palette.ink, { size: 6, rim: palette.card, text: bestName });
            return [
              ...litLines(run, slice, moment, x, y),
              ...wholeTrails(trails),
              ...trailsSoFar(trails, about.settings.posterior ? 0.4 : undefined),
              ...memberDots(about, ...membersAlong(moment, pair)),
              ...downhillArrow(moment, pair, x),
              best,
              label(bestX, bestY, bestName),
            ];
          },
        });
        placeHandle(about, pair);
        const shadows =
          about.size > 2 ? "Paths are shadows on this slice. " : "Batch descent crosses the ellipses at right angles. ";
        if (about.settings.posterior)
          frame.say("The dots are samples from the posterior: they spread furthest where the bowl is shallowest.");
        else if (about.settings.ensemble)
          frame.say("The dots are the members. The path and the surface are the first one’s.");
        else if (runs.some((each) => phaseAt(each).batch < each.about.data.training))
          frame.say(`${shadows}Online learning heads for one example’s line.`);
        else frame.say(shadows);
        frame.report(facts(run, slice));
      },
      destroy: () => chart.destroy(),
    };
  },
};
