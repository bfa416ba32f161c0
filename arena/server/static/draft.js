// Saves the draft as it is typed. Until the server has a text, this browser keeps a copy of it.
// The server stores all that it is sent: as the draft, or aside if that was changed elsewhere.
import { code, numberLines, replaceText } from "./typing.js";

const editor = document.getElementById("editor");
const clash = document.getElementById("clash");
const COPIES = `draft of ${editor.dataset.person} in `;
const tab = crypto.getRandomValues(new Uint32Array(2)).join("-");
let tabs = [tab]; // with any whose unsaved text this one took up
let revision = Number(editor.dataset.revision); // that the text here began from
let sequence = 0;
let storedText = code.value;
let isTyped = false; // or else the text here gives way to a newer draft
let theirs = null; // what was saved elsewhere, until the reader has chosen
let saveTimer = null;
let saving = Promise.resolve();

function tell(isBad, ...words) {
  const status = document.getElementById("saved");
  status.className = isBad ? "alarm" : "";
  status.replaceChildren(...words);
}

export function formWithDraft(form, text = code.value) {
  const body = new FormData(form);
  body.set("csrf", editor.dataset.csrf);
  body.set("file", new Blob([text]), "bot.py");
  return body;
}

// Gives whether this browser has it. It may be set to store nothing, or be full.
function keepCopy() {
  try {
    if (code.value === storedText) localStorage.removeItem(COPIES + tab);
    else localStorage[COPIES + tab] = JSON.stringify({ text: code.value, revision, tabs, at: Date.now() });
    return true;
  } catch {
    return false;
  }
}

// What other pages left unsaved, the newest first.
function otherCopies() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(COPIES) && key !== COPIES + tab);
    return keys.map((key) => ({ key, ...JSON.parse(localStorage[key]) })).sort((a, b) => b.at - a.at);
  } catch {
    return [];
  }
}

async function post(text, fields) {
  const body = formWithDraft(undefined, text);
  for (const [name, value] of Object.entries(fields)) body.set(name, value);
  const answer = await fetch("/edit/save", { method: "POST", body, signal: AbortSignal.timeout(15_000) }).catch(() => null);
  const said = await answer?.json().catch(() => null);
  return { status: answer?.status, said, isStored: said?.revision !== undefined };
}

async function send() {
  const text = code.value;
  const untouched = isTyped ? "" : "yes";
  const { status, said, isStored } = await post(text, { revision, tabs: tabs.join(" "), sequence: ++sequence, untouched });
  if (!isStored) return tellOfFailure(status, said);
  storedText = text;
  tabs = [tab];
  if (status === 200) {
    settle(said.revision);
    if (code.value === text) tell(false, "Saved.");
  } else if (isTyped) {
    showClash(said);
  } else {
    code.value = said.text;
    storedText = code.value;
    numberLines();
    settle(said.revision);
    tell(false, said.error);
    code.dispatchEvent(new Event("followed"));
  }
  keepCopy();
  if (code.value !== storedText) saveSoon(0);
  else await storeLeftovers();
}

function tellOfFailure(status, said) {
  if (code.value === storedText) return saveSoon(3000);
  const words = keepCopy() ? "Not saved yet, but kept in this browser. " : "Not saved yet. Do not close this page. ";
  if (status === 401 || status === 403) {
    return tell(true, words, Object.assign(document.createElement("a"), { href: "/login?next=/edit", textContent: "Sign in again" }));
  }
  tell(true, words, said?.error ?? "The server cannot be reached.");
  saveSoon(3000);
}

// Gives whether the text here is then the draft. One save waits for another.
export async function save() {
  clearTimeout(saveTimer);
  await (saving = saving.then(send, send));
  return !theirs && code.value === storedText;
}

function saveSoon(ms) {
  clearTimeout(saveTimer);
  saveTimer = setTimeout(save, ms);
}

function settle(newRevision) {
  revision = newRevision;
  theirs = null;
  clash.hidden = true;
}

function showClash(other) {
  theirs = other;
  const lines = other.differences.map((line) => {
    const span = Object.assign(document.createElement("span"), { textContent: `${line}\n` });
    span.dataset.sign = line[0];
    return span;
  });
  document.getElementById("theirs").replaceChildren(...lines);
  document.getElementById("who").textContent = other.error;
  clash.hidden = false;
  tell(true, "This is not the draft.");
}

async function takeTheirs() {
  await save();
  if (!theirs || code.value !== storedText) return; // the text here is not safe yet
  const { text } = theirs;
  settle(theirs.revision);
  replaceText(0, code.value.length, text); // so that undo brings back their own
  storedText = code.value;
  isTyped = false;
  keepCopy();
}

function keepMine() {
  settle(theirs.revision);
  save();
}

// They go to the history, as from a revision that never was.
const leftovers = otherCopies();
async function storeLeftovers() {
  while (leftovers.length) {
    const { key, text, at } = leftovers[0];
    const { isStored } = await post(text, { revision: 2 ** 31 - 1, tabs: `${tab}-${at}` });
    if (!isStored) return saveSoon(3000);
    leftovers.shift();
    if (otherCopies().some((copy) => copy.key === key && copy.text === text)) localStorage.removeItem(key);
  }
}

function takeUp(copy) {
  code.value = copy.text;
  numberLines();
  revision = copy.revision;
  tabs = [tab, ...copy.tabs].slice(0, 8);
  isTyped = true;
  if (keepCopy()) localStorage.removeItem(copy.key);
  tell(false, "Saving…");
  saveSoon(0);
}

code.addEventListener("input", () => {
  isTyped = true;
  keepCopy();
  if (!theirs) tell(false, "Saving…");
  saveSoon(600);
});
document.getElementById("take-theirs").onclick = takeTheirs;
document.getElementById("keep-mine").onclick = keepMine;
document.getElementById("latest").addEventListener("replaced", ({ target }) => {
  if (Number(target.dataset.key) > (theirs?.revision ?? revision)) saveSoon(0);
});
addEventListener("beforeunload", (event) => code.value !== storedText && event.preventDefault());
if (leftovers.length) takeUp(leftovers.shift());
