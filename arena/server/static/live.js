// Keeps each part with `data-live` up to date, from the page at that address. Forms work without it.
const { makeSortable, fitTables } = Sort;

const FOCUSABLE = "a, button, summary, [tabindex]";
const SCROLLING = ".scroll, .bracket, pre";

const shown = new WeakMap();
let timer = null;
const liveParts = () => [...document.querySelectorAll("[data-live]")];

export const readPage = async (answer) => new DOMParser().parseFromString(await answer.text(), "text/html");

async function refresh(address) {
  const parts = liveParts().filter((part) => part.dataset.live === address);
  const answer = await fetch(address, { signal: AbortSignal.timeout(30000) });
  if (answer.redirected && new URL(answer.url).pathname === "/login") return offerToSignIn();
  document.getElementById("signed-out")?.remove();
  const page = await readPage(answer);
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

// What the reader has sorted, opened, scrolled or reached by keyboard stays so.
function replace(part, fresh) {
  const all = (what) => [...part.querySelectorAll(what)];
  const sorted = part.querySelector("[aria-sort]");
  const open = all("details").map((one) => one.open);
  const scrolled = all(SCROLLING).map((one) => [one.scrollLeft, one.scrollTop]);
  const focused = all(FOCUSABLE).indexOf(document.activeElement);
  shown.set(part, fresh.innerHTML);
  delete part.dataset.live; // a part that can change no more comes without it
  Object.assign(part.dataset, fresh.dataset);
  part.replaceChildren(...fresh.childNodes);
  all("table.sortable").forEach(makeSortable);
  fitTables();
  const heading = sorted && all("thead th")[sorted.cellIndex];
  for (let clicks = 0; heading && heading.ariaSort !== sorted.ariaSort && clicks < 2; clicks++) heading.click();
  if (all("details").length === open.length) all("details").forEach((one, at) => (one.open = open[at]));
  if (all(SCROLLING).length === scrolled.length) all(SCROLLING).forEach((one, at) => one.scrollTo(...scrolled[at]));
  all(FOCUSABLE)[focused]?.focus({ preventScroll: true });
  part.dispatchEvent(new Event("replaced", { bubbles: true }));
}

async function follow() {
  const addresses = [...new Set(liveParts().map((part) => part.dataset.live))];
  if (!document.hidden) await Promise.allSettled(addresses.map(refresh)); // the server may be restarting
  followIn(document.querySelector(".status.queued, .status.checking") ? 1000 : 4000);
}

export function followIn(ms) {
  clearTimeout(timer);
  if (liveParts().length) timer = setTimeout(follow, ms);
}
followIn(1000);
