// The span editor: an utterance that can be labelled by keyboard alone or by mouse alone.
import { element, mark, slicer, typeClass } from "./dom.js";
import { Draft } from "./draft.js";
import { isShifted, keyName } from "./keys.js";

const KEYED_TYPES = 9;
const EDGE_KEYS = { q: ["from", -1], w: ["from", 1], e: ["to", -1], r: ["to", 1] };
const REMOVE_KEYS = ["x", "delete", "backspace"];

export class Editor {
  /** The text goes into `textNode` and the buttons into `toolsNode`. */
  constructor(textNode, toolsNode, types, onChange = () => {}) {
    Object.assign(this, { node: textNode, types, onChange });
    Object.assign(textNode, { tabIndex: 0, dir: "auto", role: "application", ariaLabel: "Span editor" });
    textNode.classList.add("editor");
    this.speech = element("span", { className: "visually-hidden", role: "status" });
    toolsNode.classList.add("tools");
    toolsNode.append(...this.#tools(), this.speech);
    this.#followPointer();
  }

  /** `suspect` is a range of the text. It stands out, and is selected. */
  load({ text, bounds, spans, suspect = null }) {
    this.slice = slicer(text);
    this.draft = new Draft(bounds, spans);
    this.suspect = suspect && this.draft.tokensOf(suspect);
    this.anchor = null;
    if (this.suspect) this.draft.focus(this.suspect);
    this.#render();
    const labels = this.draft.marks.map((span) => this.#describe(span, span.label)).join("; ");
    this.speech.textContent = `${text}. Labels: ${labels || "none"}. ${this.#describeSelection()}`;
  }

  get spans() {
    return this.draft.spans;
  }

  revealSelection() {
    this.node.querySelector(".selected")?.scrollIntoView({ block: "nearest" });
  }

  /** Returns "edit" or "select" if the key was the editor's. */
  handleKey(event) {
    const key = keyName(event);
    if (!key || !this.draft.selection) return null;
    const arrow = { arrowleft: -1, arrowright: 1 }[key];
    if (arrow) {
      const direction = this.node.matches(":dir(rtl)") ? -arrow : arrow;
      this.#change((draft) => (isShifted(event) ? draft.widen(direction) : draft.step(direction)));
    } else if (key === "n") this.#change((draft) => draft.nextSpan());
    else if (key === "t" && this.moreTypes) this.moreTypes.focus();
    else if (!this.#edit(key)) return null;
    event.preventDefault();
    return arrow || "nt".includes(key) ? "select" : "edit";
  }

  #edit(key) {
    const label = /^[1-9]$/.test(key) && this.types[key - 1];
    if (label) this.#change((draft) => draft.setType(label));
    else if (REMOVE_KEYS.includes(key)) this.#change((draft) => draft.remove());
    else if (key in EDGE_KEYS) this.#change((draft) => draft.moveEdge(...EDGE_KEYS[key]));
    else return false;
    return true;
  }

  #change(alter) {
    if (!this.draft.selection) return;
    alter(this.draft);
    this.#render();
    if (this.anchor === null) this.revealSelection();
    this.speech.textContent = this.#describeSelection();
    this.onChange();
  }

  #describe({ from, to }, label) {
    return `${this.slice(this.draft.bounds[from][0], this.draft.bounds[to][1])}, ${label ?? "no label"}`;
  }

  #describeSelection() {
    const { selection, active } = this.draft;
    return selection ? `Selected: ${this.#describe(selection, active?.label)}.` : "";
  }

  #render() {
    const { bounds, marks, selection, active } = this.draft;
    const piece = (from, to, text, className) => {
      const node = element("span", { className }, text);
      const within = (range) => Boolean(range) && range.from <= from && to <= range.to;
      node.classList.toggle("selected", !active && within(selection));
      node.classList.toggle("suspect", within(this.suspect));
      return node;
    };
    const gap = (n) => piece(n - 1, n, this.slice(bounds[n - 1]?.[1] ?? 0, bounds[n]?.[0]), "gap");
    const starts = new Map(marks.map((span) => [span.from, span]));
    const content = document.createDocumentFragment();
    let open = null;
    bounds.forEach(([start, end], n) => {
      const token = piece(n, n, this.slice(start, end), "token");
      token.dataset.token = n;
      if (open && n <= open.to) return open.name.before(gap(n), token);
      const span = starts.get(n);
      const node = span ? mark(span.label, this.types, token) : token;
      if (span) {
        open = { to: span.to, name: node.lastChild };
        node.dataset.token = span.to;
        node.classList.toggle("selected", span === active);
      }
      content.append(gap(n), node);
    });
    this.node.replaceChildren(content, gap(bounds.length));
    this.typeButtons.forEach((button, n) => (button.ariaPressed = this.types[n] === active?.label));
  }

  #tools() {
    const button = (key, content, properties = {}) => {
      const onclick = () => {
        this.#edit(key);
        this.node.focus({ preventScroll: true });
      };
      const hint = element("kbd", {}, key.toUpperCase());
      return element("button", { type: "button", onclick, ...properties }, content, " ", hint);
    };
    const group = (...children) => element("span", { className: "tool-group" }, ...children);
    const edge = (name, earlier, later) =>
      group(
        element("span", { className: "muted", ariaHidden: true }, name),
        button(earlier, "‹", { ariaLabel: `${name} a token earlier`, title: `${name} a token earlier` }),
        button(later, "›", { ariaLabel: `${name} a token later`, title: `${name} a token later` }),
      );
    this.typeButtons = this.types
      .slice(0, KEYED_TYPES)
      .map((label, n) => button(`${n + 1}`, label, { className: `type ${typeClass(label, this.types)}` }));
    if (this.types.length > KEYED_TYPES) this.moreTypes = this.#typeField();
    const types = group(...this.typeButtons, this.moreTypes ?? "", button("x", "Remove"));
    return [types, edge("Start", "q", "w"), edge("End", "e", "r")];
  }

  #typeField() {
    const field = element("select", { ariaLabel: "Further types" }, new Option("More (T)", ""));
    field.append(...this.types.slice(KEYED_TYPES).map((label) => new Option(label, label)));
    // Arrow keys and typing change a closed list at once, so the keyboard confirms with Enter.
    let isTyping = false;
    const choose = () => {
      if (field.value) this.#change((draft) => draft.setType(field.value));
      field.value = "";
      this.node.focus();
    };
    field.onpointerdown = () => (isTyping = false);
    field.onchange = () => isTyping || choose();
    field.onkeydown = (event) => {
      isTyping = true;
      if (event.key !== "Enter") return;
      event.preventDefault();
      choose();
    };
    return field;
  }

  #followPointer() {
    const tokenAt = ({ clientX, clientY }) => {
      const node = document.elementFromPoint(clientX, clientY);
      const token = node?.matches(".gap") ? node.nextElementSibling ?? node.previousElementSibling : node;
      const index = token?.closest(".editor [data-token]")?.dataset.token;
      return index === undefined ? null : Number(index);
    };
    let hasMoved = false;
    this.node.onpointerdown = (event) => {
      this.anchor = event.button === 0 ? tokenAt(event) : null;
      if (this.anchor === null) return;
      hasMoved = false;
      this.node.setPointerCapture(event.pointerId);
      this.#change((draft) => draft.pick(this.anchor));
    };
    this.node.onpointermove = (event) => {
      const { anchor } = this;
      const token = anchor === null ? null : tokenAt(event);
      if (token === null || (token === anchor && !hasMoved)) return;
      hasMoved = true;
      this.#change((draft) => draft.select({ from: Math.min(anchor, token), to: Math.max(anchor, token) }));
    };
    this.node.onpointerup = () => {
      if (this.anchor !== null && hasMoved) this.#change((draft) => draft.redraw());
      this.anchor = null;
    };
    this.node.onpointercancel = () => (this.anchor = null);
  }
}
