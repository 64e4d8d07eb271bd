// For every form that posts: ask first where a button has `data-confirm`, show that the server is
// working, and send a double click once.
document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (form.method !== "post") return;
  const question = submitter?.dataset.confirm;
  if (form.ariaBusy || (question && !confirm(question))) return event.preventDefault();
  form.ariaBusy = true;
  submitter?.classList.add("working");
});

function release() {
  for (const form of document.forms) form.ariaBusy = null;
  document.querySelector(".working")?.classList.remove("working");
}

// The Back button shows the page as it was left, and Esc stops a request.
addEventListener("pageshow", release);
addEventListener("keydown", ({ key }) => key === "Escape" && release());
