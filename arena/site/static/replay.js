// The viewer's controls. The address names the moment: replay.html#match=17&deal=2&move=40&seat=1
const showReplay = (() => {
  "use strict";
  const { defineCards, element } = Cards;
  const { drawChart } = Chart;
  const { animateMove, byId, drawTable, named, resultTable, story, unfold } = Table;

  let replay = null;
  let at = 0;
  let viewer = null; // the seat whose knowledge is shown; null opens every card
  let timer = null; // for the next move, while it plays
  let addressTimer = null;

  // Each replay's script calls this.
  function showReplay(data) {
    if (data.match !== numberInAddress("match")) return;
    data.frames = unfold(data);
    replay = data;
    defineCards(data.swoopCards);
    byId("heading").textContent = `Match ${data.match}`;
    if (!byId("viewer").dataset.match) document.title = document.title.replace(/^[^·]*/, `Match ${data.match} `);
    byId("next-fault").hidden = !data.frames.some((frame) => frame.faults);
    byId("next-costly").hidden = !data.frames.some((frame) => frame.costly);
    byId("scrub").max = data.frames.length - 1;
    byId("view").replaceChildren(new Option("All cards", ""), ...data.names.map((name, seat) => new Option(`As ${seat}: ${name}`, seat)));
    byId("marks").replaceChildren(...data.frames.filter((frame) => frame.dealt || frame.faults || frame.costly).map((frame) => {
      let mark = element("i", "");
      if (frame.costly) mark = Object.assign(element("i", "costly", "?"), { title: frame.costly });
      if (frame.faults) mark = element("i", "fault", "!");
      mark.onclick = () => jump(frame.at);
      mark.style.left = `${(100 * frame.at) / (data.frames.length - 1)}%`;
      return mark;
    }));
    followAddress();
  }

  // A server's page has only its own match, whatever the address says.
  function numberInAddress(name) {
    const value = byId("viewer").dataset[name] ?? new URLSearchParams(location.hash.slice(1)).get(name) ?? "";
    return /^\d{1,9}$/.test(value) ? Number(value) : null;
  }

  function followAddress() {
    pause();
    clearTimeout(addressTimer);
    const match = numberInAddress("match");
    const other = Number(location.hash.match(/[#&]match=(\d{1,9})(&|$)/)?.[1] ?? match);
    if (other !== match && location.pathname === `/matches/${match}`) return location.replace(`/matches/${other}${location.hash}`);
    const loaded = replay?.match === match;
    byId("viewer").hidden = !loaded;
    byId("missing").hidden = match !== null;
    if (loaded) {
      viewer = numberInAddress("seat") < replay.names.length ? numberInAddress("seat") : null;
      const asked = new URLSearchParams(location.hash.slice(1));
      if (replay.names.includes(asked.get("bot"))) viewer = replay.names.indexOf(asked.get("bot"));
      if (asked.has("fault") && faults().length) return go(faults()[0]);
      const deal = numberInAddress("deal") ?? 1;
      const move = numberInAddress("move") ?? 0;
      go(replay.frames.findLastIndex((frame) => frame.deal < deal || (frame.deal === deal && frame.move <= move)));
    } else if (match !== null) {
      const onerror = () => (byId("missing").hidden = false);
      const src = byId("viewer").dataset.script ?? `replays/${match}.js`;
      document.head.append(Object.assign(document.createElement("script"), { src, onerror }));
    }
  }

  function told(frame, name = (seat) => element("bdi", "", replay.names[seat])) {
    const lines = story(replay, frame, name);
    if (frame.costly) lines.push(element("span", "costly", frame.costly));
    if (frame !== replay.frames.at(-1) || !replay.result) return lines; // a try ends with its first deal
    const { winners, drawn } = replay.result;
    if (!winners.length) return [...lines, element("span", "news", drawn ? "The match is drawn" : "Nobody wins")];
    const names = winners.flatMap((seat) => [" and ", name(seat)]).slice(1);
    return [...lines, element("span", "news", ...names, winners.length > 1 || replay.names[winners[0]] === "You" ? " win the match" : " wins the match")];
  }

  function go(index) {
    at = Math.max(0, Math.min(index, replay.frames.length - 1));
    const frame = replay.frames[at];
    drawTable(replay, frame, viewer);
    drawChart(replay, at);
    byId("caption").replaceChildren(...told(frame, (seat) => named(replay, seat)).slice(-3));
    byId("result").replaceChildren(...(frame === replay.frames.at(-1) && replay.result ? resultTable(replay, replay.result) : []));
    const recent = replay.frames.slice(Math.max(0, at - 15), at + 1).reverse();
    byId("log").replaceChildren(...recent.map((past) => element("li", "", ...told(past))));
    const printed = document.querySelectorAll(`.entry[data-deal="${frame.deal}"][data-move="${frame.move}"] > div`);
    byId("printed").replaceChildren(...[...printed].map((entry) => entry.cloneNode(true)));
    byId("where").textContent = `Deal ${frame.deal} of ${replay.frames.at(-1).deal}, move ${frame.move}`;
    byId("scrub").value = at;
    byId("view").value = viewer ?? "";
    byId("copied").replaceChildren();
    // Browsers limit how often the address may change, so wait until the position rests.
    // A link may have changed it by then, with `hashchange` still to come.
    const address = location.hash;
    clearTimeout(addressTimer);
    addressTimer = setTimeout(() => {
      if (location.hash === address) setAddress();
    }, 250);
  }

  function setAddress() {
    const { deal, move } = replay.frames[at];
    history.replaceState(null, "", `#match=${replay.match}&deal=${deal}&move=${move}${viewer === null ? "" : `&seat=${viewer}`}`);
  }

  // Where each fault is: those of the seat whose cards are shown, if it has any.
  function faults() {
    const all = replay.frames.filter((frame) => frame.faults);
    const own = all.filter((frame) => frame.faults.some(([seat]) => seat === viewer));
    return (own.length ? own : all).map((frame) => frame.at);
  }

  function step() {
    if (at === replay.frames.length - 1) return;
    go(at + 1);
    animateMove(replay.frames[at], Math.min(450, byId("speed").value * 0.6));
  }

  function pause() {
    clearTimeout(timer);
    timer = null;
    byId("play").textContent = "Play";
  }

  // The end of a deal, a swoop and a pickup stay longer on the screen.
  function beatsToShow(frame) {
    if (frame.points) return 3.5;
    return frame.cleared || frame.taken ? 1.5 : 1;
  }

  function play() {
    step();
    const frame = replay.frames[at];
    if (at === replay.frames.length - 1) return pause();
    timer = setTimeout(play, byId("speed").value * beatsToShow(frame));
    byId("play").textContent = "Pause";
  }

  function jump(index) {
    pause();
    go(index);
  }

  function jumpToNext(places) {
    if (places.length) jump(places.find((index) => index > at) ?? places[0]);
  }

  const ACTIONS = {
    forward() {
      pause();
      step();
    },
    back: () => jump(at - 1),
    nextDeal: () => jump(replay.frames.find((frame) => frame.dealt && frame.at > at)?.at ?? Infinity),
    previousDeal: () => jump(replay.frames.findLastIndex((frame) => frame.dealt && frame.at < at)),
    nextFault: () => jumpToNext(faults()),
    nextCostly: () => jumpToNext(replay.frames.filter((frame) => frame.costly).map((frame) => frame.at)),
    async copyLink() {
      jump(at);
      setAddress();
      try {
        await navigator.clipboard.writeText(location.href);
        byId("copied").replaceChildren("Copied");
      } catch { // a page on plain http has no clipboard
        const box = Object.assign(element("input", ""), { value: location.href, readOnly: true, ariaLabel: "The link, to copy" });
        byId("copied").replaceChildren(box);
        box.select();
      }
    },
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
    Home: "start", End: "end", " ": "toggle", n: "nextFault", c: "nextCostly", v: "nextView", f: "fullScreen",
  };

  // A menu keeps ↑ and ↓ only while it is being worked by keyboard. Every other key is the replay's.
  let inMenu = false;
  addEventListener("keydown", (event) => {
    const action = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
    inMenu = event.target.tagName === "SELECT" && ["ArrowUp", "ArrowDown"].includes(event.key);
    const isPress = event.key === " " && event.target.matches("button, summary");
    if (byId("viewer").hidden || isPress || inMenu || event.altKey || event.ctrlKey || event.metaKey || !action) return;
    event.preventDefault();
    if (event.target.matches("select, #link")) event.target.blur();
    ACTIONS[action]();
  });
  addEventListener("pointerdown", () => (inMenu = false));
  addEventListener("change", ({ target }) => {
    if (target.tagName === "SELECT" && !inMenu) target.blur();
  });
  addEventListener("resize", () => {
    if (replay && !byId("viewer").hidden) drawTable(replay, replay.frames[at], viewer);
  });
  for (const button of document.querySelectorAll("[data-do]")) button.onclick = ACTIONS[button.dataset.do];
  byId("scrub").oninput = ({ target }) => jump(Number(target.value));
  byId("view").onchange = ({ target }) => {
    viewer = target.value === "" ? null : Number(target.value);
    go(at);
  };
  addEventListener("hashchange", () => {
    followAddress();
    scrollTo(0, 0);
  });
  followAddress();

  return showReplay;
})();
