// Runs in the page before its own scripts, and times it from the inside.

const store = () => import("/static/state/store.js");
const panelOf = ({ target }) => target.closest("[data-panel]").dataset.panel;

/** Calls back once the frame in which a panel was painted has been rendered. */
function onShown(panel, look, report) {
  addEventListener("painted", (event) => {
    if (panelOf(event) !== panel) return;
    const seen = look();
    setTimeout(() => report(seen, performance.now()));
  });
}

window.probes = {
  firstPlot: new Promise((resolve) => onShown("surface", Date.now, (_, time) => resolve(time))),

  /** When the main panel, whichever it is, first has a picture. */
  firstPicture: new Promise((resolve) => {
    const isDrawn = () => [...document.querySelectorAll(".main .body canvas")].some((canvas) => canvas.style.width);
    const look = () => (isDrawn() ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(look));
    look();
  }),

  /** Animation frames a second, and how many of them show a new step from the engine. */
  async playback(seconds) {
    const { state } = await store();
    const [began, steps] = [performance.now(), new Set()];
    let frames = 0;
    while (performance.now() - began < 1000 * seconds && state.playing) {
      await new Promise(requestAnimationFrame);
      frames++;
      steps.add(state.moment?.step);
    }
    const taken = (performance.now() - began) / 1000;
    return [frames / taken, steps.size / taken];
  },

  /** From each event that changes the set-up, to the first frame that shows its results or later ones. */
  async watchDelays(eventName, panel) {
    const { state, selectedRun } = await store();
    const waiting = [];
    let last = state.specs;
    probes.delays = [];
    addEventListener(eventName, ({ timeStamp }) => {
      if (state.specs !== last) waiting.push({ specs: state.specs, timeStamp });
      last = state.specs;
    });
    const look = () => state.moment && selectedRun().spec;
    onShown(panel, look, (spec, time) => {
      const count = waiting.findLastIndex(({ specs }) => specs.includes(spec)) + 1;
      probes.delays.push(...waiting.splice(0, count).map(({ timeStamp }) => time - timeStamp));
    });
  },

  async heldOutAccuracy() {
    return (await store()).state.moment.metrics.validation_accuracy;
  },
};
