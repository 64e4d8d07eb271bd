// The list of the annotator's earlier verdicts, from which one can be changed.
import { get, REVIEW } from "./api.js";
import { byId, counted, element, labelled } from "./dom.js";
import * as outbox from "./outbox.js";
import { setup } from "./setup.js";

const dialog = byId("history");
const list = byId("history-list");
const time = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
let opening = 0;

export function openHistory(actions) {
  list.replaceChildren();
  dialog.showModal();
  addPage(1, actions, ++opening);
}

async function addPage(number, actions, askedIn) {
  byId("history-more").hidden = true;
  byId("history-note").textContent = "Loading…";
  const page = await get(`${REVIEW}history/?page=${number}`);
  if (askedIn !== opening) return;
  const unsent = outbox.unsent().length;
  let note = page?.count === 0 ? "You have given no verdicts in this project yet." : "";
  if (unsent) note = `Not listed yet: ${counted(unsent, "unsaved action")}.`;
  byId("history-note").textContent = page ? note : "The history cannot be loaded just now.";
  if (!page) return;
  const rows = page.results.map((verdict) => row(verdict, actions));
  list.append(...rows);
  rows[0]?.querySelector("button").focus();
  byId("history-more").hidden = !page.next;
  byId("history-more").onclick = () => addPage(number + 1, actions, askedIn);
}

function row(verdict, { change, undoFix }) {
  const button = (name, act) => {
    const onclick = () => {
      dialog.close();
      act();
    };
    return element("button", { onclick }, name);
  };
  const outcome = verdict.undone_at ? "Undone" : verdict.is_correction ? "Corrected" : "Confirmed";
  const facts = element("small", { className: "muted" }, `${outcome} · ${time.format(new Date(verdict.created_at))}`);
  return element(
    "li",
    {},
    element("div", {}, labelled(verdict.text, verdict.spans, setup.types), facts),
    ...verdict.bulk_fixes.map((fix) => button(`Undo the fix of ${counted(fix.mentions, "mention")}`, () => undoFix(fix))),
    verdict.undone_at ? "" : button("Change", () => change(verdict)),
  );
}
