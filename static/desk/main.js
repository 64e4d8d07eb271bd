// The review desk: connects keys and buttons to the actions, and keeps the page up to date.
import { Actions } from "./actions.js";
import { byId } from "./dom.js";
import { sameSpans } from "./draft.js";
import { isShifted, keyName } from "./keys.js";
import { Line } from "./line.js";
import * as outbox from "./outbox.js";
import { editor, showCard } from "./sheet.js";
import { refreshCounts, showStatus } from "./status.js";

// Nobody reads an utterance this quickly, so a verdict within it is the last key pressed twice.
const READING_MS = 300;

const KEYS = {
  enter: "save",
  " ": "save",
  a: "accept",
  s: "skip",
  f: "flag",
  d: "startFromAlternative",
  escape: "dropEdits",
  z: "undo",
  v: "fix",
  c: "resolve",
  h: "history",
  g: "guidelines",
  "?": "keys",
};
const ON_THE_ITEM = ["save", "accept", "skip", "flag", "startFromAlternative", "dropEdits"];

const sheet = byId("item");
const line = new Line({
  onChange: update,
  onSaved(entry, data) {
    actions.saved(entry, data);
    refreshCounts(line);
  },
});
const actions = new Actions(line);
let shown = null;
let readingTimer = null;

const isReady = () => sheet.hasAttribute("data-ready");

function update() {
  const { card } = actions;
  if (card !== shown) {
    shown = card;
    sheet.hidden = !card;
    sheet.removeAttribute("data-ready");
    clearTimeout(readingTimer);
    if (card) {
      showCard(card);
      readingTimer = setTimeout(() => sheet.setAttribute("data-ready", ""), READING_MS);
      focusEditor();
      bringIntoView();
    }
  }
  byId("desk").dataset.held = line.cards.length;
  byId("undo").disabled = !actions.undos.length;
  showStatus(line);
  if (!card) refreshCounts(line);
}

/** In a short window, the page's header gives way to the item, and that to its suspect span. */
function bringIntoView() {
  const { top, bottom } = sheet.getBoundingClientRect();
  if (top < 0 || bottom > innerHeight) byId("desk").scrollIntoView();
  editor.revealSelection();
}

function focusEditor() {
  if (!document.querySelector("dialog[open]")) editor.node.focus({ preventScroll: true });
}

function act(name) {
  if (isReady() || !ON_THE_ITEM.includes(name)) actions[name]();
}

document.addEventListener("keydown", (event) => {
  if (event.defaultPrevented) return;
  const key = keyName(event);
  if (KEYS[key]) {
    event.preventDefault();
    if (!event.repeat) act(KEYS[key]);
  } else if (isReady() && !(event.repeat && isShifted(event) && !key?.startsWith("arrow"))) {
    const before = editor.spans;
    const isEdit = editor.handleKey(event) === "edit" && !sameSpans(before, editor.spans);
    if (isEdit && isShifted(event)) act("save");
  }
});

byId("desk").addEventListener("click", ({ target }) => {
  const name = target.closest("[data-action]")?.dataset.action;
  if (!name) return;
  // So that Enter goes on meaning "save", and does not press this button again.
  focusEditor();
  act(name);
});
// `close` does not bubble.
byId("desk").addEventListener("close", focusEditor, { capture: true });

addEventListener("online", () => line.stir());
addEventListener("storage", update);
// Nothing would be lost, but it would stay unsaved until the desk is opened in this browser again.
addEventListener("beforeunload", (event) => {
  if (outbox.unsent().length && line.trouble === "offline") event.preventDefault();
});

update();
line.run();
