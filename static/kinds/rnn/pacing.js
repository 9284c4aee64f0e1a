// During playback most frames bring no new moment, and a picture of one need not be drawn again.

/**
 * @param {(state: State, run: Run) => void} update
 * @param {number} [pause] The least milliseconds between updates during playback.
 * @returns {typeof update}
 */
export function onNewMoment(update, pause = 0) {
  /** @type {Moment | null} */
  let shown = null;
  let shownAt = 0;
  return (state, run) => {
    if (state.playing && (state.moment === shown || performance.now() - shownAt < pause)) return;
    [shown, shownAt] = [state.moment, performance.now()];
    update(state, run);
  };
}
