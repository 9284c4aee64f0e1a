// Vanishing and exploding gradients: their length against the time lag, and from update to update.

import { number, whole } from "../../base/format.js";
import { indexes, lastAtMost, remembered } from "../../base/numbers.js";
import { Chart } from "../../draw/chart.js";
import { label, line } from "../../draw/marks.js";
import { palette } from "../../draw/palette.js";
import { decades, reduced, seriesScene, timeAxis } from "../../panels/series.js";
import { onDemand, progressOf } from "../../state/patience.js";
import { plannedEnd } from "../../state/player.js";
import { MOST_RUNS } from "../../state/setup.js";
import { cursor, runTitle, selectedIndex } from "../../state/store.js";
import { onNewMoment } from "./pacing.js";

const DEEPEST = 20; // powers of ten on show

/** @param {number[]} lengths */
function spanOf(lengths) {
  const lowest = lengths.reduce((most, each) => Math.max(most, each), 0) / 10 ** DEEPEST;
  return decades(
    lengths.map((each) => each && Math.max(each, lowest)),
    Infinity,
  );
}

/** All runs over all of training, so that the axes stay still during playback. @param {(Json | null)[]} histories */
const rangeOf = (...histories) => spanOf(histories.flatMap((history) => history?.norms?.flat() ?? []));

/** What a step back multiplies the gradient by, on average. @param {(number | null)[]} norms */
function describeFading(norms) {
  const lag = norms.findLastIndex(Boolean);
  if (lag < 1) return "No gradient goes back.";
  const ratio = Number(norms[lag]) / Number(norms[0]);
  return `×${number(ratio ** (1 / lag), 2)} a step, ×${number(ratio, 2)} over ${lag}`;
}

/** @param {number} truncation @param {Span} y */
const truncationMarks = (truncation, y) => [
  line([truncation - 0.5, truncation - 0.5], [10 ** y[0], 10 ** y[1]], palette.muted, { size: 1, dash: true }),
  label(truncation - 0.5, 10 ** y[1], "truncated", palette.muted),
];

/** @type {Panel} */
export const lags = {
  id: "rnn-lags",
  title: "Gradient against lag",
  applies: () => true,
  needs: () => ({ show: ["lags"] }),
  mount(frame) {
    const [chart, rangeFor] = [new Chart(frame), remembered(rangeOf)];
    const sources = indexes(MOST_RUNS).map(() => onDemand("/preview/view"));
    return {
      update: onNewMoment(({ runs, moment, playing, dragging }, { about }) => {
        const histories = runs.map((run, k) =>
          run.about.kind === "rnn"
            ? sources[k].get(progressOf(run), () => [{ run: run.reference, name: "lags" }])
            : null,
        );
        frame.say("Falling: it vanishes. Rising: it explodes.");
        if (!moment?.lags) return;
        const curves = histories.flatMap((history, k) => {
          const at = history?.step ? lastAtMost(history.step, cursor()) : 0;
          const [norms, step] =
            k === selectedIndex() ? [moment.lags.norms, moment.step] : [history?.norms?.[at], history?.step?.[at]];
          const text = `${runTitle(k)}, update ${whole(step)}`;
          return norms ? [line(indexes(norms.length), norms, palette.runs[k], { text })] : [];
        });
        const isMoving = (playing || dragging) && histories.some((history) => history?.norms);
        const range = isMoving ? rangeFor(...histories) : spanOf(curves.flatMap(({ y }) => y));
        const { truncation } = about.settings;
        chart.show({
          x: timeAxis(about.sequences.length - 1, "steps before the last answer"),
          y: { title: "gradient’s length", range, log: true },
          backdrop: {
            depends: [truncation, ...histories],
            make: (_, y) => ({ marks: truncation ? truncationMarks(truncation, y) : [] }),
          },
          marks: () => curves,
        });
        frame.report(describeFading(moment.lags.norms));
      }),
      destroy: () => chart.destroy(),
    };
  },
};

/** @param {Run[]} runs @param {number} end @param {unknown[]} _looks */
function lengthScene(runs, end, ..._looks) {
  const x = timeAxis(end, "updates");
  const curves = runs.flatMap(({ frames: { step, gradient_norm: y } }, k) =>
    y ? [reduced({ step, x: step, y, color: palette.runs[k], text: runTitle(k) })] : [],
  );
  const clips = [...new Set(runs.map(({ about }) => about.settings.optimizer?.clip).filter(Boolean))];
  const guides = clips.flatMap((clip) => [
    line(x.range, [clip, clip], palette.muted, { size: 1, dash: true, text: "Clipped to this length" }),
    label(x.range[1], clip, "clip", palette.muted),
  ]);
  const range = spanOf([...curves.flatMap(({ y }) => y), ...clips.map((clip) => 1.3 * clip)]);
  return seriesScene(curves, x, { title: "before clipping", range, log: true }, guides);
}

/** @type {Panel} */
export const gradientLength = {
  id: "rnn-length",
  title: "Gradient’s length",
  applies: () => true,
  mount(frame) {
    const [chart, sceneFor] = [new Chart(frame), remembered(lengthScene)];
    return {
      update({ runs, specs, moment }) {
        chart.show(sceneFor(runs, plannedEnd(), specs, palette));
        frame.say("A spike is a cliff in the loss surface.");
        if (moment) frame.report(`The next batch’s: ${number(moment.metrics.gradient_norm)}`);
      },
      destroy: () => chart.destroy(),
    };
  },
};
