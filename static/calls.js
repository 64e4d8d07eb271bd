// Marks a concept or an intent without leaving the page. The chosen button withdraws its mark.
const { ratings, csrfToken } = document.querySelector(".call").dataset;
let sent = Promise.resolve();

async function mark(button) {
  const rating = button.closest(".rating");
  const withdraws = button.ariaPressed === "true";
  const response = await fetch(ratings, {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken },
    body: JSON.stringify({ ...rating.dataset, useful: withdraws ? null : button.value }),
  }).catch(() => null);
  rating.querySelector("[role=alert]").hidden = Boolean(response?.ok);
  if (!response?.ok) return;
  for (const each of rating.querySelectorAll("button")) each.ariaPressed = each === button && !withdraws;
}

for (const button of document.querySelectorAll(".rating button")) {
  button.addEventListener("click", () => (sent = sent.then(() => mark(button))));
}
