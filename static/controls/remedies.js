// The menu that switches a remedy for overfitting on. The set-up has no room for their settings, which are a panel.

import { menu, setChoices } from "../base/dom.js";
import { showPanels } from "../panels/board.js";
import { isOn, oneActivation, REMEDIES } from "../state/remedies.js";
import { change } from "../state/setup.js";
import { selectedRun, updateView } from "../state/store.js";

const about = () => /** @type {Run} */ (selectedRun()).about;

/** @returns {Control} */
export function remedyControls() {
  /** A remedy can change the model's family, which has its own panels, so they wait for its results. @type {{panels: string[], after: About | null} | null} */
  let awaited = null;
  const select = menu("Remedies for overfitting", (name) => {
    const remedy = REMEDIES[name];
    awaited = { panels: ["remedies", ...remedy.panels], after: isOn(remedy) ? null : about() };
    if (!isOn(remedy)) change({ ...remedy.on(about()), ...oneActivation(remedy) });
    updateView({ step: null });
    showAwaited();
    select.value = "";
  });
  function showAwaited() {
    if (!awaited || awaited.after === about()) return;
    setTimeout(showPanels, 0, awaited.panels);
    awaited = null;
  }
  select.className = "remedy-menu";
  return {
    element: select,
    sync() {
      showAwaited();
      const offered = Object.entries(REMEDIES).filter(([, each]) => isOn(each) || (each.suits?.(about()) ?? true));
      const count = offered.filter(([, each]) => isOn(each)).length;
      /** @type {[string, string][]} */
      const choices = offered.map(([name, each]) => [name, `${each.title}${isOn(each) ? " ✓" : ""}`]);
      setChoices(select, [["", `Against overfitting${count ? ` (${count})` : ""}`], ...choices], "");
    },
  };
}
