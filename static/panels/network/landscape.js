// The loss surface of any model over a plane of weight space: as contours, and in three dimensions.

import { button, h, setText, setValue, showIf } from "../../base/dom.js";
import { number, percent, weightName, whole } from "../../base/format.js";
import { clamp, extent, lastAtMost } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { cappedMesh, Relief } from "../../draw/relief.js";
import { onDemand, progressOf } from "../../state/patience.js";
import { setting } from "../../state/setup.js";
import { cursor, isLayered, lastStep, option, setOptions, state } from "../../state/store.js";
import { choice, toolRow } from "../choice.js";
import { memberDots } from "../remedies/marks.js";
import { startHandle } from "../start-handle.js";
import { sharesSpace, trailsSoFar, wholeTrails } from "../trails.js";

const ID = "landscape"; // Both panels show the same plane, so they share these options.
const COARSE = { resolution: 21, budget_ms: 8 };
const FINE = { resolution: 81, budget_ms: 600 };
const PATIENT = { resolution: 41, budget_ms: 4000 }; // for models so large that FINE is still coarse
const LARGE = 2000; // weights

/** @type {Record<string, {name: string, titles: string[]}>} */
const PLANES = {
  pca: { name: "path’s components", titles: ["component 1", "component 2"] },
  weights: { name: "two weights", titles: [] },
  random: { name: "random directions", titles: ["random 1", "random 2"] },
  hessian: { name: "sharpest directions", titles: ["sharpest", "2nd sharpest"] },
};

const surfaces = onDemand("/preview/surface");
/** The contour panel's ranges, once the visitor has zoomed it, and its shape. @type {{ranges: Json, aspect: number}} */
const framing = { ranges: {}, aspect: 1 };

/** @param {About} about */
const applies = (about) => about.size > 1 && isLayered(about);

/** @param {Run} run */
function chosenPlane(run) {
  const { about, frames } = run;
  const usual = about.size <= 3 ? "weights" : "pca";
  const plane = option(ID, "plane", usual) in PLANES ? option(ID, "plane", usual) : usual;
  const [i, other] = ["i", "j"].map((name, k) => Math.min(option(ID, name, k), about.size - 1));
  const j = other === i ? (i + 1) % about.size : other;
  // A diverged run ends far from anything worth seeing, so its plane goes through its best step.
  const values = run.stopReason === "diverged" ? frames.train_loss.map((loss, k) => loss + frames.penalty[k]) : null;
  const end = values ? frames.step[values.indexOf(Math.min(...values))] : null;
  const through = option(ID, "through", -1) < 0 ? end : Math.min(option(ID, "through", -1), lastStep(run));
  const titles = plane === "weights" ? [i, j].map((k) => weightName(about, k)) : PLANES[plane].titles;
  return { request: { plane, i, j, step: through }, titles };
}

/** The latest surface, with its trails. A coarse one comes first, and sharpens. @param {Run} run */
function surfaceFor(run) {
  const plane = chosenPlane(run);
  const runs = [run, ...state.runs.filter((other) => other !== run && sharesSpace(run, other))];
  const request = {
    runs: runs.map((each) => each.reference),
    ...plane.request,
    aspect: framing.aspect,
    ...framing.ranges,
  };
  const key = [runs.map(progressOf), plane.request, framing];
  const tag = { ...plane, order: runs.map((each) => state.runs.indexOf(each)), isZoomed: "x_min" in request };
  return surfaces.get(
    key,
    () => [COARSE, FINE, ...(run.about.size > LARGE ? [PATIENT] : [])].map((detail) => ({ ...request, ...detail })),
    tag,
  );
}

/** @param {Json} found @returns {import("../trails.js").Trail[]} */
const trailsOf = ({ paths, tag }) =>
  paths.flatMap((/** @type {Json | null} */ path, /** @type {number} */ k) =>
    path ? [{ ...path, run: tag.order[k] }] : [],
  );

/** @param {Run} run @param {Json} found */
function samplesSoFar({ about }, { paths: [{ samples }] }) {
  const count = samples?.step.filter((/** @type {number} */ step) => step <= cursor()).length;
  return count ? memberDots(about, samples.x.slice(0, count), samples.y.slice(0, count)) : [];
}

/** How far the picture can be trusted at the cursor. @param {About} about @param {Json} found */
function honesty(about, { paths: [path], variance_explained }) {
  const at = lastAtMost(path.step, cursor());
  if (about.size === 2) return `Loss ${number(path.true_value[at])} at update ${whole(path.step[at])}.`;
  const [off, surface, truth] = [path.distance[at], path.surface_value[at], path.true_value[at]];
  const kept =
    variance_explained === null ? "" : `The plane holds ${percent(variance_explained)} of the path’s variance. `;
  const isAveraged = setting("ensemble") || setting("posterior");
  const where = off < 1e-9 ? "lies in it" : `is ${number(off, 2)} away from it`;
  return `${kept}Update ${whole(path.step[at])} ${where}: ${isAveraged ? "averaged" : "true"} loss ${number(truth)}, surface ${number(surface)}.`;
}

/** @param {About} about @param {Json | null} found */
function sentence(about, found) {
  if (!found || found.error) return found?.error ?? "Computing the surface…";
  if (about.size === 2) return "With two weights this is the whole surface. Paths crawl where it is flat.";
  const shown = found.paths[0].samples ? "Shadows of the path and the samples" : "The path’s shadow";
  return `${shown}, cut at update ${whole(found.step)}.`;
}

/** @param {PanelFrame} frame */
function planeControls(frame) {
  const row = toolRow(frame);
  const planeChoice = choice({ id: ID, tools: row }, "plane", "Plane of weight space");
  const pickers = ["i", "j"].map((name) => {
    const input = h("input", {
      type: "number",
      min: 1,
      "aria-label": `Number of the weight along ${name === "i" ? "x" : "y"}`,
    });
    input.addEventListener(
      "input",
      () => input.valueAsNumber >= 1 && setOptions(ID, { [name]: Math.round(input.valueAsNumber) - 1 }),
    );
    return input;
  });
  const through = button("", () => setOptions(ID, { through: option(ID, "through", -1) < 0 ? cursor() : null }), {
    title: "Which step the plane goes through",
  });
  row.append(...pickers, through);
  return (/** @type {Run} */ run) => {
    const { plane, i, j } = chosenPlane(run).request;
    planeChoice(
      Object.entries(PLANES).map(([name, each]) => [name, each.name]),
      plane,
    );
    for (const [k, input] of pickers.entries()) {
      showIf(input, plane === "weights" && run.about.size > 2);
      setValue(input, String([i, j][k] + 1));
    }
    showIf(through, run.about.size > 2);
    setText(through, option(ID, "through", -1) < 0 ? "cut here" : "cut at the end");
  };
}

/** @type {Panel} */
export const landscape = {
  id: ID,
  title: "Loss surface",
  place: "tall",
  applies,
  mount(frame) {
    const syncControls = planeControls(frame);
    const chart = new Chart(frame);
    const placeHandle = startHandle(chart);
    /** @type {Span[]} */
    let ranges = [
      [-1, 1],
      [-1, 1],
    ];
    return {
      update(_, run) {
        syncControls(run);
        const [pixels, zoom] = [chart.frame, chart.isZoomed && chart.ranges];
        if (pixels) framing.aspect = clamp(Math.round((32 * pixels.width) / pixels.height) / 32, 0.125, 10);
        framing.ranges = zoom ? { x_min: zoom[0][0], x_max: zoom[0][1], y_min: zoom[1][0], y_max: zoom[1][1] } : {};
        const found = surfaceFor(run);
        frame.say(sentence(run.about, found));
        if (!found || found.error) return;
        // The grid reaches a little beyond the axes, whose shape it only nearly has.
        if (!found.tag.isZoomed) ranges = [found.x, found.y].map((ticks) => extent(ticks, -0.02));
        const [trails, { request, titles }] = [trailsOf(found), found.tag];
        chart.show({
          x: { title: titles[0], range: ranges[0] },
          y: { title: titles[1], range: ranges[1] },
          square: true,
          snug: true,
          subject: `${request.plane} ${request.step} ${run.about.size}`,
          backdrop: {
            depends: [found],
            make: () => ({ field: { x: found.x, y: found.y, z: found.z, name: "loss" }, marks: wholeTrails(trails) }),
          },
          marks: () => [...trailsSoFar(trails, found.paths[0].samples ? 1 : 2), ...samplesSoFar(run, found)],
        });
        placeHandle(run.about, request.plane === "weights" ? [request.i, request.j] : null);
        frame.report(honesty(run.about, found));
      },
      destroy() {
        framing.ranges = {};
        chart.destroy();
      },
    };
  },
};

/** @type {Panel} */
export const relief = {
  id: "relief",
  title: "Loss surface in 3-D",
  place: "tall",
  applies,
  mount(frame) {
    const syncControls = planeControls(frame);
    const picture = new Relief(frame);
    return {
      update(_, run) {
        syncControls(run);
        const found = surfaceFor(run);
        frame.say(found?.error ?? "The path’s shadow; high ground is cut off.");
        if (!found || found.error) return;
        picture.show(
          [found],
          () => cappedMesh(found, found.paths[0].surface_value[0], [...found.tag.titles, "loss"]),
          (project) => {
            const [{ step, x, y, run: index }] = trailsOf(found);
            const places = x.map((u, k) => project([u, y[k], found.paths[0].surface_value[k]]));
            const trails = [{ step, x: places.map(([u]) => u), y: places.map(([, v]) => v), run: index }];
            return [...wholeTrails(trails), ...trailsSoFar(trails, 2)];
          },
        );
        frame.report(honesty(run.about, found));
      },
      destroy: () => picture.destroy(),
    };
  },
};
