// What to do when the server is away or busy.

import { ApiError, api, oneAtATime, pause } from "../base/api.js";
import { notify, redraw, state } from "./store.js";

export const RECONNECTING = "The server cannot be reached. Reconnecting…";

/**
 * Tries again for as long as the server cannot be reached or is busy, and says so meanwhile.
 * @template Answer
 * @param {() => Promise<Answer>} request
 */
export async function patiently(request) {
  for (;;) {
    try {
      const answer = await request();
      notify("connection");
      return answer;
    } catch (error) {
      if (!(error instanceof ApiError) || ![0, 429].includes(error.status)) throw error;
      notify("connection", error.status ? error.message : RECONNECTING);
      await pause(error.status ? 5000 : 1000);
    }
  }
}

let asking = 0;

/** Whether a picture that was demanded is still on its way. */
export const isAwaitingPicture = () => asking > 0;

/**
 * A picture's numbers, fetched on demand. `get` returns the latest answer at once, and asks again if the key is new.
 * @param {string} path
 */
export function onDemand(path) {
  /** @type {{key: string, bodies: Json[], tag: unknown}} */
  let wanted = { key: "", bodies: [], tag: null };
  let asked = wanted;
  /** @type {Json | null} */
  let latest = null;
  const ask = oneAtATime(async () => {
    if (asked === wanted) return;
    asked = wanted;
    for (const [index, body] of asked.bodies.entries()) {
      // A fine picture takes a while, so it waits until the visitor has stopped changing things.
      if (index)
        do await pause(120);
        while (state.dragging && asked === wanted);
      if (asked !== wanted) return;
      try {
        latest = { ...(await patiently(() => api("POST", path, body))), tag: asked.tag };
      } catch (error) {
        latest = { error: /** @type {Error} */ (error).message, tag: asked.tag };
      }
      redraw();
      if (latest?.error) return;
    }
  });
  return {
    /**
     * @param {unknown[]} key
     * @param {() => Json[]} bodies Asked for in turn, so that a coarse picture can come before a fine one.
     * @param {unknown} [tag] Comes back in the answer, to tell what it is about.
     */
    get(key, bodies, tag) {
      if (JSON.stringify(key) !== wanted.key) {
        wanted = { key: JSON.stringify(key), bodies: bodies(), tag };
        asking++;
        ask().finally(() => asking--);
      }
      return latest;
    },
  };
}

/** For a key: changes when a run has ended or has got much further. @param {Run} run */
export const progressOf = (run) => [
  run.serial,
  run.stopReason ?? Math.floor(2 * Math.log2(1 + (run.frames.step.at(-1) ?? 0))),
];
