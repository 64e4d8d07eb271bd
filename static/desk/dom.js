// Building the page. Strings become text nodes, so markup in an utterance stays text.

const TYPE_COLOURS = 8;

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** Show `text` in `node`, or hide the node. The same text is not announced twice. */
export function tell(node, text, frame = node) {
  frame.hidden = !text;
  if (node.textContent !== text) node.textContent = text;
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** `slice(start, end)` in code points, as the server counts. JavaScript counts UTF-16 units. */
export function slicer(text) {
  const points = [...text];
  return (start, end) => points.slice(start, end).join("");
}

export const typeClass = (label, types) => `type-${Math.max(0, types.indexOf(label)) % TYPE_COLOURS}`;

export function mark(label, types, ...content) {
  const className = `span ${typeClass(label, types)}`;
  return element("mark", { className }, ...content, element("small", {}, label));
}

/** The text from `start` to `end`, with the spans inside it marked. */
export function labelled(text, spans, types, [start, end] = [0, Infinity]) {
  const slice = slicer(text);
  const node = element("span", { className: "labelled", dir: "auto" });
  for (const span of spans.filter((span) => start <= span.start && span.end <= end)) {
    node.append(slice(start, span.start), mark(span.label, types, slice(span.start, span.end)));
    start = span.end;
  }
  node.append(slice(start, end));
  return node;
}

/** As `labelled`, but a phrase without spans says so. */
export function phrase(text, spans, types, range) {
  const node = labelled(text, spans, types, range);
  if (node.childElementCount) return node;
  return element("span", { className: "unlabelled", dir: "auto" }, node, element("small", {}, "no label"));
}
