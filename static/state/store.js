// The one store. It owns the specs, their results and the cursor, and drives all drawing from one animation frame.

/** @returns {View} */
export const freshView = () => ({ selected: 0, step: null, pace: null, enlarged: null, panels: {}, options: {} });

/** @type {State} */
export const state = {
  catalog: {},
  specs: [],
  view: freshView(),
  runs: [],
  moment: null,
  opened: null,
  playing: false,
  dragging: false,
  fromHere: false,
  notices: {},
};

/** @type {((state: State) => void)[]} */
const reactions = [];
/** @type {((state: State) => void)[]} */
const painters = [];
let frameAsked = false;
let changedAt = 0;

/** Called at once on every change: for asking the server. @param {(state: State) => void} reaction */
export const onChange = (reaction) => void reactions.push(reaction);

/** Called in the animation frame after a change, in the order of these calls. @param {(state: State) => void} painter */
export const onFrame = (painter) => void painters.push(painter);

export function redraw() {
  if (frameAsked) return;
  frameAsked = true;
  requestAnimationFrame(() => {
    for (const paint of painters) {
      try {
        paint(state);
      } catch (error) {
        reportError(error);
      }
    }
    frameAsked = false;
    if (state.playing) redraw();
  });
}

/** @param {Partial<State>} changes */
export function update(changes) {
  Object.assign(state, changes);
  changedAt = performance.now();
  redraw();
  for (const react of reactions) react(state);
}

/** @param {Partial<View>} changes */
export const updateView = (changes) => update({ view: { ...state.view, ...changes } });

/** Whether nothing has moved for a moment, so that slow drawing gets in nobody's way. */
export const isAtRest = () => !state.playing && !state.dragging && performance.now() - changedAt > 250;

/** @param {string} topic @param {string} [text] Without one, the notice goes. */
export function notify(topic, text = "") {
  if ((state.notices[topic] ?? "") !== text) update({ notices: { ...state.notices, [topic]: text } });
}

/**
 * A panel's setting. Views come from links, so a value of the wrong type counts as none.
 * @template Value
 * @param {string} panel @param {string} name @param {Value} fallback
 * @returns {Value}
 */
export function option(panel, name, fallback) {
  const value = state.view.options[panel]?.[name];
  const isIndex = typeof fallback !== "number" || (Number.isInteger(value) && value >= 0);
  return value != null && isIndex && (fallback === null || typeof value === typeof fallback) ? value : fallback;
}

/** @param {string} panel @param {Json} values */
export function setOptions(panel, values) {
  updateView({ options: { ...state.view.options, [panel]: { ...state.view.options[panel], ...values } } });
}

export const selectedIndex = () => Math.max(0, Math.min(state.view.selected, state.specs.length - 1));

/** @returns {Run | undefined} */
export const selectedRun = () => state.runs[selectedIndex()] ?? state.runs.at(-1);

/** @param {Run} run */
export const lastStep = (run) => run.frames.step[run.frames.step.length - 1];

/** The end of the timeline: as far as any run has been computed. */
export const timelineEnd = () => Math.max(0, ...state.runs.map(lastStep));

export const cursor = () => Math.min(state.view.step ?? Infinity, timelineEnd());

/** The settings that govern the update after this step. @param {Run} run @param {number} [step] */
export const phaseAt = (run, step = cursor()) =>
  run.about.phases.findLast((phase) => phase.step <= step) ?? run.about.phases[0];

/** @param {number} index */
export const runTitle = (index) => String(state.specs[index]?.title || `Run ${index + 1}`);

/** Which set of panels and controls a model gets. @param {About} about */
export function family({ kind, bowls, data, layers }) {
  if (kind !== "network") return kind;
  if (layers.length > 1) return "network";
  return bowls && !data.classes && layers[0].units === 1 ? "neuron" : "layer";
}

/** Whether it is shown as a network of units, and not as one neuron's bowl or a typed surface. @param {About} about */
export const isLayered = (about) => ["layer", "network"].includes(family(about));
