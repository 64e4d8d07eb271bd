// Keeps each element with an id and `data-live` fresh, for as long as the server marks it so.
// Most jobs that someone waits for are short, so it looks often at first.
const FIRST_PAUSE_MS = 400;
const LONGEST_PAUSE_MS = 2000;
const FOCUSABLE = "a, button, summary";
const IN_USE = ":is(input, select, textarea):focus, :active, [aria-busy]";

async function fetchPage() {
  const response = await fetch(location.href, { headers: { "X-Live": "1" } });
  return response.ok ? new DOMParser().parseFromString(await response.text(), "text/html") : null;
}

function replace(region, fresh) {
  const focused = region.querySelector(":focus");
  region.replaceWith(fresh);
  const twins = [...fresh.querySelectorAll(FOCUSABLE)].filter((node) => node.isEqualNode(focused));
  twins[0]?.focus({ preventScroll: true });
}

const regions = () => document.querySelectorAll("[data-live]");

let pause = FIRST_PAUSE_MS;
while (regions().length) {
  await new Promise((resolve) => setTimeout(resolve, pause));
  pause = Math.min(1.25 * pause, LONGEST_PAUSE_MS);
  const page = document.hidden ? null : await fetchPage().catch(() => null);
  for (const region of regions()) {
    const fresh = page?.getElementById(region.id);
    if (fresh && !region.querySelector(IN_USE)) replace(region, fresh);
  }
}
