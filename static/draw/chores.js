// Plotly's calls take tens of milliseconds each. They wait their turn here, so that no frame has more than one.

/** @type {Map<object, {isDue: () => boolean, run: () => Promise<unknown>}>} */
const waiting = new Map();
let working = false;

/** A later chore of the same owner replaces an earlier one. @param {object} owner @param {() => boolean} isDue @param {() => Promise<unknown>} run */
export async function later(owner, isDue, run) {
  waiting.set(owner, { isDue, run });
  if (working) return;
  working = true;
  for (let found = true; waiting.size; ) {
    await new Promise((resolve) => setTimeout(resolve, found ? 0 : 60));
    const next = [...waiting].find(([, chore]) => chore.isDue());
    found = Boolean(next);
    if (!next) continue;
    waiting.delete(next[0]);
    await next[1].run().catch(reportError);
  }
  working = false;
}

/** @param {object} owner */
export const cancel = (owner) => void waiting.delete(owner);

// By default Plotly shows its logo, and a button that uploads the chart.
export const PLOTLY_CONFIG = {
  displayModeBar: false,
  displaylogo: false,
  showSendToCloud: false,
  showTips: false,
  doubleClick: false,
};
