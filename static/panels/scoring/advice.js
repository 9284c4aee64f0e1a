// When a finished network does worse than the linear baseline: says so, and offers what usually helps.

import { button, h, setText, showIf } from "../../base/dom.js";
import { whole } from "../../base/format.js";
import { baselinesOf } from "../../state/baselines.js";
import { addRun, MOST_RUNS } from "../../state/setup.js";
import { selectedRun, state } from "../../state/store.js";

const NOTICEABLE = 1.03; // times the linear model's error
const ROWS_PER_WEIGHT = 2; // below which the rows are few
const STRONG_DECAY = 3; // L2 × training rows
const FEW_TO_JUDGE_BY = 30;

/** @type {Record<string, (about: About) => Json>} */
const OFFERS = {
  "More weight decay": ({ data, settings }) => ({
    "penalty.l2": Number(Math.max(STRONG_DECAY / data.training, 3 * settings.penalty.l2).toPrecision(2)),
  }),
  "Linear model": () => ({
    model: { hidden: [] },
    optimizer: { name: "conjugate_gradient" },
    penalty: {},
    batch_size: "full",
    stop: { steps: 200 },
    edits: [],
  }),
};

/** @param {Run} run */
function verdict(run) {
  const { data, layers, size } = run.about;
  const linear = baselinesOf(run)?.validation?.linear.squared;
  if (data.classes || layers.length === 1 || !linear || !run.stopReason || run.stopReason === "diverged") return "";
  const ratio = Math.sqrt(run.frames.validation_loss.at(-1) / linear);
  if (!(ratio > NOTICEABLE) || data.training >= ROWS_PER_WEIGHT * size) return "";
  const judges = data.count - data.training - data.test;
  return [
    `Its validation error is ${ratio < 2 ? `${Math.round(100 * (ratio - 1))}% above` : "over twice"} the linear model’s.`,
    `${whole(data.training)} rows are few for ${whole(size)} weights.`,
    judges < FEW_TO_JUDGE_BY ? `With ${judges} to judge by, it may also be chance.` : "",
  ].join(" ");
}

export function advice() {
  const text = h("span");
  const offers = Object.entries(OFFERS).map(([title, changes]) => ({
    title,
    element: button(`Try: ${title.toLowerCase()}`, () =>
      addRun({ ...changes(/** @type {Run} */ (selectedRun()).about), title }),
    ),
  }));
  const element = h("p", { class: "advice", hidden: true }, text, ...offers.map((offer) => offer.element));
  return {
    element,
    /** @param {Run} run */
    sync(run) {
      setText(text, verdict(run));
      showIf(element, text.textContent);
      for (const { title, element } of offers)
        showIf(element, state.specs.length < MOST_RUNS && !state.specs.some((spec) => spec.title === title));
    },
  };
}
