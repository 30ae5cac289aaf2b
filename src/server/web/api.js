// Calls to the server, with the token of its run.

/** How long to wait before asking a server again that did not answer, in milliseconds. */
const RETRY = 1000;

export class Refused extends Error {
  /** @param {number} status @param {Fault[]} faults */
  constructor(status, faults) {
    super(faults.map(describe).join("\n"));
    this.status = status;
  }
}

/** @param {Fault} fault */
export function describe({ message, help }) {
  return help ? `${message}; ${help}` : message;
}

/** The token comes after `#`, so that it is in no request's address. From there it moves out of sight. */
export function takeToken() {
  const route = new URLSearchParams(location.hash.slice(1));
  const token = route.get("token");
  if (!token) return false;
  localStorage.setItem("token", token);
  route.delete("token");
  history.replaceState(null, "", `#${route}`);
  return true;
}

/** @param {string} path @param {RequestInit} options */
async function call(path, options) {
  const headers = { authorization: `Bearer ${localStorage.getItem("token")}`, "content-type": "application/json" };
  const response = await fetch(`api/${path}`, { ...options, headers });
  if (!response.ok) throw new Refused(response.status, (await response.json()).errors);
  return response;
}

/** @param {string} path @param {Record<string, string>} parameters */
export async function get(path, parameters) {
  return (await call(`${path}?${new URLSearchParams(parameters)}`, {})).json();
}

/** @param {string} path @param {object} body */
export async function post(path, body) {
  return (await call(path, { method: "POST", body: JSON.stringify(body) })).json();
}

/** Whether a request was about a state that a newer one has replaced, which is then on its way. @param {unknown} error */
export function isOvertaken(error) {
  return error instanceof Refused && error.status === 409;
}

/**
 * Each new state of the folder, as it comes about, and each failure to learn of one.
 * @returns {AsyncGenerator<State | Error, never>}
 */
export async function* states() {
  let revision = "";
  for (;;) {
    try {
      const response = await call(`state?after=${revision}`, {});
      const [known, state] = [revision, await response.json()];
      revision = response.headers.get("etag")?.match(/"(.*)"/)?.[1] ?? "";
      if (revision !== known) yield { ...state, revision };
    } catch (error) {
      revision = "";
      yield /** @type {Error} */ (error);
      await new Promise((resolve) => setTimeout(resolve, RETRY));
    }
  }
}
