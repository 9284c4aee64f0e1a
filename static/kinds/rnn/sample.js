// Text that the net writes at the cursor, from a prompt and at a temperature.

import { h, iconButton, setText, setValue } from "../../base/dom.js";
import { whole } from "../../base/format.js";
import { option, setOptions, state } from "../../state/store.js";
import { onNewMoment } from "./pacing.js";
import { visible } from "./sequence.js";

const ID = "rnn-sample";
const HOTTEST = 20; // in tenths, as the view keeps it
const WHILE_PLAYING = 200; // milliseconds between texts, so that one can be glimpsed

const prompt = () => [...option(ID, "prompt", String())].slice(0, state.catalog.kinds.rnn.max_prompt).join("");
const tenths = () => Math.min(option(ID, "tenths", 7), HOTTEST);
const seed = () => option(ID, "seed", 0) % 2 ** 32;

/** @param {PanelFrame} frame */
function writingControls({ tools }) {
  const typed = h("input", {
    type: "text",
    placeholder: "Prompt",
    "aria-label": "Prompt",
    maxlength: state.catalog.kinds.rnn.max_prompt,
    oninput: () => setOptions(ID, { prompt: typed.value }),
  });
  const heat = h("input", {
    type: "range",
    min: 0,
    max: HOTTEST / 10,
    step: 0.1,
    "aria-label": "Temperature",
    oninput: () => setOptions(ID, { tenths: Math.round(10 * heat.valueAsNumber) }),
  });
  const shown = h("output");
  const again = iconButton("↻", "Write another", () => setOptions(ID, { seed: seed() + 1 }));
  tools.append(typed, h("label", {}, "temperature", heat, shown), again);
  return () => {
    setValue(typed, prompt());
    if (heat.valueAsNumber !== tenths() / 10) heat.valueAsNumber = tenths() / 10;
    setText(shown, (tenths() / 10).toFixed(1));
  };
}

/** @type {Panel} */
export const sample = {
  id: ID,
  title: "Sampled text",
  place: "under",
  applies: ({ settings }) => settings.data.task === "text",
  needs: () => ({
    show: ["sample"],
    focus: { "rnn.prompt": prompt(), "rnn.temperature": tenths() / 10, "rnn.seed": seed() },
  }),
  mount(frame) {
    const syncControls = writingControls(frame);
    const [given, written] = [h("b"), h("span")];
    const attributes = { class: "sampled-text", tabindex: 0, role: "group", "aria-label": "What the net wrote" };
    frame.body.append(h("div", attributes, given, written));
    return {
      update: onNewMoment(({ moment }) => {
        syncControls();
        frame.say("Each character is drawn from the net’s guess, then read back in. Cold repeats; hot rambles.");
        if (!moment?.sample) return;
        const { prompt, text, unknown } = moment.sample;
        setText(given, prompt);
        setText(written, text);
        const skipped = unknown.length ? ` Not in the text, so skipped: ${unknown.map(visible).join(" ")}` : "";
        frame.report(`After ${whole(moment.step)} updates.${skipped}`);
      }, WHILE_PLAYING),
    };
  },
};
