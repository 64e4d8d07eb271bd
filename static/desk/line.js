// The items in hand, and the one loop that talks to the server: first save, then fetch.
import { call, Interruption, REVIEW } from "./api.js";
import * as outbox from "./outbox.js";
import { setup } from "./setup.js";

// The item on screen and two more. Each one held misses the reorders, so the line is short.
const LENGTH = 3;
const MAX_HELD = 20;
const RETRY_MS = 1000;
const IDLE_MS = 3000;

export class Line {
  /** Cards are `{item, spans}`, the first being on screen. `spans` are edits to start from. */
  cards = [];
  /** The reason of the last Interruption, until a request gets through. */
  trouble = null;
  isExhausted = false;
  #wake = () => {};
  #stirs = 0;

  constructor({ onChange, onSaved }) {
    Object.assign(this, { onChange, onSaved });
  }

  /** Show `card` now, ahead of whatever was on screen. */
  putFirst(card) {
    this.cards = [card, ...this.cards.filter(({ item }) => item.id !== card.item.id)];
  }

  /** Call it after changing the cards or the outbox. */
  stir() {
    this.isExhausted = false;
    this.#stirs += 1;
    this.onChange();
    this.#wake();
  }

  async run() {
    for (;;) {
      let hasMoreToDo = false;
      try {
        hasMoreToDo = await this.#step();
        this.trouble = null;
      } catch (error) {
        if (!(error instanceof Interruption)) reportError(error);
        this.trouble = error.reason ?? "busy";
      }
      this.onChange();
      if (!hasMoreToDo) await this.#rest(this.trouble ? RETRY_MS : IDLE_MS);
    }
  }

  #rest(milliseconds) {
    return new Promise((resolve) => {
      this.#wake = resolve;
      setTimeout(resolve, milliseconds);
    });
  }

  async #step() {
    const [entry] = outbox.unsent();
    if (entry) {
      const { ok, data } = await outbox.send(entry);
      if (ok) this.onSaved(entry, data);
      return true;
    }
    if (this.cards.length >= LENGTH) return false;
    const stirs = this.#stirs;
    const held = [...this.cards.map(({ item }) => item.id), ...outbox.refused().flatMap((e) => e.item ?? [])];
    const body = { queue: setup.queue ?? undefined, after: held.slice(0, MAX_HELD) };
    const { ok, status, data: item } = await call("POST", `${REVIEW}next/`, body);
    if (!ok) throw new Interruption(status < 500 ? "shut-out" : "busy");
    // The annotator has acted meanwhile, perhaps on this very item. Asking again costs nothing.
    if (stirs !== this.#stirs) return true;
    this.isExhausted = !item || held.includes(item.id);
    if (!this.isExhausted) this.cards.push({ item });
    return !this.isExhausted;
  }
}
