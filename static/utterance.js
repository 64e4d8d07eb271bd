// The review desk's span editor, on an utterance's own page.
import { byId } from "./desk/dom.js";
import { sameSpans } from "./desk/draft.js";
import { Editor } from "./desk/editor.js";

const utterance = JSON.parse(byId("utterance").textContent);
const form = byId("edit");
const editor = new Editor(byId("editor"), byId("tools"), utterance.types, update);

function update() {
  form.elements.spans.value = JSON.stringify(editor.spans);
  const isEdited = !sameSpans(editor.spans, utterance.spans);
  byId("save").textContent = isEdited ? "Save the changes" : "Confirm these labels";
}

function reset() {
  editor.load(utterance);
  update();
}

editor.node.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.repeat) form.requestSubmit();
  else if (event.key === "Escape") reset();
  else editor.handleKey(event);
});

reset();
