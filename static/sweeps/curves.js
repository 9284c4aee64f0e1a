import { plain } from "../draw/marks.js";
import { palette } from "../draw/palette.js";
import { settingFields, spreadOf, titleOf } from "./cells.js";
import { axis, markers, verdicts } from "./points.js";
import { fieldRuler, scoreRuler, ticksFor } from "./scales.js";

/** @typedef {import("./cells.js").Setting} Setting */
/** @typedef {import("./points.js").Figure} Figure */

/** @param {Json} sweep @param {Setting[]} settings @param {string} metric @returns {Figure} */
export function curves(sweep, settings, metric) {
  const [field] = settingFields(sweep);
  const across = fieldRuler(sweep, field);
  const x = (/** @type {Setting} */ setting) => across.place(setting.values[field]);
  const twin = metric.replace("validation_", "train_");
  const shown = [...new Set([twin, metric])];
  const ends = shown.flatMap((name) =>
    settings.flatMap((each) => [spreadOf(each, name)?.low ?? [], spreadOf(each, name)?.high ?? []].flat()),
  );
  const up = scoreRuler(ends, metric);
  const ordered = settings.toSorted((a, b) => x(a) - x(b));
  const traces = shown.flatMap((name) => {
    const color = name === metric ? palette.runs[0] : palette.muted;
    const sound = ordered.filter((each) => spreadOf(each, name));
    const at = (/** @type {"mean" | "low" | "high"} */ which) => (/** @type {Setting} */ each) => [
      x(each),
      up.place(spreadOf(each, name)?.[which]),
    ];
    const outline = [...sound.map(at("low")), ...sound.map(at("high")).reverse()];
    const band = { mode: "none", fill: "toself", fillcolor: `${color}30`, hoverinfo: "skip", showlegend: false };
    const look = {
      name: plain(titleOf(name)),
      mode: "lines+markers",
      line: { color, width: 2.5 },
      marker: { size: sound.length > 100 ? 3 : 8 },
    };
    return [
      { ...band, x: outline.map(([u]) => u), y: outline.map(([, v]) => v) },
      markers(sound, name, at("mean"), look),
    ];
  });
  const top = up.span[1] + 0.05 * (up.span[1] - up.span[0]);
  const place = (/** @type {Setting} */ each) => [
    x(each),
    each.failed ? top : up.place(spreadOf(each, metric)?.mean ?? 0),
  ];
  const hasSeeds = settings.some(({ cells }) => cells.length > 1);
  return {
    title: `By ${titleOf(field)}`,
    sentence: hasSeeds ? "Lines are means, and bands reach from the best seed to the worst." : "Each point is one run.",
    traces: [...traces, ...verdicts(sweep, settings, metric, place)],
    layout: { xaxis: axis(across, field), yaxis: ticksFor(up, metric) },
  };
}
