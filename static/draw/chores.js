// Plotly's calls take tens of milliseconds each. They wait their turn here, so that no frame has more than one.

/** @typedef {{element: Element}} Owner */

/** @type {Map<Owner, {isDue: () => boolean, run: () => Promise<unknown>, isSeen: boolean}>} */
const waiting = new Map();
let working = false;
/** @type {Owner | undefined} */
let served;

/**
 * A later chore of the same owner replaces an earlier one.
 * @param {Owner} owner @param {() => boolean} isDue @param {() => Promise<unknown>} run
 * @param {{isSeen?: boolean}} [about] Whether it changes the picture.
 */
export async function later(owner, isDue, run, { isSeen = true } = {}) {
  waiting.set(owner, { isDue, run, isSeen });
  if (working) return;
  working = true;
  for (let found = true; waiting.size;) {
    await new Promise((resolve) => setTimeout(resolve, found ? 0 : 60));
    const next = [...waiting].find(([, chore]) => chore.isDue());
    found = Boolean(next);
    if (!next) continue;
    waiting.delete(next[0]);
    served = next[0];
    await next[1].run().catch(reportError);
    served = undefined;
  }
  working = false;
}

/** @param {Owner} owner */
export const cancel = (owner) => void waiting.delete(owner);

/** Make due whatever will change the pictures in this element. @param {Element} holder @returns Whether anything will. */
export function hurry(holder) {
  const pending = [...waiting].filter(([owner, { isSeen }]) => isSeen && holder.contains(owner.element));
  for (const [, chore] of pending) chore.isDue = () => true;
  return pending.length > 0 || holder.contains(served?.element ?? null);
}

// By default Plotly shows its logo, and a button that uploads the chart.
export const PLOTLY_CONFIG = {
  displayModeBar: false,
  displaylogo: false,
  showSendToCloud: false,
  showTips: false,
  doubleClick: false,
};
