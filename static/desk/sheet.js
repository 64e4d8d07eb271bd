// Drawing one review item: its call, why it is here, and the two labellings side by side.
import { byId, element, phrase } from "./dom.js";
import { sameSpans } from "./draft.js";
import { Editor } from "./editor.js";
import { setup } from "./setup.js";

const ERROR_KINDS = {
  missed: "Missed entity?",
  spurious: "Not an entity?",
  "wrong type": "Wrong type?",
  "wrong boundary": "Wrong boundary?",
};
// From this many characters on, large type would push the suggestion out of the window.
const LONG = 160;
const BLIND = "Read the whole utterance, and mend whatever is wrong. There is no suggestion here.";
const QUEUE_KINDS = {
  audit: ["Audit.", BLIND],
  "test-check": ["Test split check.", BLIND],
  "second-opinion": ["Second opinion.", BLIND],
  adjudication: ["Two annotators disagree.", "Take either answer, or edit the labels."],
  "pre-label": ["Not labelled yet.", "The labels shown are a model's. Mend them, and save."],
};

export const editor = new Editor(byId("editor"), byId("tools"), setup.types, () => nameSaveButton());
let shown = null;

/** The labels that saving without an edit would store. */
export const startingSpans = ({ item }) => item.spans ?? item.suggestion ?? [];

/** The labels that the second button stores, with its name. */
export function alternative({ item, conflict, isEarlier }) {
  if (conflict) return { name: "Save my verdict", spans: conflict.body.spans };
  if (item.answers.length === 2) {
    const answer = item.answers.findLast(({ spans }) => !sameSpans(spans, item.spans));
    return answer && { name: `Take ${answer.annotator}'s answer`, spans: answer.spans };
  }
  if (isEarlier || !item.spans || !item.differences.length) return null;
  return { name: "Take the suggestion", spans: item.suggestion };
}

export function showCard(card) {
  shown = card;
  const { utterance } = card.item;
  byId("item").dataset.item = card.item.id;
  byId("item").classList.toggle("has-speakers", Boolean(utterance.speaker));
  byId("item").classList.toggle("is-long", utterance.text.length > LONG);
  byId("speaker").textContent = utterance.speaker;
  for (const side of ["before", "after"]) byId(side).replaceChildren(...utterance[side].map(turn));
  [byId("heading").textContent, byId("reason").textContent] = explain(card);
  byId("comparison").replaceChildren(...comparison(card));
  const other = alternative(card);
  byId("accept").hidden = !other;
  byId("accept").firstChild.textContent = other?.name ?? "";
  byId("skip").firstChild.textContent = card.isEarlier ? "Leave as it was" : "Skip";
  startFrom(card.spans ?? startingSpans(card));
  const offered = [...byId("comparison").children].map((side) => side.ariaLabel);
  editor.speech.append(" ", [...explain(card), ...offered].join(" "));
}

export function startFrom(spans) {
  const { utterance, suspect, differences } = shown.item;
  const [start, end] = differences[0] ?? [];
  const disputed = shown.item.answers.length && differences.length ? { start, end } : null;
  editor.load({ ...utterance, spans, suspect: suspect ?? disputed });
  nameSaveButton();
}

function nameSaveButton() {
  const isEdited = !sameSpans(editor.spans, startingSpans(shown));
  const unedited = shown.item.spans ? "Keep the labels" : "Save the labels";
  byId("save").firstChild.textContent = isEdited ? "Save my edits" : unedited;
  byId("item").classList.toggle("is-edited", isEdited);
}

function turn({ speaker, text }) {
  const who = element("span", { className: "speaker" }, speaker);
  return element("div", { className: "turn" }, who, element("span", { dir: "auto" }, text));
}

function explain({ item, conflict, isEarlier }) {
  if (conflict) return ["Conflict.", `${conflict.refusal.detail} Above are the labels as they now are.`];
  if (isEarlier) return ["Your earlier verdict.", "Edit and save to change it."];
  return QUEUE_KINDS[item.kind] ?? [ERROR_KINDS[item.error_kind] ?? "", `${item.reason} ${odds(item.chance)}`];
}

/** An estimate, so never all or nothing. */
const odds = (chance) =>
  chance === null ? "" : `Chance of an error: ${Math.min(99, Math.max(1, Math.round(100 * chance)))}%.`;

function comparison(card) {
  const { item, conflict } = card;
  const other = alternative(card);
  if (!other) return [];
  let sides = [["Now", item.spans ?? []], [conflict ? "Your verdict" : "Suggested", other.spans]];
  if (!conflict && item.answers.length) sides = item.answers.map(({ annotator, spans }) => [annotator, spans]);
  const ranges = conflict ? [undefined] : item.differences;
  return sides.map(([name, spans]) => {
    const phrases = ranges.map((range) => phrase(item.utterance.text, spans, setup.types, range));
    const onclick = () => {
      startFrom(spans);
      editor.node.focus();
    };
    const caption = element("span", { className: "caption" }, name);
    const ariaLabel = `${name}: ${phrases.map(spoken).join("; ")}.`;
    return element("button", { className: "side", title: "Edit from these labels", ariaLabel, onclick }, caption, ...phrases);
  });
}

/** A type's name follows its phrase without a space, which a screen reader would run together. */
function spoken(node) {
  const copy = node.cloneNode(true);
  for (const name of copy.querySelectorAll("small")) name.prepend(", ");
  return copy.textContent;
}
