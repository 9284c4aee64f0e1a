// One event stream for all the page's unfinished runs. It is closed when there are none, or the tab is hidden.

import { ROOT } from "../base/root.js";
import { RECONNECTING } from "./patience.js";
import { amendRuns } from "./results.js";
import { lastStep, notify, onChange, state } from "./store.js";

/** @type {EventSource | undefined} */
let source;
let following = "";

/** @param {Frames} frames @param {Frames} more @returns {Frames} */
function extended(frames, more) {
  const first = more.step.findIndex((step) => step > frames.step[frames.step.length - 1]);
  if (first < 0) return frames;
  const columns = Object.entries(frames).map(([name, column]) => [name, column.concat(more[name].slice(first))]);
  return Object.fromEntries(columns);
}

/** @type {Record<string, (run: Run, data: any, stored: NonNullable<Run["stored"]>) => Partial<Run>>} */
const ON_EVENT = {
  frames: (run, data, stored) => ({ frames: extended(run.frames, data), reference: stored.id }),
  status: (_, data, stored) => ({ stored: { ...stored, status: data.status } }),
  end: (_, data, stored) => ({
    stopReason: data.stop_reason ?? data.status,
    stored: { ...stored, status: data.status, error: data.error },
  }),
};

function follow() {
  const unfinished = document.hidden ? [] : state.runs.filter((run) => run.stored && !run.stopReason);
  const cursors = new Map(unfinished.map((run) => [run.stored?.id ?? "", lastStep(run)]));
  if (String([...cursors.keys()]) === following) return;
  following = String([...cursors.keys()]);
  source?.close();
  if (!following) return;

  const query = new URLSearchParams([...cursors.keys()].map((id) => ["run", id]));
  query.set("after", String([...cursors.values()]));
  query.set("weights", String(unfinished.some((run) => run.frames.weights)));
  source = new EventSource(`${ROOT}/api/v1/events?${query}`);
  source.onopen = () => notify("connection");
  source.onerror = () => notify("connection", RECONNECTING);
  for (const [name, changes] of Object.entries(ON_EVENT)) {
    source.addEventListener(name, (event) => {
      const { run: id, data } = JSON.parse(event.data);
      amendRuns(
        (run) => run.stored?.id === id,
        (run) => (run.stored ? changes(run, data, run.stored) : {}),
      );
    });
  }
}

export function followUnfinishedRuns() {
  onChange(follow);
  document.addEventListener("visibilitychange", follow);
}
