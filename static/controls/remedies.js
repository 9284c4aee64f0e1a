// The menu that switches a remedy for overfitting on. The set-up has no room for their settings, which are a panel.

import { menu, setChoices } from "../base/dom.js";
import { showPanels } from "../panels/board.js";
import { boardFor, isOn, oneActivation, REMEDIES } from "../state/remedies.js";
import { change } from "../state/setup.js";
import { family, selectedRun, state, updateView } from "../state/store.js";

const about = () => /** @type {Run} */ (selectedRun()).about;

/** @typedef {import("../state/remedies.js").Remedy} Remedy */

/** The opening panels give way to its pictures. Those that the visitor chose, and an upload's, stay. @param {Remedy} remedy */
function bringUp(remedy) {
  const { panels } = state.view;
  if (panels[family(about())] || about().settings.data.id) showPanels(["remedies", ...remedy.panels]);
  else updateView({ enlarged: null, panels: { ...panels, [family(about())]: boardFor(remedy) } });
}

/** @returns {Control} */
export function remedyControls() {
  /** A remedy can change the model's family, which has its own panels, so they wait for its results. @type {{remedy: Remedy, after: About | null} | null} */
  let awaited = null;
  const select = menu("Remedies for overfitting", (name) => {
    const remedy = REMEDIES[name];
    awaited = { remedy, after: isOn(remedy) ? null : about() };
    if (!isOn(remedy)) change({ ...remedy.on(about()), ...oneActivation(remedy) });
    updateView({ step: null });
    showAwaited();
    select.value = "";
  });
  function showAwaited() {
    if (!awaited || awaited.after === about()) return;
    setTimeout(bringUp, 0, awaited.remedy);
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
      setChoices(select, [["", count ? `Remedies (${count})` : "Remedies…"], ...choices], "");
    },
  };
}
