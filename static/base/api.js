// Talking to the server.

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

/** @param {string} method @param {string} path @param {RequestInit} request @returns {Promise<any>} Parsed JSON, or a Blob. */
export async function send(method, path, request) {
  /** @type {Response} */
  let response;
  /** @type {any} */
  let answer;
  try {
    // A deletion should outlive the page that asks for it as it closes.
    response = await fetch(`/api/v1${path}`, { method, keepalive: method === "DELETE", ...request });
    const isJson = response.headers.get("Content-Type") === "application/json" && response.status !== 204;
    answer = await (isJson ? response.json() : response.blob());
  } catch {
    throw new ApiError("The server cannot be reached.", 0);
  }
  if (!response.ok) throw new ApiError(explain(answer.detail ?? response.statusText), response.status);
  return answer;
}

/** @param {string} method @param {string} path @param {unknown} [body] */
export const api = (method, path, body) =>
  send(
    method,
    path,
    body instanceof FormData
      ? { body }
      : { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) },
  );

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
