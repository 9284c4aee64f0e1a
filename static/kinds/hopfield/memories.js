// What the net holds: the patterns that were stored, the weights that they made, and where random states end up.

import { number, percent, whole } from "../../base/format.js";
import { indexes, remembered } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { draggable } from "../../draw/drag.js";
import { palette } from "../../draw/palette.js";
import { bestAcross, matrixScene, Tiling, tilesScene } from "../../draw/tiles.js";
import { onDemand } from "../../state/patience.js";
import { change, setting } from "../../state/setup.js";
import { asRows, drawable, isTiny, latestUnits, patternName, startingAt, stateName, store } from "./patterns.js";

const NAMED_UP_TO = 6; // tiles

/** A view that depends on the weights alone, so that another cue does not ask for it again. @param {string} name */
export function ofTheNet(name) {
  const view = onDemand("/preview/view");
  const keyOf = remembered((/** @type {About} */ { settings }) =>
    JSON.stringify({ ...settings, seed: 0, cue: 0, shuffle: 0, stop: 0 }),
  );
  return (/** @type {Run} */ run) => view.get([keyOf(run.about)], () => [{ run: run.reference, name }], run.about);
}

/** Tiles with names: on the axis if they fit into one row. @param {number[][]} tiles @param {string[]} names @param {number[]} shape @param {number} aspect @param {string} title @param {number[]} boxed */
function gallery(tiles, names, shape, aspect, title, boxed) {
  const tiling = new Tiling(tiles.length, shape, bestAcross(tiles.length, shape, aspect), Math.ceil(shape[0] / 10));
  const note = (/** @type {number} */ tile, /** @type {number} */ unit) => `${names[tile]}, unit ${unit + 1}`;
  const boxes = boxed.map((tile) => tiling.outline(tile, null, palette.runs[1]));
  const look = { name: "state", x: title, y: "", ink: true, limit: 1, columns: names, note };
  const scene = tilesScene(tiles, tiling, look, () => boxes);
  scene.y.ticks = [];
  if (tiling.down > 1 || tiles.length > NAMED_UP_TO) scene.x.ticks = [];
  return { tiling, scene };
}

/** @param {About} about @param {unknown} _palette */
function storedGallery(about, _palette) {
  const shown = indexes(about.patterns.length);
  const [names, lost] = [shown.map((k) => patternName(about, k)), shown.filter((k) => !about.stable[k])];
  return { about, ...gallery(about.patterns, names, about.shape, 3.6, "stored patterns", lost) };
}

/** @type {Panel} */
export const memories = {
  id: "memories",
  title: "Stored patterns",
  place: "row",
  applies: (about) => about.stored > 0,
  mount(frame) {
    const [chart, galleryOf] = [new Chart(frame), remembered(storedGallery)];
    /** @type {ReturnType<typeof storedGallery> | undefined} */
    let shown;
    drawable(
      chart,
      () => shown?.tiling,
      (tile) =>
        tile < setting("patterns").length ? latestUnits(setting("patterns")[tile], shown?.about.patterns[tile]) : null,
      (tile, units) => store({ patterns: setting("patterns").with(tile, asRows(units, shown?.about.shape)) }),
    );
    return {
      update(_, { about }) {
        shown = galleryOf(about, palette);
        chart.show(shown.scene);
        const { stored, stable, size, patterns, settings } = about;
        frame.say(
          `${settings.patterns.length ? "Draw on a pattern to change it. " : ""}One that the net cannot hold gets a box.`,
        );
        const some = patterns.length < stored ? ` · the first ${patterns.length} are shown` : "";
        frame.report(
          `${whole(stable.filter(Boolean).length)} of ${whole(stored)} are stable · load ${number(stored / size)}${some}`,
        );
      },
      destroy: () => chart.destroy(),
    };
  },
};

/** @param {Json} found @param {unknown} _palette */
function endsGallery({ ends, tag: about }, _palette) {
  /** @type {Json[]} */
  const all = ends;
  const names = all.map(
    (end) => `${stateName(about, end)}: ${percent(end.share)} of starts, energy ${number(end.energy)}`,
  );
  const spurious = indexes(all.length).filter((k) => all[k].match === "spurious");
  const states = all.map((end) => end.state);
  const { tiling, scene } = gallery(states, names, about.shape, 1.7, "where random states end", spurious);
  return { tiling, states, shape: about.shape, scene: { ...scene, x: { ...scene.x, ticks: [] } } };
}

/** @type {Panel} */
export const attractors = {
  id: "attractors",
  title: "Spurious memories",
  applies: (about) => !isTiny(about),
  mount(frame) {
    const [chart, endsOf, galleryOf] = [new Chart(frame), ofTheNet("attractors"), remembered(endsGallery)];
    /** @type {ReturnType<typeof endsGallery> | undefined} */
    let shown;
    draggable(chart.element, (event) => {
      const at = chart.pointer(event);
      const cell = at?.inside && shown?.tiling.at(at.x, at.y);
      if (!cell || !shown) return null;
      change(startingAt(shown.states[cell.tile], shown.shape));
      return () => {};
    });
    return {
      update(_, run) {
        const found = endsOf(run);
        const claim = found?.spurious ? "Boxed: neither a stored pattern nor its inverse." : "The net rests in these.";
        frame.say(found?.error ?? (found ? `${claim} Click to start there.` : "Settling…"));
        if (!found || found.error) return;
        shown = galleryOf(found, palette);
        chart.show(shown.scene);
        frame.report(
          run.about.stored
            ? `${Math.round(found.spurious * found.starts)} of ${found.starts} starts end in a spurious one`
            : "",
        );
      },
      destroy: () => chart.destroy(),
    };
  },
};

/** @type {Panel} */
export const couplings = {
  id: "couplings",
  title: "Weights",
  applies: () => true,
  mount(frame) {
    const [chart, matrixOf] = [new Chart(frame), ofTheNet("matrix")];
    const sceneFor = remembered((/** @type {Json} */ found, /** @type {unknown} */ _palette) =>
      matrixScene(found.weights, { name: "weight", x: "unit j", y: "unit i" }),
    );
    return {
      update(_, run) {
        const [found, { stored, size }] = [matrixOf(run), run.about];
        frame.say(found?.error ?? "Teal pulls two units to agree, brown to differ.");
        if (!found || found.error) return;
        chart.show(sceneFor(found, palette));
        const some = found.weights.length < size ? `First ${found.weights.length} units. ` : "";
        frame.report(some + (stored ? "wᵢⱼ = Σ sᵢ sⱼ over the patterns" : "wᵢⱼ = wⱼᵢ, and wᵢᵢ = 0"));
      },
      destroy: () => chart.destroy(),
    };
  },
};
