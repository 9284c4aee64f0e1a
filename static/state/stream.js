// One event stream for all the page's unfinished runs. It is closed when there are none, or the tab is hidden.
//
// A browser opens only six connections to a server, for all its tabs together. So only the tab that was last used keeps
// its stream open, and any others on show ask for news twice a second.

import { ROOT } from "../base/root.js";
import { RECONNECTING } from "./patience.js";
import { amendRuns } from "./results.js";
import { lastStep, notify, onChange, state } from "./store.js";

const [ASK_EVERY, RETRY_EVERY] = [500, 1000]; // milliseconds

const tabs = new BroadcastChannel(`stream ${ROOT}`);
/** @type {EventSource | undefined} */
let source;
let following = "";
let mayStay = true;
let timer = 0;

/** @param {Frames} frames @param {Frames} more @returns {Frames} */
function extended(frames, more) {
  const first = more.step.findIndex((step) => step > frames.step[frames.step.length - 1]);
  if (first < 0) return frames;
  const columns = Object.entries(frames).map(([name, column]) => [name, column.concat(more[name].slice(first))]);
  return Object.fromEntries(columns);
}

/** @type {Record<string, (run: Run, data: any, stored: NonNullable<Run["stored"]>) => Partial<Run>>} */
const ON_EVENT = {
  frames: (run, data, stored) => ({
    frames: extended(run.frames, data),
    reference: stored.id,
    stored: stored.error ? { ...stored, error: undefined } : stored,
  }),
  status: (_, data, stored) => ({ stored: { ...stored, status: data.status, error: data.error } }),
  end: (_, data, stored) => ({
    stopReason: data.stop_reason ?? data.status,
    stored: { ...stored, status: data.status, error: data.error },
  }),
};

const unfinishedRuns = () => (document.hidden ? [] : state.runs.filter((run) => run.stored && !run.stopReason));
const idsOf = (/** @type {Run[]} */ runs) => [...new Set(runs.map((run) => run.stored?.id ?? ""))];

/** A browser would reconnect by itself, but gives up for good once a proxy or a quota has refused. @param {number} delay */
function connectAfter(delay) {
  source?.close();
  clearTimeout(timer);
  timer = setTimeout(connect, delay);
}

/** It goes on after the last frame that the page has, so nothing is missed or repeated. */
function connect() {
  source?.close();
  clearTimeout(timer);
  const unfinished = unfinishedRuns();
  if (!unfinished.length) return;
  const cursors = new Map(unfinished.map((run) => [run.stored?.id ?? "", lastStep(run)]));
  const query = new URLSearchParams([...cursors.keys()].map((id) => ["run", id]));
  query.set("after", String([...cursors.values()]));
  query.set("weights", String(unfinished.some((run) => run.frames.weights)));
  query.set("stay", String(mayStay));
  source = new EventSource(`${ROOT}/api/v1/events?${query}`);
  source.onopen = () => notify("connection");
  source.onerror = () => {
    notify("connection", RECONNECTING);
    connectAfter(RETRY_EVERY);
  };
  source.addEventListener("later", () => connectAfter(ASK_EVERY));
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

function takeTheStream() {
  mayStay = true;
  if (following) tabs.postMessage("taken");
  connect();
}

function follow() {
  const unfinished = unfinishedRuns();
  const reason = unfinished.find((run) => run.stored?.error)?.stored?.error;
  if (String(idsOf(unfinished)) !== following) {
    following = String(idsOf(unfinished));
    takeTheStream();
    if (!following) notify("connection");
  }
  notify("held", reason ? `Training has stopped. ${reason}` : "");
}

export function followUnfinishedRuns() {
  onChange(follow);
  document.addEventListener("visibilitychange", follow);
  addEventListener("focus", () => mayStay || takeTheStream());
  tabs.onmessage = () => {
    if (!mayStay) return;
    mayStay = false;
    connect();
  };
}
