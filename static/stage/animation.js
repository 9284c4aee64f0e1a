// A panel's playback as an animated GIF. The page draws each frame at its own step, and the server joins them.

import { send } from "../base/api.js";
import { button, h, saveFile, setText, showIf } from "../base/dom.js";
import { whole } from "../base/format.js";
import { clamp, indexes } from "../base/numbers.js";
import { palette } from "../draw/palette.js";
import { pace, seek } from "../state/player.js";
import { state, timelineEnd, updateView } from "../state/store.js";
import { pngOf, svgOf } from "./snapshot.js";
import { completed, fileName } from "./stills.js";
import { svg } from "./svg.js";

const MOST_FRAMES = 120;
const FRAMES_A_SECOND = 12;
const PIXELS = 1e6; // in a frame, at most
const MOST_BYTES = 63 * 2 ** 20; // of frames, in one request
const CAPTION = 24; // pixels under the panel, for the step

/** Evenly spaced, with both ends. @param {number} first @param {number} last @param {number} seconds */
function stepsOf(first, last, seconds) {
  const every = Math.ceil((last - first) / (Math.min(MOST_FRAMES, Math.round(FRAMES_A_SECOND * seconds)) - 1));
  return [...indexes(Math.ceil((last - first) / every)).map((k) => first + k * every), last];
}

/** A slide has no timeline, so each frame names its step. @param {HTMLElement} panel @param {number[]} size @param {string} caption */
function frameOf(panel, [width, height], caption) {
  const drawing = svgOf(panel);
  for (const [name, value] of Object.entries({ width, height, viewBox: `0 0 ${width} ${height}` }))
    drawing.setAttribute(name, String(value));
  drawing.append(
    svg("text", { x: 13, y: height - 10, "font-size": 13, "font-weight": 600, fill: palette.ink }, caption),
  );
  const scale = Math.min(2, Math.sqrt(PIXELS / (width * height)));
  return pngOf(drawing, Math.floor(scale * width), Math.floor(scale * height));
}

/**
 * @param {HTMLElement} panel @param {number[]} steps @param {number} seconds @param {AbortSignal} signal
 * @param {(done: number) => void} report
 * @returns {Promise<Blob>}
 */
async function record(panel, steps, seconds, signal, report) {
  const size = [panel.offsetWidth, panel.offsetHeight + CAPTION];
  /** @type {Blob[]} */
  let frames = [];
  for (const [index, step] of steps.entries()) {
    report(index);
    seek(step);
    await completed(panel, signal);
    frames.push(await frameOf(panel, size, `Update ${whole(step)}`));
  }
  report(steps.length);
  while (frames.reduce((bytes, frame) => bytes + frame.size, 0) > MOST_BYTES)
    frames = frames.filter((_, k, all) => k % 2 === 0 || k === all.length - 1);
  const body = new FormData();
  body.set("milliseconds", String(10 * Math.round((100 * seconds) / frames.length)));
  for (const frame of frames) body.append("frames", frame);
  return send("POST", "/animations", { body, signal });
}

/** @param {string} title @param {number} value @param {number} min @param {number} max */
function numberField(title, value, min, max) {
  const input = h("input", { type: "number", value, min, max, required: true });
  return { input, label: h("label", {}, title, input) };
}

/** @param {HTMLElement} panel @param {(id: string | null) => void} attendTo As in panels/board.js. */
export function offerAnimation(panel, attendTo) {
  const [end, cancelled] = [timelineEnd(), new AbortController()];
  const fields = [
    numberField("From update", 0, 0, end),
    numberField("To update", end, 0, end),
    numberField("Seconds", clamp(Math.round(end / pace()), 2, 10), 1, 60),
  ];
  const settings = h("fieldset", { class: "animation-fields" }, ...fields.map(({ label }) => label));
  const progress = h("progress", { "aria-label": "Frames drawn", hidden: true });
  const status = h(
    "p",
    { role: "status" },
    "It shows the panel as it is now. For a larger one, enlarge the panel first.",
  );
  const [cancel, start] = [button("Cancel", () => dialog.close()), h("button", { class: "primary" }, "Record")];
  const heading = h("h2", { id: "animation-title" }, `${panel.ariaLabel} as an animated GIF`);
  const form = h("form", {}, settings, progress, status, h("footer", {}, cancel, start));
  const dialog = h("dialog", { class: "animation", "aria-labelledby": heading.id }, heading, form);

  /** @param {boolean} isRecording */
  function showRecording(isRecording) {
    if (isRecording) cancel.focus();
    settings.disabled = start.disabled = isRecording;
    showIf(progress, isRecording);
    attendTo(isRecording ? (panel.dataset.panel ?? null) : null);
  }

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const [first, last, seconds] = fields.map(({ input }) => input.valueAsNumber);
    if (first >= last) return setText(status, "The last update must come after the first.");
    const [steps, before] = [stepsOf(first, last, seconds), state.view.step];
    showRecording(true);
    try {
      const gif = await record(panel, steps, seconds, cancelled.signal, (done) => {
        Object.assign(progress, { max: steps.length + 1, value: done });
        setText(status, done < steps.length ? `Drawing frame ${done + 1} of ${steps.length}…` : "Joining the frames…");
      });
      saveFile(gif, `${fileName(panel)}.gif`);
      dialog.close();
    } catch (error) {
      setText(status, `The animation was not saved. ${/** @type {Error} */ (error).message}`);
    }
    updateView({ step: before });
    showRecording(false);
  });
  dialog.addEventListener("keydown", (event) => event.stopPropagation()); // Escape closes only this.
  dialog.addEventListener("close", () => {
    cancelled.abort();
    dialog.remove();
  });
  document.body.append(dialog);
  dialog.showModal();
}
