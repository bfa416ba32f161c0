// Sends the draft to be tried or entered, and follows its try. The server words every result.
const result = document.getElementById("try");
const trouble = document.getElementById("trouble");
let triedText = null;
let followTimer = null;

const readPage = async (answer) => new DOMParser().parseFromString(await answer.text(), "text/html");

// Gives the page that the form leads to; or else shows why there is none.
async function send(path, form) {
  const button = form.querySelector("button");
  if (button.ariaBusy) return null;
  button.ariaBusy = true;
  const answer = await fetch(path, { method: "POST", body: formWithDraft(form) }).catch(() => null);
  const page = answer && (await readPage(answer));
  button.ariaBusy = null;
  trouble.hidden = Boolean(answer?.ok);
  if (answer?.ok) return page;
  trouble.textContent = page?.querySelector("main > [role=alert]")?.textContent ?? "The server cannot be reached. Try again.";
  return null;
}

function showTry(page) {
  const fresh = page?.getElementById("try");
  if (fresh && fresh.innerHTML !== result.innerHTML) result.replaceChildren(...fresh.childNodes);
  const lines = [...(document.getElementById("reason")?.textContent ?? "").matchAll(/bot\.py", line (\d+)/g)];
  if (code.value === triedText) markLine(Number(lines.at(-1)?.[1] ?? 0));
  clearTimeout(followTimer);
  if (result.querySelector("[data-pending]")) followTimer = setTimeout(followTry, 500);
}

async function followTry() {
  const { address } = result.firstElementChild.dataset;
  const page = await fetch(address).then(readPage).catch(() => null);
  if (result.firstElementChild.dataset.address === address) showTry(page);
}

document.getElementById("try-it").onsubmit = async (event) => {
  event.preventDefault();
  const text = code.value;
  const page = await send("/tries", event.target);
  if (!page) return;
  triedText = text;
  showTry(page);
};
document.getElementById("enter-it").onsubmit = async (event) => {
  event.preventDefault();
  if (await send("/me/upload", event.target)) location.assign("/me");
};
code.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) document.getElementById("try-it").requestSubmit();
});
showTry(null);
