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

/** @param {string} method @param {string} path @param {unknown} [body] @returns {Promise<any>} */
export async function api(method, path, body) {
  /** @type {Response} */
  let response;
  /** @type {string} */
  let text;
  try {
    const headers = { "Content-Type": "application/json" };
    // A deletion should outlive the page that asks for it as it closes.
    response = await fetch(`/api/v1${path}`, {
      method,
      headers,
      body: JSON.stringify(body),
      keepalive: method === "DELETE",
    });
    text = await response.text();
  } catch {
    throw new ApiError("The server cannot be reached.", 0);
  }
  const answer = response.headers.get("Content-Type") === "application/json" && text ? JSON.parse(text) : null;
  if (!response.ok) throw new ApiError(explain(answer?.detail ?? response.statusText), response.status);
  return answer;
}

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
