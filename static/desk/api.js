// Calling the REST API.
import { setup } from "./setup.js";

const TIMEOUT_MS = 30_000;

export const REVIEW = `projects/${setup.project}/review/`;

/** The request may succeed later. `reason` is "offline", "busy" or "signed-out". */
export class Interruption extends Error {
  constructor(reason) {
    super(reason);
    this.reason = reason;
  }
}

/** Resolves with `{ok, status, data}` once the server has given its answer, a refusal included. */
export async function call(method, path, body) {
  let response, text;
  try {
    response = await fetch(`/api/v1/${path}`, {
      method,
      // The page's own token, not the cookie's: it stops working when someone else signs in to
      // this browser, so one person's verdicts are never stored as another's.
      headers: { "Content-Type": "application/json", "X-CSRFToken": setup.csrfToken },
      body: body && JSON.stringify(body),
      redirect: "error",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    text = await response.text();
  } catch {
    throw new Interruption("offline");
  }
  const { ok, status } = response;
  const data = text && response.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : null;
  if (status === 401 || data?.detail?.startsWith("CSRF")) throw new Interruption("signed-out");
  if (status === 429 || status === 503) throw new Interruption("busy");
  // Without JSON, it is a proxy's page and not Tagmend's answer.
  if (status > 500 || (status === 200 && !data)) throw new Interruption("offline");
  return { ok, status, data };
}

/** The data, or null if there is none to be had just now. */
export async function get(path) {
  const answer = await call("GET", path).catch(() => null);
  return answer?.ok ? answer.data : null;
}

/** A random UUID. `crypto.randomUUID` is missing on plain HTTP. */
export function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0"))
    .join("")
    .replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}
