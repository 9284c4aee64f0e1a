// The menu that switches a remedy for overfitting on. The set-up has no room for their settings, which are a panel.

import { menu, setChoices } from "../base/dom.js";
import { showPanels } from "../panels/board.js";
import { isOn, oneActivation, REMEDIES } from "../state/remedies.js";
import { change } from "../state/setup.js";
import { selectedRun } from "../state/store.js";

const about = () => /** @type {Run} */ (selectedRun()).about;

/** @returns {Control} */
export function remedyControls() {
  const select = menu("Remedies for overfitting", (name) => {
    const remedy = REMEDIES[name];
    if (!isOn(remedy)) change({ ...remedy.on(about()), ...oneActivation(remedy) });
    showPanels(["remedies", ...remedy.panels]);
    select.value = "";
  });
  select.className = "remedy-menu";
  return {
    element: select,
    sync() {
      const offered = Object.entries(REMEDIES).filter(([, each]) => isOn(each) || (each.suits?.(about()) ?? true));
      const count = offered.filter(([, each]) => isOn(each)).length;
      /** @type {[string, string][]} */
      const choices = offered.map(([name, each]) => [name, `${each.title}${isOn(each) ? " ✓" : ""}`]);
      setChoices(select, [["", `Against overfitting${count ? ` (${count})` : ""}`], ...choices], "");
    },
  };
}
