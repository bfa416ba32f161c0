// The viewer's controls. The address names the moment: replay.html#match=17&deal=2&move=40&seat=1
let replay = null;
let at = 0;
let viewer = null; // the seat whose knowledge is shown; null opens every card
let timer = null;

// Each replay's script calls this. A frame holds what changed, so fill in the rest.
function showReplay(data) {
  if (data.match !== wanted("match")) return;
  let last = { deal: 0, totals: data.names.map(() => 0) };
  data.frames = data.frames.map((frame, index) => {
    const seats = frame.dealt ?? last.seats.map((cards, seat) => (seat === frame.seat ? frame.cards : cards));
    const place = frame.dealt ? { deal: last.deal + 1, move: 0 } : { deal: last.deal, move: last.move + 1 };
    return (last = { pile: "", totals: last.totals, ...frame, ...place, seats, at: index });
  });
  replay = data;
  defineCards(data.swoopCards);
  byId("heading").textContent = `Match ${data.match}`;
  byId("scrub").max = data.frames.length - 1;
  byId("view").replaceChildren(new Option("All cards", ""), ...data.names.map((name, seat) => new Option(`As ${name}`, seat)));
  byId("marks").replaceChildren(...data.frames.filter((frame) => frame.dealt || frame.faults).map((frame) => {
    const mark = element("i", frame.faults ? "fault" : "", frame.faults ? "!" : "");
    mark.style.left = `${(100 * frame.at) / (data.frames.length - 1)}%`;
    return mark;
  }));
  followAddress();
}

function wanted(name) {
  const value = new URLSearchParams(location.hash.slice(1)).get(name) ?? byId("viewer").dataset[name] ?? "";
  return /^\d{1,9}$/.test(value) ? Number(value) : null;
}

function followAddress() {
  pause();
  const match = wanted("match");
  const loaded = replay?.match === match;
  byId("viewer").hidden = !loaded;
  byId("missing").hidden = match !== null;
  if (loaded) {
    viewer = wanted("seat") < replay.names.length ? wanted("seat") : null;
    const named = replay.names.indexOf(new URLSearchParams(location.hash.slice(1)).get("bot"));
    if (named >= 0) viewer = named;
    const [deal, move] = [wanted("deal") ?? 1, wanted("move") ?? 0];
    go(replay.frames.findLastIndex((frame) => frame.deal < deal || (frame.deal === deal && frame.move <= move)));
  } else if (match !== null) {
    const onerror = () => (byId("missing").hidden = false);
    document.head.append(Object.assign(document.createElement("script"), { src: byId("viewer").dataset.script ?? `replays/${match}.js`, onerror }));
  }
}

function story(frame) {
  const name = (seat) => element("bdi", "", replay.names[seat]);
  const line = (kind, ...parts) => element("span", kind, ...parts);
  if (frame.dealt) return [line("", `Deal ${frame.deal}: `, name(frame.next), " leads")];
  const lines = (frame.faults ?? []).map(([seat, kind]) => line("fault", "Fault by ", name(seat), `: ${kind}`));
  lines.push(line("", name(frame.seat), ` ${frame.did}`));
  if (frame.points) lines.push(frame.stalled ? line("news", "The deal stalled") : line("news", name(frame.seat), " went out"));
  if (frame === replay.frames.at(-1)) {
    for (const seat of replay.winners) lines.push(line("news winner", name(seat), " wins the match"));
    if (!replay.winners.length) lines.push(line("news", replay.drawn ? "The match is drawn" : "Nobody wins: every bot forfeited"));
  }
  return lines;
}

function go(index) {
  at = Math.max(0, Math.min(index, replay.frames.length - 1));
  const frame = replay.frames[at];
  drawTable(replay, frame, viewer);
  drawChart(replay, at);
  byId("caption").replaceChildren(...story(frame));
  const recent = replay.frames.slice(Math.max(0, at - 15), at + 1).reverse();
  byId("log").replaceChildren(...recent.map((past) => element("li", "", ...story(past))));
  const printed = document.querySelectorAll(`.entry[data-deal="${frame.deal}"][data-move="${frame.move}"] > div`);
  byId("printed").replaceChildren(...[...printed].map((entry) => entry.cloneNode(true)));
  byId("where").textContent = `Deal ${frame.deal} of ${replay.frames.at(-1).deal}, move ${frame.move}`;
  byId("scrub").value = at;
  byId("view").value = viewer ?? "";
  byId("link").href = `#match=${replay.match}&deal=${frame.deal}&move=${frame.move}${viewer === null ? "" : `&seat=${viewer}`}`;
  // Browsers limit how often the address may change, so wait until the position rests.
  clearTimeout(go.settling);
  go.settling = setTimeout(() => history.replaceState(null, "", byId("link").href), 250);
}

function step() {
  if (at === replay.frames.length - 1) return;
  go(at + 1);
  animateMove(replay.frames[at], Math.min(450, byId("speed").value * 0.6));
}

function pause() {
  clearTimeout(timer);
  clearTimeout(go.settling);
  timer = null;
  byId("play").textContent = "Play";
}

function play() {
  step();
  const frame = replay.frames[at];
  if (at === replay.frames.length - 1) return pause();
  timer = setTimeout(play, byId("speed").value * (frame.points ? 3.5 : frame.cleared || frame.taken ? 1.5 : 1));
  byId("play").textContent = "Pause";
}

function jump(index) {
  pause();
  go(index);
}

const ACTIONS = {
  forward: () => (pause(), step()),
  back: () => jump(at - 1),
  nextDeal: () => jump(replay.frames.find((frame) => frame.dealt && frame.at > at)?.at ?? Infinity),
  previousDeal: () => jump(replay.frames.findLastIndex((frame) => frame.dealt && frame.at < at)),
  start: () => jump(0),
  end: () => jump(Infinity),
  toggle() {
    if (timer) return jump(at);
    if (at === replay.frames.length - 1) go(0);
    play();
  },
  nextView() {
    const next = (viewer ?? -1) + 1;
    viewer = next < replay.names.length ? next : null;
    go(at);
  },
  fullScreen: () => (document.fullscreenElement ? document.exitFullscreen() : byId("viewer").requestFullscreen?.()),
};
const KEYS = {
  ArrowRight: "forward", ArrowLeft: "back", ArrowDown: "nextDeal", ArrowUp: "previousDeal",
  Home: "start", End: "end", " ": "toggle", v: "nextView", V: "nextView", f: "fullScreen", F: "fullScreen",
};

addEventListener("keydown", (event) => {
  const elsewhere = event.altKey || event.ctrlKey || event.metaKey || event.target.tagName === "SELECT";
  if (byId("viewer").hidden || elsewhere || !KEYS[event.key]) return;
  event.preventDefault();
  ACTIONS[KEYS[event.key]]();
});
for (const button of document.querySelectorAll("[data-do]")) button.onclick = ACTIONS[button.dataset.do];
byId("scrub").oninput = ({ target }) => jump(Number(target.value));
byId("view").onchange = ({ target }) => {
  viewer = target.value === "" ? null : Number(target.value);
  go(at);
};
addEventListener("hashchange", followAddress);
followAddress();
