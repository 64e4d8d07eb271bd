// Labels while they are being edited, and the selection. Everything here counts in tokens.

export class Draft {
  /** `bounds` holds each token's start and end. Every span lines up with them. */
  constructor(bounds, spans) {
    this.bounds = bounds;
    this.marks = spans.map((span) => ({ ...this.tokensOf(span), label: span.label }));
    this.selection = null;
    if (bounds.length) this.pick(this.marks[0]?.from ?? 0);
  }

  get spans() {
    return this.marks.map(({ from, to, label }) => ({ start: this.bounds[from][0], end: this.bounds[to][1], label }));
  }

  /** The span that is selected, if the selection is exactly one. */
  get active() {
    return this.marks.find(({ from, to }) => from === this.selection?.from && to === this.selection.to);
  }

  tokensOf({ start, end }) {
    return {
      from: this.bounds.findIndex((token) => token[1] > start),
      to: this.bounds.findLastIndex((token) => token[0] < end),
    };
  }

  touching({ from, to }) {
    return this.marks.filter((mark) => mark.from <= to && from <= mark.to);
  }

  select({ from, to }) {
    this.selection = { from, to };
  }

  /** Select the span that touches these tokens, or else the tokens. */
  focus(range) {
    this.select(this.touching(range)[0] ?? range);
  }

  pick(token) {
    if (this.bounds[token]) this.focus({ from: token, to: token });
  }

  step(direction) {
    this.pick(direction < 0 ? this.selection.from - 1 : this.selection.to + 1);
  }

  nextSpan() {
    this.select(this.marks.find((mark) => mark.from > this.selection.from) ?? this.marks[0] ?? this.selection);
  }

  widen(direction) {
    const edge = direction < 0 ? "from" : "to";
    if (this.bounds[this.selection[edge] + direction]) this.selection[edge] += direction;
  }

  /** Label the selection, in place of any span that it touches. */
  setType(label) {
    this.remove();
    this.marks = [...this.marks, { ...this.selection, label }].sort((a, b) => a.from - b.from);
  }

  remove() {
    const touched = this.touching(this.selection);
    this.marks = this.marks.filter((mark) => !touched.includes(mark));
  }

  /** Move the selection's `edge`, "from" or "to". A span follows, and a neighbour gives way. */
  moveEdge(edge, direction) {
    const moved = { ...this.selection, [edge]: this.selection[edge] + direction };
    if (moved.from > moved.to || !this.bounds[moved[edge]]) return;
    const { active } = this;
    this.select(moved);
    if (!active) return;
    for (const neighbour of this.touching(moved).filter((mark) => mark !== active)) {
      neighbour[edge === "to" ? "from" : "to"] += direction;
    }
    Object.assign(active, moved);
    this.marks = this.marks.filter((mark) => mark.from <= mark.to);
  }

  /** After a drag: if it crossed exactly one span, that span takes the new boundaries. */
  redraw() {
    const touched = this.touching(this.selection);
    if (touched.length === 1) this.setType(touched[0].label);
  }
}

export const sameSpans = (these, those) =>
  these.length === those.length &&
  these.every(({ start, end, label }, n) => start === those[n].start && end === those[n].end && label === those[n].label);
