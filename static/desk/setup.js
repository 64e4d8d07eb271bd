// What the server tells the page: project, owner, csrfToken, queue and types.
export const setup = JSON.parse(document.getElementById("setup").textContent);
