// The timeline: play, pause, step, scrub and pace.

import { button, byId, h, iconButton, menu, setChoices, setText, showIf } from "../base/dom.js";
import { counted } from "../base/format.js";
import { PACES, pace, plannedEnd, seek, togglePlay } from "../state/player.js";
import { change } from "../state/setup.js";
import { cursor, onFrame, selectedRun, timelineEnd, updateView } from "../state/store.js";

/** @type {Record<string, (event: KeyboardEvent) => void>} */
const KEYS = {
  " ": togglePlay,
  ArrowLeft: ({ shiftKey }) => seek(cursor() - (shiftKey ? 10 : 1)),
  ArrowRight: ({ shiftKey }) => seek(cursor() + (shiftKey ? 10 : 1)),
  Home: () => seek(0),
  End: () => seek(Infinity),
};

/** Keys are the timeline's unless the focused control has a use for them. @param {KeyboardEvent} event */
function onKey(event) {
  const users =
    event.key === " "
      ? "button, summary, select, dialog, input:not([type=range])"
      : "input, select, dialog, [tabindex]";
  const isTaken = event.defaultPrevented || (event.target instanceof Element && event.target.closest(users));
  if (!KEYS[event.key] || isTaken || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  KEYS[event.key](event);
}

export function showTransport() {
  const play = button("", togglePlay, { class: "play", "aria-label": "Play", title: "Play or pause (space)" });
  const [step, total] = [h("b", { "data-role": "step" }, "0"), h("span")];
  const scrubber = h("input", {
    type: "range",
    min: 0,
    "aria-label": "Update",
    oninput: () => seek(scrubber.valueAsNumber),
  });
  const epoch = h("span", { class: "muted epoch" });
  const longer = button(
    "Train longer",
    () => change({ "stop.steps": 2 * Math.max(1, selectedRun()?.about.planned_steps ?? 0), "stop.epochs": null }),
    { class: "longer", title: "Twice as many updates" },
  );
  const paces = menu("Pace", (value) => updateView({ pace: Number(value) }));
  /** @type {[number, string][]} */
  const choices = PACES.map((each) => [each, `${counted(each, "update")} / s`]);
  byId("transport").append(
    iconButton("↤", "Go to the start", () => seek(0)),
    iconButton("‹", "Step back", () => seek(cursor() - 1)),
    play,
    iconButton("›", "Step forward", () => seek(cursor() + 1)),
    h("span", { class: "counter" }, "Update ", step, total, epoch),

    scrubber,
    longer,
    paces,
  );
  addEventListener("keydown", onKey);
  // After a click with the mouse, space should play, and not press that button again.
  addEventListener(
    "click",
    ({ target, detail }) => detail && target instanceof Element && target.closest("button")?.blur(),
  );

  onFrame(({ playing, moment }) => {
    if (play.ariaLabel !== (playing ? "Pause" : "Play")) play.ariaLabel = playing ? "Pause" : "Play";
    setText(step, String(cursor()));
    setText(total, ` of ${plannedEnd()}`);
    showIf(epoch, selectedRun()?.frames.epoch && selectedRun()?.about.kind !== "function");
    if (moment) setText(epoch, `epoch ${moment.metrics.epoch?.toFixed(1)}`);
    longer.disabled = !moment;
    if (scrubber.max !== String(plannedEnd())) {
      scrubber.max = String(plannedEnd());
      step.style.minWidth = `${scrubber.max.length}ch`;
    }
    if (scrubber.valueAsNumber !== cursor()) scrubber.valueAsNumber = cursor();
    scrubber.style.setProperty("--computed", `${(100 * timelineEnd()) / (plannedEnd() || 1)}%`);
    setChoices(paces, choices, pace());
  });
}
