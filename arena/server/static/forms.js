// Asks before a form with `data-sure` is sent, and refuses a file of more MB than `data-most`.
addEventListener("submit", (event) => {
  if (event.target.dataset.sure && !confirm(event.target.dataset.sure)) event.preventDefault();
});
addEventListener("change", ({ target }) => {
  const most = target.dataset.most;
  if (most) target.setCustomValidity(target.files[0]?.size > most * 2 ** 20 ? `A file may have ${most} MB.` : "");
});
// The second click of a double one would send a form again, after its first may have changed the session.
addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("form[method=post] button")) event.preventDefault();
});
