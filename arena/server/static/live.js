// Keeps each part with `data-live` up to date, from the page at that address. Forms work without it.
const parts = [...document.querySelectorAll("[data-live]")];
const shown = new Map();

async function refresh() {
  const answer = await fetch(parts[0].dataset.live);
  if (answer.redirected && new URL(answer.url).pathname === "/login") return offerToSignIn();
  document.getElementById("signed-out")?.remove();
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  for (const part of parts) {
    const fresh = page.getElementById(part.id);
    // A part with a key holds a form, and is replaced only when that changes.
    const same = "key" in part.dataset ? fresh?.dataset.key === part.dataset.key : fresh?.innerHTML === shown.get(part);
    const selected = getSelection().type === "Range" && part.contains(getSelection().anchorNode);
    const pressed = part.matches(":active"); // replacing it now would lose the click
    if (fresh && !same && !selected && !pressed) replace(part, fresh);
  }
}

function offerToSignIn() {
  if (document.getElementById("signed-out")) return;
  const href = `/login?${new URLSearchParams({ next: location.pathname + location.search })}`;
  const banner = Object.assign(document.createElement("p"), { id: "signed-out", className: "banner bad", role: "alert" });
  banner.append("You are signed out, so this page is no longer kept up to date. ", Object.assign(document.createElement("a"), { href, textContent: "Sign in again" }));
  document.querySelector("main").prepend(banner);
}

// What the reader has sorted, opened or reached by keyboard stays so.
function replace(part, fresh) {
  const all = (what) => [...part.querySelectorAll(what)];
  const sorted = part.querySelector("[aria-sort]");
  const open = all("details").map((one) => one.open);
  const focused = all("a, button, summary").indexOf(document.activeElement);
  shown.set(part, fresh.innerHTML);
  Object.assign(part.dataset, fresh.dataset);
  part.replaceChildren(...fresh.childNodes);
  all("table.sortable").forEach(makeSortable);
  markWide();
  const heading = sorted && all("thead th")[sorted.cellIndex];
  for (let clicks = 0; heading && heading.ariaSort !== sorted.ariaSort && clicks < 2; clicks++) heading.click();
  if (all("details").length === open.length) all("details").forEach((one, at) => (one.open = open[at]));
  all("a, button, summary")[focused]?.focus({ preventScroll: true });
}

async function follow() {
  if (!document.hidden) await refresh().catch(() => {}); // the server may be restarting
  setTimeout(follow, document.querySelector(".status.queued, .status.checking") ? 1000 : 4000);
}
if (parts.length) setTimeout(follow, 1000);

addEventListener("submit", (event) => {
  if (event.target.dataset.sure && !confirm(event.target.dataset.sure)) event.preventDefault();
});
addEventListener("change", ({ target }) => {
  const most = target.dataset.most;
  if (most) target.setCustomValidity(target.files[0]?.size > most * 2 ** 20 ? `A file may have ${most} MB.` : "");
});
