// What a restricted machine or a stack has learned, as small images: filters, reconstructions and samples.

import { number, whole } from "../../base/format.js";
import { indexes, remembered } from "../../base/numbers.js";
import { bytesOf } from "../../draw/canvas.js";
import { Chart } from "../../draw/chart.js";
import { palette } from "../../draw/palette.js";
import { bestAcross, Tiling, tilesScene } from "../../draw/tiles.js";
import { choice } from "../../panels/choice.js";
import { option } from "../../state/store.js";
import { isMachine } from "./about.js";

const SWEEPS = [1, 10, 100, 1000];

/** @param {Picture} picture @returns {number[][]} */
function tilesOf({ shape: [count, units], scale, levels }) {
  const bytes = bytesOf(levels);
  const value = (/** @type {number} */ level) => (level === 128 ? 0 : scale * (level / 127.5 - 1));
  return indexes(count).map((tile) => Array.from(bytes.subarray(tile * units, (tile + 1) * units), value));
}

/** Tiles in as many rows as suit the plot. @param {Picture} picture @param {number[]} shape @param {number} aspect @param {string} what @param {Json} look */
function gridScene(picture, shape, aspect, what, look) {
  const tiles = tilesOf(picture);
  const tiling = new Tiling(tiles.length, shape, bestAcross(tiles.length, shape, aspect));
  const note = (/** @type {number} */ tile, /** @type {number} */ unit) =>
    `${what} ${tile + 1}, visible unit ${unit + 1}`;
  const scene = tilesScene(tiles, tiling, { name: "", x: `${what}s, row by row`, y: "", note, ...look });
  scene.x.ticks = scene.y.ticks = [];
  return scene;
}

/**
 * @param {Pick<Panel, "id" | "title" | "place">} names @param {string} part @param {() => Json} focus
 * @param {(found: any, shape: number[], aspect: number, palette: unknown) => Scene} scene
 * @param {(frame: PanelFrame) => (about: About, moment: Moment) => void} captions
 * @returns {Panel}
 */
const imagePanel = (names, part, focus, scene, captions) => ({
  ...names,
  applies: isMachine("restricted", "stack"),
  needs: () => ({ show: [part], focus: focus() }),
  mount(frame) {
    const [chart, caption] = [new Chart(frame), captions(frame)];
    const sceneFor = remembered(scene);
    return {
      update({ moment }, { about }) {
        const found = moment?.[part];
        if (!moment || (found?.patterns ?? found)?.shape[1] !== about.boltzmann.visible) return;
        const { width = 1.4, height = 1 } = chart.frame ?? {};
        chart.show(sceneFor(found, about.boltzmann.shape, width / height, palette));
        caption(about, moment);
      },
      destroy: () => chart.destroy(),
    };
  },
});

/** Whether its layers have never been trained to generate. @param {About} about */
const isRandomStart = (about) => about.boltzmann.tuning_from === 0;

export const filters = imagePanel(
  { id: "boltzmann-filters", title: "Filters" },
  "filters",
  () => ({ "boltzmann.layer": Math.min(3, option("boltzmann-filters", "layer", 0)) }),
  (found, shape, aspect) =>
    gridScene(found, shape, aspect, "hidden unit", { name: "weight", limit: 0.8 * found.scale }),
  (frame) => {
    const layers = choice(frame, "layer", "Hidden layer");
    return ({ boltzmann: { hidden } }, { filters: { scale, shape } }) => {
      const layer = layers(indexes(hidden.length).map((k) => [k, `layer ${k + 1}`]));
      frame.say(
        layer ? "Each unit’s weights, multiplied down to the pixels." : "Each tile is what one hidden unit looks for.",
      );
      frame.report(
        `${shape[0] < hidden[layer] ? `the first ${shape[0]} of ` : ""}${whole(hidden[layer])} units · largest weight ${number(scale)}`,
      );
    };
  },
);

export const reconstructions = imagePanel(
  { id: "boltzmann-reconstructions", title: "Reconstructions" },
  "reconstructions",
  () => ({}),
  (found, shape, aspect) => {
    const [patterns, again] = [tilesOf(found.patterns), tilesOf(found.again)];
    const across = Math.min(patterns.length, bestAcross(2 * patterns.length, shape, aspect) > 6 ? 8 : 4);
    const bands = indexes(Math.max(1, Math.floor(patterns.length / across)));
    const tiles = bands.flatMap((band) =>
      [patterns, again].flatMap((all) => all.slice(band * across, (band + 1) * across)),
    );
    return tilesScene(tiles, new Tiling(tiles.length, shape, across), {
      name: "chance of being on",
      x: "pattern",
      y: "given and rebuilt",
      rows: bands.flatMap(() => ["in", "out"]),
      note: (_, unit) => `visible unit ${unit + 1}`,
      ink: true,
      limit: 1,
    });
  },
  (frame) =>
    (about, { metrics }) => {
      frame.say(`${about.boltzmann.held_out ? "Held-out" : "Training"} patterns, sent up and down again.`);
      frame.report(`squared error ${number(metrics.validation_reconstruction ?? metrics.train_reconstruction)} a unit`);
    },
);

export const samples = imagePanel(
  { id: "boltzmann-samples", title: "Samples" },
  "samples",
  () => ({ "boltzmann.sweeps": SWEEPS.find((each) => each === option("boltzmann-samples", "sweeps", 0)) ?? 100 }),
  (found, shape, aspect) =>
    gridScene(found, shape, aspect, "chain", { name: "chance of being on", ink: true, limit: 1 }),
  (frame) => {
    const sweeps = choice(frame, "sweeps", "Sweeps");
    return (about, moment) => {
      sweeps(
        SWEEPS.map((each) => [each, `${whole(each)} sweep${each > 1 ? "s" : ""}`]),
        100,
      );
      frame.say(
        isRandomStart(about)
          ? "A random start never learned to generate."
          : "Its dreams should come to look like the data.",
      );
      frame.report(`after sweep ${whole(moment.samples.sweeps)} from noise`);
    };
  },
);
