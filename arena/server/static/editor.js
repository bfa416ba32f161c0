// Sends the draft to be tried or entered, and shows its try. The server words every result.
import { formWithDraft, save } from "./draft.js";
import { followIn, readPage } from "./live.js";
import { code, markLine } from "./typing.js";

const result = document.getElementById("try");
const trouble = document.getElementById("trouble");
let triedText = document.getElementById("stale")?.hidden ? code.defaultValue : null;

function tellOfTrouble(words) {
  trouble.textContent = words;
  trouble.hidden = false;
  trouble.scrollIntoView({ block: "nearest" });
}

// Gives the page that the form leads to; or else shows why there is none.
async function send(path, form) {
  const button = form.querySelector("button");
  if (button.ariaBusy) return null;
  button.ariaBusy = true;
  const answer = await fetch(path, { method: "POST", body: formWithDraft(form) }).catch(() => null);
  const page = answer && (await readPage(answer));
  button.ariaBusy = null;
  trouble.hidden = true;
  if (answer?.ok) return page;
  tellOfTrouble(page?.querySelector("main > [role=alert]")?.textContent ?? "The server cannot be reached. Try again.");
  return null;
}

// A team-mate may have changed the draft a moment ago, and nobody should act on it unseen.
async function isTheDraft() {
  const seen = code.value;
  const isSaved = await save();
  if (isSaved && code.value === seen) return true;
  tellOfTrouble("Nothing was done, since the draft has changed or is not saved. Look at it, and then try again.");
  return false;
}

function markStale() {
  const stale = document.getElementById("stale");
  if (stale) stale.hidden = code.value === triedText;
}

function markError() {
  markStale();
  const lines = [...(document.getElementById("reason")?.textContent ?? "").matchAll(/bot\.py", line (\d+)/g)];
  if (code.value === triedText) markLine(Number(lines.at(-1)?.[1] ?? 0));
}

// On a phone the result lies below the screen, and it grows as it comes.
function showResult() {
  markError();
  if (document.activeElement !== code) result.scrollIntoView({ block: "nearest" });
}

document.getElementById("try-it").onsubmit = async (event) => {
  event.preventDefault();
  const text = code.value;
  const page = await send("/tries", event.target);
  if (!page) return;
  triedText = text;
  result.replaceChildren(page.getElementById("try-result"));
  showResult();
  followIn(500);
};
document.getElementById("enter-it").onsubmit = async (event) => {
  event.preventDefault();
  if ((await isTheDraft()) && (await send("/me/upload", event.target))) location.assign("/me");
};
document.getElementById("advice").onsubmit = async (event) => {
  event.preventDefault();
  if (await isTheDraft()) event.target.submit();
};
code.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) document.getElementById("try-it").requestSubmit();
});
code.addEventListener("input", markStale);
code.addEventListener("followed", markStale);
result.addEventListener("replaced", showResult);
