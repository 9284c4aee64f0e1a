// A page of sentences. Under each word stand the class that it is given and that class's score.

import { button, h, iconButton, setText } from "../../base/dom.js";
import { remembered } from "../../base/numbers.js";
import { selectedRun, state } from "../../state/store.js";
import { chooseWord, fixed, needing, tagColor, textPace } from "./focus.js";

/** @param {HTMLElement} sheet @param {string} page The words, their rows and the sentences' lengths, as JSON. */
function setOut(sheet, page) {
  /** @type {[string[], number[], number[]]} */
  const [words, rows, lengths] = JSON.parse(page);
  const buttons = words.map((word, k) =>
    h("button", { type: "button", onclick: () => chooseWord(rows[k]) }, h("bdi", {}, word), h("small")),
  );
  const left = [...buttons];
  sheet.replaceChildren(...lengths.map((length) => h("p", {}, ...left.splice(0, length))));
  return buttons;
}

/** @param {HTMLElement[]} buttons @param {Json} found @param {About} about */
function mark(buttons, { rows, word, tags, chosen, scores }, about) {
  const { classes, first_entity } = about.words;
  for (const [k, each] of buttons.entries()) {
    const isWrong = chosen[k] !== tags[k];
    setText(each.children[1], `${isWrong ? "✗ " : ""}${classes[chosen[k]]} ${fixed(scores[k])}`);
    each.className = `${chosen[k] >= first_entity ? "found" : ""} ${isWrong ? "wrong" : ""}`;
    each.style.cssText = `--given: ${tagColor(about, chosen[k])}; --true: ${tags[k] < first_entity ? "transparent" : tagColor(about, tags[k])}`;
    each.title = `Tagged ${classes[tags[k]]}, and given ${classes[chosen[k]]}`;
    each.setAttribute("aria-pressed", String(rows[k] === word));
  }
}

/** @type {Panel} */
export const sentences = {
  id: "sentences",
  title: "Sentences",
  place: "row",
  applies: () => true,
  needs: () => needing("sentences"),
  mount(frame) {
    const turn = (/** @type {string} */ to) => () => state.moment?.sentences && chooseWord(state.moment.sentences[to]);
    const [earlier, later] = [
      iconButton("‹", "Earlier sentences", turn("earlier")),
      iconButton("›", "Later sentences", turn("later")),
    ];
    const other = button("", () =>
      chooseWord(selectedRun()?.about.words[state.moment?.sentences?.held_out ? "first_training" : "first_held_out"]),
    );
    frame.tools.append(other, earlier, later);
    const sheet = h("div", { class: "tagged" });
    frame.body.append(sheet);
    const [buttonsFor, isDue] = [remembered(setOut), textPace()];
    return {
      update(now, { about }) {
        const found = now.moment?.sentences;
        if (!found || !isDue(now)) return;
        mark(buttonsFor(sheet, JSON.stringify([found.words, found.rows, found.lengths])), found, about);
        [earlier.disabled, later.disabled] = [found.earlier === null, found.later === null];
        setText(other, found.held_out ? "Show training" : "Show held out");
        const score = about.settings.loss === "softmax" ? "probability" : "score over the threshold";
        frame.say(
          `Below: the class given${about.words.first_entity ? " (O is none)" : ""} and its ${score}. Underline: the true class.`,
        );
        const wrong = found.tags.filter(
          (/** @type {number} */ tag, /** @type {number} */ k) => tag !== found.chosen[k],
        );
        const which = `${found.held_out ? "Held-out" : "Training"} sentences${about.words.generated ? ", generated" : ""}`;
        frame.report(
          `${which}: ${wrong.length} of these ${found.words.length} words ${wrong.length === 1 ? "is" : "are"} wrong.`,
        );
      },
    };
  },
};
