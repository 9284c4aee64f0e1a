// Talking to the server.

import { askForKey, KEY_HEADER, typedKey } from "./class-key.js";
import { ROOT } from "./root.js";

const RETRIES = 5; // of a request that came too soon

export class ApiError extends Error {
  /** @param {string} message @param {number} status 0 if the server could not be reached. */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @param {any} detail */
function explain(detail) {
  if (!Array.isArray(detail)) return String(detail);
  const field = (/** @type {Json} */ each) => each.loc.join(".").replace(/^\w+\.(runs\.\d+\.|run\.)?/, "");
  return detail.map((each) => (each.msg.startsWith(field(each)) ? each.msg : `${field(each)}: ${each.msg}`)).join("; ");
}

/** @param {string} method @param {string} path @param {RequestInit} request @param {string} key */
async function exchange(method, path, request, key) {
  const headers = { ...request.headers, ...(key ? { [KEY_HEADER]: key } : {}) };
  try {
    // A deletion should outlive the page that asks for it as it closes.
    const response = await fetch(`${ROOT}/api/v1${path}`, {
      method,
      keepalive: method === "DELETE",
      ...request,
      headers,
    });
    const isJson = response.headers.get("Content-Type") === "application/json" && response.status !== 204;
    const isFromProxy = !isJson && response.status >= 502;
    if (!isFromProxy) return { response, answer: await (isJson ? response.json() : response.blob()) };
  } catch {}
  throw new ApiError("The server cannot be reached.", 0);
}

/** @param {string} method @param {string} path @param {RequestInit} request @returns {Promise<any>} Parsed JSON, or a Blob. */
export async function send(method, path, request) {
  for (let tries = 0; ; tries++) {
    const key = typedKey();
    const { response, answer } = await exchange(method, path, request, key);
    if (response.ok) return answer;
    if (response.headers.get("WWW-Authenticate") === KEY_HEADER) {
      if (!(await askForKey(key))) throw new ApiError("Training on this server needs the class key.", 401);
    } else if (response.headers.get("Retry-After") === "1" && tries < RETRIES) await pause(1000 * (1 + Math.random()));
    else throw new ApiError(explain(answer.detail ?? `The server answered ${response.status}.`), response.status);
  }
}

/** @type {((path: string, body: any) => Promise<any>) | undefined} */
let standIn;

/** For a page that has no server. @param {NonNullable<typeof standIn>} answer */
export function answerWith(answer) {
  standIn = answer;
}

/** The latest request for each picture, by its name: what a copy of the page would need. @type {Map<string, Json>} */
export const askedPictures = new Map();

/** @param {string} method @param {string} path @param {any} [body] */
export function api(method, path, body) {
  if (standIn) return standIn(path, body);
  if (body instanceof FormData) return send(method, path, { body });
  if (path.startsWith("/preview/")) askedPictures.set(pictureName(path, body), body);
  return send(method, path, { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
}

/** @param {string} path @param {Json} body @returns {string} */
export const pictureName = (path, body) => body.name ?? path.replace("/preview/", "");

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * Keeps one call of `work` in flight. Calls made meanwhile become one more, which sees the newest state.
 * @param {() => Promise<void>} work
 */
export function oneAtATime(work) {
  let busy = false;
  let again = false;
  return async () => {
    again = true;
    if (busy) return;
    busy = true;
    try {
      while (again) {
        again = false;
        await work();
      }
    } finally {
      busy = false;
    }
  };
}
