// The word that all the panels are looking at, and what they call and colour its classes.

import { classColor, palette } from "../../draw/palette.js";
import { option, setOptions } from "../../state/store.js";

/** For a panel that shows this part of a moment. Until a word is chosen, the engine picks one. @param {string} part */
export function needing(part) {
  const word = option("sentences", "word", -1);
  return { show: [part], focus: { "words.word": word < 0 ? null : Math.min(word, 1e9) } };
}

/** @param {number | null} word Its place in the running text. */
export const chooseWord = (word) => setOptions("sentences", { word });

/** Words outside every entity are grey. @param {About} about @param {number} tag */
export const tagColor = ({ words }, tag) =>
  tag < words.first_entity ? palette.muted : classColor(tag - words.first_entity);

/** @param {number} value */
export const fixed = (value) => (value ?? Number.NaN).toFixed(2).replace("-", "−");

const WHILE_PLAYING = 100; // milliseconds between changes of text, which is faster than anyone reads

/** Returns a test of whether a panel of text should be written again. @returns {(state: State) => boolean} */
export function textPace() {
  /** @type {{moment?: Moment | null, colors?: unknown, at: number}} */
  let shown = { at: 0 };
  return ({ moment, playing }) => {
    if (moment === shown.moment && palette === shown.colors) return false;
    if (playing && performance.now() - shown.at < WHILE_PLAYING) return false;
    shown = { moment, colors: palette, at: performance.now() };
    return true;
  };
}
