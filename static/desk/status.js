// Everything around the item: queues, the round, what is unsaved, and why nothing is shown.
import { get, REVIEW } from "./api.js";
import { byId, counted, element, tell } from "./dom.js";
import * as outbox from "./outbox.js";
import { setup } from "./setup.js";

const REFRESH_MS = 2000;
const TROUBLES = {
  offline: "The server cannot be reached. The desk keeps trying.",
  "signed-out": "You have been signed out.",
  "shut-out": "This queue is no longer open to you.",
};
const SAMPLES = ["audit", "test-check"];

let work = null;
let firstRound = null;
let refreshedAt = -Infinity;
let refreshTimer = null;

export function showStatus(line) {
  const unsent = outbox.unsent().length;
  const refused = outbox.refused();
  const unsaved = unsent + refused.length;
  byId("saving").textContent = unsaved ? `${unsaved} unsaved` : "All saved";
  byId("saving").dataset.state = !unsaved ? "saved" : line.trouble || refused.length ? "stuck" : "sending";
  showTrouble(line.trouble, unsent);
  showRefusal(refused.find(({ key }) => key !== line.cards[0]?.conflict?.key));
  showEmpty(line);
}

/** Fetch the counts again, but not for every verdict: in a large queue, counting takes time. */
export function refreshCounts(line) {
  refreshTimer ??= setTimeout(async () => {
    refreshedAt = performance.now();
    refreshTimer = null;
    work = (await get(REVIEW)) ?? work;
    if (work) showWork();
    showEmpty(line);
  }, refreshedAt + REFRESH_MS - performance.now());
}

export const isConflict = (entry) => entry.refusal.status === 409 && Boolean(entry.item);

const isOpen = (queue) => (setup.queue ? queue.id === setup.queue : queue.kind === "ranked");

function showWork() {
  const links = work.queues
    .filter((queue) => queue.waiting || queue.skipped || isOpen(queue))
    .map((queue) => {
      const href = queue.kind === "ranked" ? location.pathname : `?queue=${queue.id}`;
      const count = element("b", {}, queue.waiting.toLocaleString("en"));
      return element("a", { href, ariaCurrent: isOpen(queue) && "page" }, `${queue.name} `, count);
    });
  if (!byId("queues").matches(":focus-within")) byId("queues").replaceChildren(...links);
  const { round } = work;
  firstRound ??= round.number;
  const news = round.number > firstRound ? `Round ${round.number - 1} is complete. Review can go on.` : "";
  tell(byId("milestone-text"), news, byId("milestone"));
  byId("round").replaceChildren();
  if (work.queues.find(isOpen)?.kind === "ranked") {
    const bar = element("progress", { max: round.size, value: round.done, ariaLabel: "This round" });
    byId("round").append(`Round ${round.number}`, bar, `${round.done} of ${round.size}`);
  }
}

function showTrouble(trouble, unsent) {
  const message = TROUBLES[trouble] ?? (trouble && unsent ? "The server is busy. The desk keeps trying." : "");
  const text = message && unsent ? `${message} ${counted(unsent, "unsaved action")} will wait in this browser.` : message;
  const node = byId("link");
  if (node.dataset.text === text) return;
  tell(node, (node.dataset.text = text));
  if (trouble === "signed-out") node.append(" ", element("a", { href: location.href }, "Sign in again"));
}

function showRefusal(entry) {
  const text = entry ? `${isConflict(entry) ? "Conflict" : "Not saved"}: ${entry.refusal.detail}` : "";
  tell(byId("refusal-text"), text, byId("refusal"));
  if (!entry) return;
  const way = isConflict(entry) ? "Look at it" : entry.refusal.status === 500 ? "Try again" : "Dismiss";
  byId("resolve").firstChild.textContent = way;
}

function showEmpty(line) {
  byId("empty").hidden = line.cards.length > 0;
  const queue = work?.queues.find(isOpen);
  const [title, text] = whyEmpty(line, queue);
  byId("empty-title").textContent = title;
  byId("empty-text").textContent = text;
  tell(byId("unskip"), line.isExhausted && queue?.skipped ? `Go through the ${queue.skipped} that you skipped` : "");
}

function whyEmpty(line, queue) {
  if (line.trouble) return ["Waiting for the server", "The next item appears as soon as it answers."];
  if (!line.isExhausted || !work) return ["", "Fetching the next item…"];
  const elsewhere = work.queues.some((other) => other !== queue && other.waiting) ? " Another queue, above, has work for you." : "";
  if (work.is_scanning && !setup.queue) return ["The scan is running", `The first item appears here when it ends.${elsewhere}`];
  if (SAMPLES.includes(queue?.kind)) return ["Nothing left in this sample", `It is complete once every item has a verdict.${elsewhere}`];
  if (queue) return ["Nothing left in this queue", `New items appear here by themselves.${elsewhere}`];
  return ["Nothing to review yet", `Items appear here once an engineer or the lead has scanned the labels.${elsewhere}`];
}
