// Weight space: each example as a plane, the cone of weights on the right side of them all, and the rule's path.

import { number, vector } from "../../base/format.js";
import { dot, extent, remembered } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { arrow, dots, label, line } from "../../draw/marks.js";
import { palette } from "../../draw/palette.js";
import { choice, numbered } from "../../panels/choice.js";
import { startHandle } from "../../panels/start-handle.js";
import { pathOf, trailsOver, trailsSoFar, weightsNow, wholeTrails } from "../../panels/trails.js";
import { state } from "../../state/store.js";
import { coverage, edge, region } from "./halves.js";
import { className, colorOf, UNDECIDED, weightNames } from "./words.js";

const IN_REACH = 5; // times the path's length from the origin: a generous vector beyond that is left out of view
const HOVERED_UP_TO = 40; // planes

/** The half of the plot in which t (w·x) ≥ floor, with the other weights as they are. @param {number[]} signed @param {number[]} w @param {number[]} pair */
const halfOf = (signed, w, [i, j], floor = 0) => [
  signed[i],
  signed[j],
  signed.reduce((sum, value, k) => (k === i || k === j ? sum : sum + value * w[k]), -floor),
];

/** @param {Mark} shape @param {string} text @param {Span} x @param {Span} y @returns {Mark[]} */
function named(shape, text, x, y) {
  const [across, up] = [shape.x, shape.y].map((values) => values.reduce((sum, each) => sum + each, 0) / values.length);
  return coverage(shape, x, y) > 0.03 ? [{ ...label(across, up, text), centred: true }] : [];
}

/** @param {About} about @param {number[]} w @param {number[]} pair @param {Span} x @param {Span} y */
function planeMarks(about, w, pair, x, y) {
  /** @type {{signed: number[][], targets: number[], rows: number[]}} */
  const { signed, targets, rows } = about.planes;
  const [halves, isFew] = [signed.map((row) => halfOf(row, w, pair)), rows.length <= HOVERED_UP_TO];
  const planes = halves.map((half, k) =>
    line(...edge(half, x, y, isFew ? 60 : 2), colorOf(targets[k]), {
      size: isFew ? 1.5 : 1,
      alpha: isFew ? 0.7 : 0.25,
      text: `Example ${rows[k] + 1}, class ${className(about, targets[k])}`,
    }),
  );
  if (!about.separation) return planes;
  const roomy = signed.map((row) => halfOf(row, w, pair, dot(row, row)));
  const [feasible, generous] = [halves, roomy].map((each) => region(each, x, y, palette.runs[6], 0.2));
  const goals = ["generous", "barely"].flatMap((name) => {
    const [across, up] = pair.map((k) => about.separation[name][k]);
    const text = `${name === "barely" ? "Barely" : "Generously"} feasible: ${vector(about.separation[name])}`;
    return [dots([across], [up], palette.card, { size: 10, rim: palette.ink, text }), label(across, up, name)];
  });
  if (about.size === 2) return [feasible, generous, ...planes, ...goals];
  const [name] = [...named(generous, "generously feasible", x, y), ...named(feasible, "feasible", x, y)];
  return [feasible, generous, ...planes, ...(name ? [name] : [])];
}

/** The example that is corrected next, and the update, which is at right angles to its plane. @param {Moment | null} moment @param {number[]} w @param {number[]} pair @param {Span} x @param {Span} y */
function correctionMarks(moment, w, pair, x, y) {
  if (moment?.correction?.row == null) return [];
  const { weights, inputs, target } = moment.correction;
  const signed = inputs.map((/** @type {number} */ value) => target * value);
  const [across, up] = pair.map((k) => [weights[k], weights[k] + signed[k]]);
  return [line(...edge(halfOf(signed, w, pair), x, y), colorOf(target), { size: 3.5 }), arrow(across, up, palette.ink)];
}

/** @param {Run[]} _runs @param {Run} run @param {number} i @param {number} j */
function layout(_runs, run, i, j) {
  const trails = trailsOver(run, (w) => [w[i], w[j]]).filter(
    (trail) => String(state.runs[trail.run].about.data.features) === String(run.about.data.features),
  );
  const reach = Math.max(...pathOf(run).weights.map((w) => Math.hypot(w[i], w[j])));
  const generous = run.about.separation?.generous;
  const isNear = generous && run.about.size === 2 && Math.hypot(...generous) < IN_REACH * reach;
  // Room for an update on either side of the origin, which is about where a cut meets the planes.
  const stride = Math.max(...run.about.planes.signed.map((/** @type {number[]} */ row) => Math.hypot(row[i], row[j])));
  const [x, y] = /** @type {const} */ (["x", "y"]).map((axis, k) =>
    extent([-stride, stride, ...trails.flatMap((trail) => trail[axis]), ...(isNear ? [1.3 * generous[k]] : [])], 0.1),
  );
  return { trails, x, y };
}

/** @param {About} about */
function sentence({ separation, contradiction, size }) {
  if (contradiction)
    return "Each line is an example. No weights lie on the right side of them all, so there is no cone.";
  if (!separation) return UNDECIDED;
  return size === 2
    ? "Each line is an example. The violet cone is feasible, and the inner one generously so."
    : "A cut through weight space. Each line is an example. The feasible cone is violet, if the cut meets it.";
}

/** @type {Panel} */
export const cone = {
  id: "cone",
  title: "Weight space",
  applies: (about) => about.planes && about.size > 1,
  needs: () => ({ show: ["correction"] }),
  mount(frame) {
    const chart = new Chart(frame);
    const [placeHandle, layoutOf] = [startHandle(chart), remembered(layout)];
    const [across, up] = [choice(frame, "across", "Weight across"), choice(frame, "up", "Weight up")];
    return {
      update({ runs, moment }, run) {
        const [{ about }, w] = [run, weightsNow(run)];
        const names = weightNames(about);
        const i = across(numbered(names).slice(0, about.size > 2 ? undefined : 1));
        const j = up(numbered(names).filter(([k]) => k !== i));
        const { trails, x, y } = layoutOf(runs, run, i, j);
        const others = [...w.keys()].filter((k) => k !== i && k !== j);
        chart.show({
          x: { title: names[i], range: x },
          y: { title: names[j], range: y },
          square: true,
          backdrop: {
            depends: [trails, ...others.map((k) => w[k])],
            make: (x, y) => ({ marks: [...planeMarks(about, w, [i, j], x, y), ...wholeTrails(trails)] }),
          },
          marks: (x, y) => [...correctionMarks(moment, w, [i, j], x, y), ...trailsSoFar(trails)],
        });
        placeHandle(about, [i, j]);
        frame.say(sentence(about));
        const cut = others.length === 1 ? `${names[others[0]]} = ${number(w[others[0]])}` : "the other weights’ values";
        frame.report(`w = ${vector(w)}${others.length ? ` · cut at ${cut}` : ""}`);
      },
      destroy: () => chart.destroy(),
    };
  },
};
