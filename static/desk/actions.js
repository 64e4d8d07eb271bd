// What the annotator can do. Each action takes effect on screen at once, and is saved behind it.
import { call, get, newKey, REVIEW } from "./api.js";
import { byId, counted, labelled } from "./dom.js";
import { sameSpans } from "./draft.js";
import { makeOffer, openFix, withdrawOffer } from "./fix.js";
import { openHistory } from "./history.js";
import * as outbox from "./outbox.js";
import { setup } from "./setup.js";
import { alternative, editor, startFrom, startingSpans } from "./sheet.js";
import { isConflict } from "./status.js";

export class Actions {
  /** For each action on this page, the function that takes it back. The newest is last. */
  undos = [];

  constructor(line) {
    this.line = line;
  }

  get card() {
    return this.line.cards[0];
  }

  save() {
    const { card } = this;
    const isUnedited = sameSpans(editor.spans, startingSpans(card));
    if (card.conflict && isUnedited) this.#leave("Kept the labels as they now are.");
    else this.#judge(editor.spans);
  }

  accept() {
    const other = alternative(this.card);
    if (other) this.#judge(other.spans);
  }

  skip(comment = "") {
    const { card } = this;
    if (card.isEarlier && !comment) return this.#leave("Left as it was.");
    const path = `review-items/${card.item.id}/skip/`;
    const { key } = outbox.add({ method: "POST", path, body: { comment } });
    this.undos.push(() => this.#takeBack(key, `${path}?flag=${Boolean(comment)}`, card));
    this.#leave(comment ? "Flagged for the lead." : "Skipped.");
  }

  flag() {
    const { card } = this;
    byId("flag-form").reset();
    byId("flag-form").onsubmit = () => card === this.card && this.skip(byId("comment").value.trim());
    byId("flag").showModal();
  }

  startFromAlternative() {
    const other = alternative(this.card);
    if (other) startFrom(other.spans);
  }

  dropEdits() {
    startFrom(startingSpans(this.card));
  }

  undo() {
    if (!this.undos.length) return;
    this.undos.pop()();
    this.#report("Undone.");
  }

  fix() {
    openFix((verdict, places) => {
      const key = newKey();
      outbox.add({ key, method: "POST", path: `verdicts/${verdict}/bulk-fix/`, body: { key, places } });
      withdrawOffer(verdict);
      this.undos.push(() => this.#undoFix(key));
      this.#forgetCards();
      this.#report(`Fixing ${counted(places.length, "mention")}…`);
    });
  }

  history() {
    openHistory({
      change: async (verdict) => {
        const item = await get(`review-items/${verdict.item}/`);
        // A second opinion wrote no labels, so the item does not carry its answer.
        const spans = item?.kind === "second-opinion" ? verdict.spans : undefined;
        if (item) this.#interrupt({ item, spans, isEarlier: true });
        this.#report(item ? "" : "That verdict cannot be opened just now.");
      },
      undoFix: (fix) => {
        this.#undoFix(fix.key);
        this.#report(`Undid the fix of ${counted(fix.mentions, "mention")}.`);
      },
    });
  }

  guidelines() {
    byId("guidelines").showModal();
  }

  keys() {
    byId("keys").showModal();
  }

  async resolve() {
    const entry = outbox.refused().find(({ key }) => key !== this.card?.conflict?.key);
    if (!entry) return;
    if (isConflict(entry)) {
      // Refused again, the answer carries the labels as they are by now.
      const item = (await outbox.send(entry).catch(() => null))?.data?.item;
      if (item) this.#interrupt({ item, conflict: entry });
    } else if (entry.refusal.status === 500) outbox.add({ ...entry, refusal: null, errors: 0 });
    else outbox.discard(entry.key);
    this.line.stir();
  }

  async unskip() {
    await call("POST", `${REVIEW}unskip/`, { queue: setup.queue ?? undefined }).catch(() => null);
    this.line.stir();
  }

  /** The server has taken an entry of the outbox, and answered with `data`. */
  saved(entry, data) {
    const isUndone = outbox.unsent().some(({ undoes }) => undoes === entry.key);
    if (isUndone || !data) return;
    if (data.is_correction) makeOffer(data.key);
    if (data.mentions) {
      const left = entry.body.places.length - data.mentions;
      const rest = left ? ` ${left} had changed meanwhile and stayed as they were.` : "";
      byId("last").textContent = `Fixed ${counted(data.mentions, "mention")}.${rest}`;
    }
  }

  #judge(spans) {
    const { card } = this;
    const { item } = card;
    const key = newKey();
    const body = { key, spans, revision: item.revision };
    outbox.add({ key, method: "POST", path: `review-items/${item.id}/verdict/`, body, item: item.id });
    this.undos.push(() => {
      withdrawOffer(key);
      this.#takeBack(key, `verdicts/${key}/`, card);
    });
    const outcome = sameSpans(spans, startingSpans(card)) ? "Confirmed: " : "Corrected: ";
    const echo = labelled(item.utterance.text, spans, setup.types);
    // A screen reader should get on with the next item.
    echo.ariaHidden = true;
    this.#leave(outcome, echo);
  }

  #takeBack(key, path, card) {
    outbox.add({ method: "DELETE", path, undoes: key });
    this.#interrupt({ ...card });
  }

  #undoFix(key) {
    outbox.add({ method: "DELETE", path: `bulk-fixes/${key}/`, undoes: key });
    this.#forgetCards();
  }

  /** A bulk fix may have changed any item in hand. The server hands back those still needed. */
  #forgetCards() {
    this.line.cards = [];
  }

  #interrupt(card) {
    if (this.card) this.card.spans = editor.spans;
    this.line.putFirst(card);
  }

  #leave(...report) {
    const { conflict } = this.line.cards.shift();
    if (conflict) outbox.discard(conflict.key);
    this.#report(...report);
  }

  #report(...content) {
    byId("last").replaceChildren(...content);
    this.line.stir();
  }
}
