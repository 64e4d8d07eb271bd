// Keeps each element with an id and `data-live` fresh, for as long as the server marks it so.
const INTERVAL_MS = 2000;

async function refresh() {
  const regions = document.querySelectorAll("[data-live]");
  if (!regions.length) return;
  setTimeout(refresh, INTERVAL_MS);
  const response = document.hidden ? null : await fetch(location.href).catch(() => null);
  if (!response?.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const region of regions) {
    const fresh = page.getElementById(region.id);
    const isInUse = region.querySelector(":is(input, select, textarea):focus");
    if (fresh && !isInUse) region.replaceWith(fresh);
  }
}

setTimeout(refresh, INTERVAL_MS);
