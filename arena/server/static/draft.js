// Saves the draft as it is typed. Until the server has it, this browser keeps a copy.
const editor = document.getElementById("editor");
const copyKey = `draft ${editor.dataset.author}`;
let revision = Number(editor.dataset.revision);
let savedText = code.value;
let theirs = null; // what was saved elsewhere, until the reader has chosen
let saveTimer = null;
let isSaving = false;

function tellSaving(isBad, ...words) {
  const status = document.getElementById("saved");
  status.className = isBad ? "alarm" : "";
  status.replaceChildren(...words);
}

function formWithDraft(form) {
  const body = new FormData(form);
  body.set("csrf", editor.dataset.csrf);
  body.set("file", new Blob([code.value]), "bot.py");
  return body;
}

function keepCopy() {
  if (code.value === savedText) localStorage.removeItem(copyKey);
  else localStorage[copyKey] = JSON.stringify({ text: code.value, revision });
}

function saveSoon(ms) {
  clearTimeout(saveTimer);
  saveTimer = setTimeout(save, ms);
}

async function save() {
  if (theirs || isSaving) return;
  if (code.value === savedText) return tellSaving(false, "Saved.");
  const text = code.value;
  const body = formWithDraft();
  body.set("revision", revision);
  isSaving = true;
  const answer = await fetch("/edit/save", { method: "POST", body, signal: AbortSignal.timeout(15_000) }).catch(() => null);
  const said = await answer?.json().catch(() => null);
  isSaving = false;
  if (answer?.ok && said) {
    revision = said.revision;
    savedText = text;
    keepCopy();
    saveSoon(0);
  } else if (answer?.status === 409) {
    showClash(said);
  } else if (answer?.status === 401 || answer?.status === 403) {
    const link = Object.assign(document.createElement("a"), { href: "/login?next=/edit", textContent: "Sign in again" });
    tellSaving(true, "Not saved, but kept in this browser. ", link);
  } else {
    tellSaving(true, `Not saved yet, but kept in this browser. ${said?.error ?? "The server cannot be reached."}`);
    saveSoon(3000);
  }
}

function showClash(other) {
  theirs = other;
  document.getElementById("theirs").textContent = other.text;
  document.getElementById("clash").hidden = false;
  tellSaving(true, "Not saved.");
}

function settleClash(takesTheirs) {
  ({ revision, text: savedText } = theirs);
  theirs = null;
  document.getElementById("clash").hidden = true;
  if (takesTheirs) replaceText(0, code.value.length, savedText); // so undo brings back their own
  keepCopy();
  saveSoon(0);
}

code.addEventListener("input", () => {
  keepCopy();
  if (!theirs) tellSaving(false, "Saving…");
  saveSoon(600);
});
document.getElementById("take-theirs").onclick = () => settleClash(true);
document.getElementById("keep-mine").onclick = () => settleClash(false);

const unsaved = JSON.parse(localStorage[copyKey] ?? "null");
if (unsaved) {
  if (unsaved.text !== savedText) ({ text: code.value, revision } = unsaved);
  numberLines();
  keepCopy();
  saveSoon(0);
}
