// What the annotator has done and the server has not yet confirmed. It outlives the page.
//
// An entry is `{key, method, path, body}`. It stays until the server has answered it, so it may
// be sent twice, which the API allows for. One that the server refuses stays with a `refusal`
// until the annotator has seen it. Entries hold ids, offsets and comments, never an utterance.
import { call, Interruption, newKey } from "./api.js";
import { setup } from "./setup.js";

// One storage key for each entry, so that two tabs never overwrite each other's.
const PREFIX = `tagmend.outbox.1.${setup.owner}.`;
const MAX_SERVER_ERRORS = 5;

const store = (entry) => localStorage.setItem(PREFIX + entry.key, JSON.stringify(entry));

export const discard = (key) => localStorage.removeItem(PREFIX + key);

export const entries = () =>
  Object.keys(localStorage)
    .filter((name) => name.startsWith(PREFIX))
    .flatMap((name) => JSON.parse(localStorage.getItem(name)) ?? [])
    .sort((a, b) => a.order - b.order);

export const unsent = () => entries().filter((entry) => !entry.refusal);

export const refused = () => entries().filter((entry) => entry.refusal);

export function add(request) {
  const entry = { key: newKey(), ...request, order: (entries().at(-1)?.order ?? 0) + 1 };
  store(entry);
  return entry;
}

/** Resolves with the server's answer. An entry's `undoes` is the key of an earlier one. */
export async function send(entry) {
  const answer = await call(entry.method, entry.path, entry.body);
  const { ok, status, data } = answer;
  if (status === 500 && (entry.errors = (entry.errors ?? 0) + 1) < MAX_SERVER_ERRORS) {
    store(entry);
    throw new Interruption("busy");
  }
  // 404 on an undo: what it undoes was refused, so there is nothing to take back.
  if (ok || (status === 404 && entry.method === "DELETE")) {
    discard(entry.key);
    if (entry.undoes) discard(entry.undoes);
  } else {
    store({ ...entry, refusal: { status, detail: data?.detail ?? `The server answered ${status}.` } });
  }
  return answer;
}
