// Follows the match: asks the server what has happened, and shows it one move at a time.
import { beginTurn, drawOwn, say } from "./hand.js";

const { defineCards, element } = Cards;
const { animateMove, byId, drawPile, drawSeat, isNarrow, named, resultTable, story } = Table;

const SLOW = "The server is slow to answer. Still trying…";
const UNREACHED = "The server cannot be reached. Trying again…";

let match = null;
let frame = null;
let wake = () => {}; // ends the wait that is under way
let hurried = false;
let lostTurn = null; // one whose move may not have arrived

const wait = (ms) => new Promise((resolve) => ((wake = resolve), ms < Infinity && setTimeout(resolve, ms)));

// Gives the answer's status and its data, or neither if it does not come in full.
async function ask(address, options) {
  const request = new AbortController();
  const timers = [setTimeout(() => say(SLOW, true), 3000), setTimeout(() => request.abort(), 15000)];
  try {
    const answer = await fetch(address, { ...options, signal: request.signal });
    return { status: answer.status, data: answer.ok ? await answer.json() : null };
  } catch {
    return {};
  } finally {
    timers.forEach(clearTimeout);
  }
}

function draw() {
  const others = match.names.length - 1;
  const small = isNarrow() || byId("felt").clientWidth / others < 230;
  byId("felt").style.setProperty("--others", others);
  byId("felt").classList.toggle("small", small);
  byId("far").replaceChildren(...match.names.slice(1).map((_, n) => drawSeat(match, frame, n + 1, 0, small ? 0 : 11)));
  drawPile(frame);
  drawOwn(match, frame);
  byId("caption").replaceChildren(...story(match, frame, (seat) => named(match, seat)));
}

function note(next) {
  frame = { pile: "", ...next };
  byId("log").prepend(element("li", "", ...story(match, frame)));
  byId("log").children[12]?.remove();
}

async function show(next, endsMatch) {
  note(next);
  draw();
  const pace = hurried ? 0 : Number(byId("pace").value);
  if (pace) animateMove(frame, Math.min(450, pace * 0.6));
  if (pace && frame.cleared) celebrate();
  const mine = frame.next === 0 && !frame.cleared;
  if (pace && !mine) await wait(pace * (frame.cleared || frame.points ? 1.6 : frame.taken ? 1.3 : frame.seat ? 1 : 0.7));
  if (frame.points && !endsMatch) await showScore();
}

function celebrate() {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const banner = Object.assign(element("div", "occasion", "Swoop!"), { ariaHidden: true });
  byId("felt").append(banner);
  const keys = { scale: [0.2, 1.1, 1, 1.6], opacity: [0, 1, 1, 0], rotate: ["-20deg", "-4deg", "-4deg", "6deg"] };
  banner.animate(keys, { duration: 1200, easing: "ease-out" }).onfinish = () => banner.remove();
  document.querySelector(".cleared").animate({ translate: ["0 0", "0 0", "60vw -10vh"], rotate: ["0deg", "0deg", "50deg"] }, { duration: 1200, fill: "forwards" });
}

function open(title, ...content) {
  byId("score-title").textContent = title;
  byId("score-table").replaceChildren(...content);
  byId("score").showModal();
}

function dealTable() {
  const head = element("tr", "", element("th", "text", "Player"), element("th", "", "This deal"), element("th", "", "Total"));
  const rows = match.names.map((_, seat) => element("tr", !frame.stalled && seat === frame.seat ? "won" : "",
    element("td", "text", named(match, seat)), element("td", "", `+${frame.points[seat]}`), element("td", "", String(frame.totals[seat]))));
  return element("table", "", element("thead", "", head), element("tbody", "", ...rows));
}

const dealTitle = () => (frame.stalled ? `Deal ${frame.deal} stalled` : `${match.names[frame.seat]} won deal ${frame.deal}`);

const scoreName = (one) => `${one.points} ${one.totals}`;

async function showScore() {
  const aim = `Fewer points are better. The match ends when someone has ${byId("table").dataset.target}.`;
  open(dealTitle(), dealTable(), element("p", "quiet", aim));
  hurried = false;
  await new Promise((resolve) => (byId("score").onclose = resolve));
  localStorage.scoreSeen = scoreName(frame);
}

function showEnd(title, ...content) {
  byId("next-deal").hidden = true;
  byId("after").hidden = false;
  byId("after").firstChild.hidden = !match?.result;
  for (const id of ["hurry", "play", "hint"]) byId(id).hidden = true;
  const links = [...byId("after").querySelectorAll("a:not([hidden])")];
  byId("says").replaceChildren(title, ...links.flatMap((link) => [" · ", link.cloneNode(true)]));
  open(title, ...content);
  links[0].focus();
}

async function sendMove(turn, move) {
  const body = new URLSearchParams({ csrf: byId("table").dataset.csrf, table: byId("table").dataset.mark, turn, move });
  const { status } = await ask("/play/move", { method: "POST", body });
  if (!status || status >= 500) lostTurn = turn;
  if (status === 403) location.reload(); // they have signed in or out meanwhile
  wake();
}

async function follow() {
  for (let next = null; ; ) {
    const { status, data } = await ask(`/play/state?table=${byId("table").dataset.mark}${next ? `&next=${next}` : ""}`);
    if (status === 404) return showEnd("This table has closed", element("p", "", "It was left idle, or the server was restarted."));
    if (status === 409) return showEnd("This match has ended", element("p", "", "You began another in another tab. Reload this page to go to it."));
    if (!data) {
      say(UNREACHED, true);
      await wait(2000);
      continue;
    }
    if ([SLOW, UNREACHED].includes(byId("says").textContent)) say("");
    match = data;
    if (!next) {
      defineCards(match.swoopCards);
      // After a reload, go to the present, or to a score that has not been dismissed.
      const scored = match.frames.findLastIndex((one) => one.points || one.seat === 0);
      const isUnseen = match.frames[scored]?.points && scoreName(match.frames[scored]) !== localStorage.scoreSeen;
      if (match.frames.length > 8) match.frames.splice(0, isUnseen ? scored : match.frames.length - 1).forEach(note);
    }
    // Whether a deal's last move also ended the match is known only with what follows it.
    if (match.frames.at(-1)?.points && !match.result && !match.failed) match.frames.pop(), match.next--;
    next = match.next;
    byId("hurry").hidden = !match.frames.length;
    for (const one of match.frames) await show(one, one === match.frames.at(-1));
    if (match.failed) return showEnd("The table broke down", element("p", "", match.why ?? "That was the server's fault."));
    if (match.result) {
      const { winners, rows, drawn } = match.result;
      const title = drawn ? "The match is drawn" : winners.includes(0) ? "You won the match" : `You placed ${rows.find((row) => !row.seat).place} of ${rows.length}`;
      return showEnd(title, ...resultTable(match, match.result), element("details", "", element("summary", "", dealTitle()), dealTable()));
    }
    if (match.turn) {
      const lost = [document.body, byId("hurry"), byId("play")].includes(document.activeElement);
      beginTurn(match.turn, sendMove);
      hurried = false;
      byId("hurry").hidden = true;
      if (frame.cleared) frame = { ...frame, cleared: undefined, laid: 0 };
      draw();
      if (match.turn.id === lostTurn) say("Your move did not reach the server. Make it again.", true);
      if (lost) byId("own").querySelector(".can, .costly")?.focus({ preventScroll: true });
    }
    await wait(match.turn ? Infinity : match.frames.length ? 0 : 60);
  }
}

byId("hurry").onclick = () => ((hurried = true), wake());
byId("pace").value = localStorage.pace ?? byId("pace").value;
byId("pace").onchange = ({ target }) => (localStorage.pace = target.value);
byId("how").open = !isNarrow();
follow();
