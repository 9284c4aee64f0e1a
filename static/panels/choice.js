// A panel's own menus. Their values are part of the view, so links restore them.

import { h, menu, setChoices, showIf } from "../base/dom.js";
import { option, setOptions } from "../state/store.js";

/**
 * @param {{id: string, tools: HTMLElement}} frame @param {string} name @param {string} label
 * @returns {<Value extends string | number>(choices: [Value, string][], usual?: Value) => Value} Shows the choices, if
 *   there are several, and returns the chosen one.
 */
export function choice({ id, tools }, name, label) {
  let isNumber = false;
  const select = menu(label, (value) => setOptions(id, { [name]: isNumber ? Number(value) : value }));
  tools.append(select);
  return (choices, usual = choices[0]?.[0]) => {
    isNumber = typeof usual === "number";
    const value = choices.find(([each]) => each === option(id, name, usual))?.[0] ?? usual;
    setChoices(select, choices, value);
    showIf(select, choices.length > 1);
    return value;
  };
}

/** A line of its own, for controls that do not fit beside the title. @param {PanelFrame} frame */
export function toolRow({ body }) {
  const row = h("div", { class: "tools below" });
  body.before(row);
  return row;
}

/** @param {string[]} names @returns {[number, string][]} */
export const numbered = (names) => [...names.entries()];
