// Fix everywhere: offering the other mentions of a phrase that was just corrected.
import { get } from "./api.js";
import { byId, counted, element, phrase, tell } from "./dom.js";
import { setup } from "./setup.js";

// `{verdict, mentions}`, where `verdict` is a key. `mentions` is missing while they are fetched.
let offer = null;

export async function makeOffer(verdict) {
  const made = (offer = { verdict });
  showOffer();
  made.mentions = (await get(`verdicts/${verdict}/mentions/`))?.results;
  showOffer();
}

export function withdrawOffer(verdict) {
  if (offer?.verdict === verdict) offer = null;
  showOffer();
}

function showOffer() {
  const mentions = offer?.mentions ?? [];
  const phrases = [...new Map(mentions.map((m) => [m.phrase.toLowerCase(), `“${m.phrase}”`])).values()];
  const text = `Your correction also fits ${counted(mentions.length, "other mention")} of ${phrases.join(", ")}.`;
  tell(byId("offer-text"), mentions.length ? text : "", byId("offer"));
}

/** Calls `apply(verdict, places)` with the mentions that the annotator leaves ticked. */
export function openFix(apply) {
  if (!offer?.mentions?.length) return;
  const { verdict, mentions } = offer;
  const boxes = new Map(mentions.map((m) => [m, element("input", { type: "checkbox", checked: !m.caution })]));
  const ticked = () => mentions.filter((mention) => boxes.get(mention).checked);
  const count = () => {
    byId("fix-apply").disabled = !ticked().length;
    byId("fix-apply").firstChild.textContent = `Fix ${counted(ticked().length, "mention")}`;
  };
  const groups = Map.groupBy(mentions, (m) => JSON.stringify([m.phrase.toLowerCase(), m.old, m.new]));
  byId("fix-list").replaceChildren(...[...groups.values()].flatMap((group) => listing(group, boxes)));
  byId("fix-form").onchange = count;
  byId("fix-form").onsubmit = () => apply(verdict, ticked().map((mention) => mention.place));
  byId("fix-none").onclick = () => {
    boxes.forEach((box) => (box.checked = false));
    count();
  };
  count();
  byId("fix").showModal();
  byId("fix").scrollTop = 0;
}

function listing(group, boxes) {
  const side = (spans) => phrase(group[0].phrase, spans, setup.types);
  const title = element("p", { className: "correction" }, side(group[0].old), " becomes ", side(group[0].new));
  const rows = group.map((mention) => {
    const text = element("span", { dir: "auto" }, mention.before, element("b", {}, mention.phrase), mention.after);
    const caution = mention.caution && element("span", { className: "badge warn" }, mention.caution);
    return element("li", {}, element("label", {}, boxes.get(mention), text, caution));
  });
  return [title, element("ul", { className: "listing" }, ...rows)];
}
