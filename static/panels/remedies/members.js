// An ensemble's members, or a posterior's samples, beside their mean.

import { number, percent, whole } from "../../base/format.js";
import { extent, indexes, remembered } from "../../base/numbers.js";
import { bytesOf } from "../../draw/canvas.js";
import { Chart } from "../../draw/chart.js";
import { dots, head, label } from "../../draw/marks.js";
import { channels, mix, palette } from "../../draw/palette.js";
import { bestAcross, Tiling, tilesScene } from "../../draw/tiles.js";
import { isLayered, selectedIndex } from "../../state/store.js";
import { axesFocus } from "../network/decision.js";

/** @param {About} about */
const isAveraged = ({ settings }) => Boolean(settings.ensemble || settings.posterior);

/** @param {About} about */
const noun = ({ settings }) => (settings.posterior ? "sample" : "member");

/** @param {About} about @param {Json} found @param {unknown} _palette */
function tileScene(about, { shown, side, winners, values, middle }, _palette) {
  const [bytes, count] = [bytesOf(winners ?? values.levels), shown.length + 1];
  const fromLevel = (/** @type {number} */ level) => (winners ? level : middle + values.scale * (level / 127.5 - 1));
  // A picture's first row is its lowest, and a tile's its highest.
  const tiles = indexes(count).map((tile) =>
    indexes(side * side).map((k) =>
      fromLevel(bytes[((tile + 1) * side - 1 - Math.floor(k / side)) * side + (k % side)]),
    ),
  );
  const classColors = palette.classes.map((each) => mix(palette.neutral, channels(each), 0.7));
  const color = (/** @type {number} */ _, /** @type {number} */ value) =>
    winners
      ? classColors[value % classColors.length]
      : palette.diverging[Math.round(127.5 + (100 * (value - middle)) / values.scale)];
  const tiling = new Tiling(count, [side, side], bestAcross(count, [side, side], 1.5), 2);
  const note = (/** @type {number} */ tile) => (tile < shown.length ? `${noun(about)} ${shown[tile] + 1}` : "the mean");
  const name = winners
    ? "index of the class"
    : about.data.classes
      ? `belief in ${about.data.classes[1]} ≈`
      : "output ≈";
  const [x, y] = tiling.place(count - 1, 3 * side);
  return tilesScene(tiles, tiling, { name, x: `${noun(about)}s, then their mean`, y: "row", color, note }, () => [
    tiling.outline(count - 1, null, palette.ink),
    label(x, y, "mean"),
  ]);
}

/** @param {About} about @param {Moment} moment */
function progress({ settings: { posterior, ensemble } }, { step, metrics }) {
  if (ensemble) return `${ensemble.members} members, each with its own ${ensemble.over === "seeds" ? "seed" : "rows"}`;
  if (step <= posterior.burn_in) return step <= posterior.burn_in / 2 ? "Still descending" : "Tuning the sampler";
  return `${whole(metrics.samples)} samples · ${percent(metrics.acceptance)} of moves accepted`;
}

/** @type {Panel} */
export const members = {
  id: "members",
  title: "Many answers, and their mean",
  place: "wide",
  applies: (about) => isAveraged(about) && isLayered(about) && about.data.names.length > 2,
  needs: () => ({ show: ["tiles"], focus: axesFocus() }),
  mount(frame) {
    const [chart, sceneFor] = [new Chart(frame), remembered(tileScene)];
    frame.say("Each tile is a decision surface. Where they disagree, the mean is unsure.");
    return {
      update({ moment }, { about }) {
        if (!moment?.tiles) return;
        chart.show(sceneFor(about, moment.tiles, palette));
        frame.report(progress(about, moment));
      },
      destroy: () => chart.destroy(),
    };
  },
};

/** @type {Panel} */
export const memberErrors = {
  id: "member-errors",
  title: "Alone and averaged",
  applies: isAveraged,
  needs: () => ({ show: ["members"] }),
  mount(frame) {
    const chart = new Chart(frame);
    return {
      update({ moment }, { about }) {
        if (!moment?.members) return;
        const measure = moment.members.validation_loss ? "validation_loss" : "train_loss";
        /** @type {[number[], number]} */
        const [each, together] = [moment.members[measure], moment.metrics[measure]];
        const [x, color] = [indexes(each.length).map((k) => k + 1), palette.runs[selectedIndex()]];
        const end = 1.15 * each.length + 1;
        chart.show({
          x: { title: noun(about), range: [0, 1.08 * end] },
          y: {
            title: measure === "train_loss" ? "error" : "held-out error",
            range: extent([0, together, ...each], 0.08),
          },
          marks: () => [
            dots(x, each, color, { size: 6, alpha: 0.6, text: `One ${noun(about)}` }),
            head(end, together, color, "The averaged prediction"),
            label(end, together, "averaged"),
          ],
        });
        const usual = each.reduce((sum, loss) => sum + loss) / each.length;
        frame.say(about.settings.posterior ? `${progress(about, moment)}.` : "The mean beats the typical member.");
        frame.report(`Alone ${number(usual)} on average · averaged ${number(together)}`);
      },
      destroy: () => chart.destroy(),
    };
  },
};
