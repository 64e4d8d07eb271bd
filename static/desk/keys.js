// Which key was meant, on any keyboard layout.

/** A lower-case name for the key, or null when the press belongs to the browser or a form. */
export function keyName(event) {
  const { key, code, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return null;
  if (target.closest("input, select, textarea") || document.querySelector("dialog[open]")) return null;
  if (["Enter", " "].includes(key) && target.closest("a, button, summary")) return null;
  if (key === "?") return key;
  if (code.startsWith("Digit")) return code.at(-1);
  // A layout without Latin letters goes by the key's place.
  if (code.startsWith("Key") && !/^[a-z]$/i.test(key)) return code.at(-1).toLowerCase();
  return key.toLowerCase();
}

/** French layouts need Shift for a plain digit. */
export const isShifted = (event) => event.shiftKey && !/^\d$/.test(event.key);
