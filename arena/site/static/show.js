// Plays the scenes that site/show.py wrote, and asks for more while the stage is being played.
// The address names the scene, so that a reload loses nothing: show.html#scene=12
const Show = (() => {
  "use strict";
  const { card, defineCards, element } = Cards;
  const { animateMove, byId, drawTable, named, story, unfold } = Table;
  const ASK_EVERY = 3000; // milliseconds

  let show = null;
  let at = 0; // the scene
  let beat = 0;
  let frames = []; // of the scene's deal, one for each beat
  let timer = null;
  let isPaused = false;
  let isWaiting = false; // for a scene that has yet to be played
  let isCutOff = false;
  const rows = new Map(); // by bot; each is kept, so that it slides to its new place

  // The script of scenes calls this.
  function receive(data) {
    const isFirst = !show;
    const isAnother = show && (show.event !== data.event || String(show.names) !== String(data.names));
    show = data;
    if (isFirst) return go(Number(location.hash.match(/^#scene=(\d+)$/)?.[1] ?? 0));
    if (isAnother) {
      rows.clear();
      byId("board").replaceChildren();
      return go(0);
    }
    if (at >= show.scenes.length) return go(at);
    if (isWaiting && !isPaused) advance();
  }

  function ask() {
    if (show?.isWhole) return;
    if (show && at < show.scenes.length - 3) return void setTimeout(ask, ASK_EVERY);
    const src = new URL(byId("show").dataset.script, location.href);
    if (show || isCutOff) src.searchParams.set("t", Date.now()); // past any cache
    const script = Object.assign(document.createElement("script"), { src });
    script.onload = script.onerror = ({ type }) => {
      script.remove();
      isCutOff = type === "error";
      drawStatus();
      setTimeout(ask, ASK_EVERY);
    };
    document.head.append(script);
  }

  // Drawing

  function token(bot) {
    const words = show.names[bot].match(/[\p{L}\p{N}]+/gu) ?? ["★"];
    const letters = words.length > 1 ? [words[0], words.at(-1)].map((word) => [...word][0]) : [...words[0]].slice(0, 2);
    return Object.assign(element("i", `token seat${bot % 8}`, letters.join("").toUpperCase()), { ariaHidden: true });
  }

  const said = (words = []) => element("span", "", ...words.map((word) => (typeof word === "number" ? named(show, word) : word)));

  // The parts of a name that tell it from others are the last to be shortened.
  function fitNames() {
    for (const name of document.querySelectorAll(".name")) {
      const isTooLong = () => name.scrollHeight > name.clientHeight + parseFloat(getComputedStyle(name).fontSize) / 2;
      const parts = [...name.children].reverse();
      for (const part of [...parts.filter((one) => !one.className), ...parts.filter((one) => one.className).reverse()]) {
        if (!isTooLong()) break;
        const letters = [...part.textContent];
        const keep = (count) => (part.textContent = `${letters.slice(0, count).join("").trimEnd()}…${part.nextSibling ? " " : ""}`);
        let [fits, tooMany] = [0, letters.length];
        while (tooMany - fits > 1) {
          const middle = Math.floor((fits + tooMany) / 2);
          keep(middle);
          if (isTooLong()) tooMany = middle;
          else fits = middle;
        }
        keep(fits);
      }
    }
  }

  function portrait(bot) {
    const author = show.authors[bot] ? element("small", "", "by ", element("bdi", "", show.authors[bot])) : "";
    return element("div", `portrait seat${bot % 8}`, token(bot), element("div", "", named(show, bot), author));
  }

  function drawBoard(scene) {
    const board = byId("board");
    const lines = scene.board ?? [];
    board.hidden = !lines.length && scene.kind !== "podium";
    board.classList.toggle("frozen", Boolean(scene.is_frozen));
    board.style.setProperty("--rows", Math.max(show.rows, 5));
    for (const [bot, row] of rows) {
      if (lines.some((line) => line.bot === bot)) continue;
      row.remove();
      rows.delete(bot);
    }
    for (const line of lines) {
      if (!rows.has(line.bot)) rows.set(line.bot, board.appendChild(element("div", `row seat${line.bot % 8}`, element("i", "bar"))));
      const row = Object.assign(rows.get(line.bot), { role: "listitem", ariaPosInSet: line.place + 1 });
      const climbed = scene.kind === "race" ? (line.climbed ?? 0) : 0;
      const mark = climbed ? `${climbed > 0 ? "▲" : "▼"}${Math.abs(climbed)}` : "";
      while (row.children.length > 1) row.lastChild.remove();
      row.append(element("b", "place", String(line.rank ?? "")), token(line.bot), named(show, line.bot),
        element("span", climbed < 0 ? "mark down" : "mark", line.note ?? mark), element("b", "score", line.score));
      row.style.setProperty("--place", line.place);
      row.style.setProperty("--bar", line.bar ?? 0);
    }
    board.querySelectorAll(".unknown").forEach((row) => row.remove());
    const unknown = scene.kind === "podium" ? (lines[0]?.place ?? show.rows) : 0;
    for (let place = 0; place < unknown; place++) {
      const row = Object.assign(element("div", "row unknown", "?"), { role: "listitem" });
      board.appendChild(row).style.setProperty("--place", place);
    }
  }

  function podium(scene) {
    const steps = [0, 1, 2].slice(0, show.rows).map((place) => {
      const line = scene.board?.find((one) => one.place === place);
      const block = element("div", `block rank${Math.min(3, line?.rank ?? place + 1)}`, line ? String(line.rank) : "?",
        place < show.prizes ? element("small", "", "Prize") : "");
      const isNew = line && (line === scene.board[0] || place === 1) && !scene.bots;
      return element("div", `step step${place} ${isNew ? "new" : ""}`, line ? portrait(line.bot) : "", block);
    });
    const left = scene.bots ? element("div", "left-in", ...scene.bots.map(portrait)) : "";
    return [left, element("p", "verdict", scene.note ?? ""), element("div", "podium", ...steps)];
  }

  function fan(ranks, className) {
    defineCards("T*");
    const cards = [...ranks].map((rank, place) => {
      const made = card(rank);
      made.style.setProperty("--turn", place - (ranks.length - 1) / 2);
      return made;
    });
    return Object.assign(element("div", className, ...cards), { ariaHidden: true });
  }

  const SCENERY = {
    opening: (scene) => [fan("AKQJT", "flourish"), element("h2", "", show.stage ?? byId("event").textContent), element("p", "size", scene.note)],
    meet: (scene) => [element("div", `bots ${scene.bots.length > 1 ? "many" : "one"}`, ...scene.bots.map(portrait))],
    podium,
  };

  function drawDeal(scene) {
    const { deal } = scene;
    const frame = frames[beat];
    drawTable(deal, frame, null);
    deal.names.forEach((name, seat) => { // a bot keeps its own token, wherever it sits
      const bot = show.names.indexOf(name);
      byId(`seat${seat}`).querySelector(".token").replaceWith(bot < 0 ? "" : token(bot));
    });
    const lines = beat ? story(deal, frame, (seat) => named(deal, seat)) : [];
    byId("caption").replaceChildren(...lines.slice(-1));
    if (beat === frames.length - 1) byId("headline").replaceChildren(said(scene.outcome));
    fitNames();
  }

  function draw() {
    const scene = show.scenes[at];
    Object.assign(byId("show").dataset, { kind: scene.kind, over: isOver() });
    byId("stage").textContent = show.stage ?? "";
    byId("headline").replaceChildren(said(scene.headline));
    byId("scene").replaceChildren(...(SCENERY[scene.kind]?.(scene) ?? []));
    byId("scene").hidden = !(scene.kind in SCENERY);
    byId("felt").hidden = !scene.deal;
    drawBoard(scene);
    if (!scene.deal) return fitNames();
    defineCards(scene.deal.swoopCards);
    frames = unfold(scene.deal);
    drawDeal(scene);
  }

  function drawStatus() {
    if (!show) return void (byId("count").textContent = isCutOff ? "The show could not be loaded. Trying again…" : "");
    const scene = show.scenes[at];
    const of = (played) => `${played.toLocaleString("en")} of ${show.matches.toLocaleString("en")} matches`;
    let count = scene.played ? `${show.measure} after ${of(scene.played)}` : "";
    if (scene.kind === "meet") count = "By the alphabet";
    if (scene.is_frozen && scene.played) count = `Frozen after ${of(scene.played)}`;
    if (isWaiting) count = show.names.length ? `Live: ${of(show.played)} played` : "Waiting for it to begin";
    if (isWaiting && isCutOff) count = "The arena does not answer. Trying again…";
    byId("count").textContent = isPaused ? `Paused${count && " · "}${count}` : count;
    byId("pause").textContent = isPaused ? "Play" : "Pause";
    const beats = [...show.scenes.slice(0, at).flatMap((one) => one.beats), ...scene.beats.slice(0, beat + 1)];
    byId("timeline").value = isOver() ? 1 : beats.reduce((sum, seconds) => sum + seconds) / show.seconds;
  }

  // Playing

  const isOver = () => show.isWhole && at === show.scenes.length - 1;

  function go(index) {
    at = Math.max(0, Math.min(index, show.scenes.length - 1));
    beat = 0;
    isWaiting = false;
    draw();
    try {
      history.replaceState(null, "", `#scene=${at}`);
    } catch { /* a browser limits how often, if a key is held down */ }
    wait();
  }

  function wait() {
    clearTimeout(timer);
    if (!isPaused && !isOver()) timer = setTimeout(advance, 1000 * show.scenes[at].beats[beat]);
    drawStatus();
  }

  function advance() {
    const scene = show.scenes[at];
    if (beat >= scene.beats.length - 1) return skip(at + 1);
    beat += 1;
    drawDeal(scene);
    animateMove(frames[beat], Math.min(450, 600 * scene.beats[beat]));
    wait();
  }

  function skip(index) {
    if (index < show.scenes.length) return go(index);
    isWaiting = !show.isWhole;
    drawStatus();
  }

  // A part is a run of scenes of one kind, such as the introductions.
  const startsPart = (index) => show.scenes[index].kind !== show.scenes[index - 1]?.kind;

  const ACTIONS = {
    toggle() {
      isPaused = !isPaused;
      wait();
    },
    forward: () => skip(at + 1),
    back: () => go(at - 1),
    nextPart: () => skip([...show.scenes.keys()].find((index) => index > at && startsPart(index)) ?? at + 1),
    previousPart: () => go([...show.scenes.keys()].findLast((index) => index < at && startsPart(index)) ?? 0),
    start: () => go(0),
    fullScreen: () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen?.()),
  };
  // No key goes to the end, since a slip would tell the room who won. A presenter's clicker sends the page keys.
  const KEYS = {
    " ": "toggle", ArrowRight: "forward", ArrowLeft: "back", PageDown: "forward", PageUp: "back",
    ArrowDown: "nextPart", ArrowUp: "previousPart", Home: "start", f: "fullScreen",
  };

  addEventListener("keydown", (event) => {
    const action = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
    const isPress = event.key === " " && event.target.matches("button");
    if (!show || !action || isPress || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    ACTIONS[action]();
  });
  for (const button of document.querySelectorAll("[data-do]")) {
    button.onclick = (event) => {
      if (event.detail) button.blur(); // after a click, Space still pauses
      if (show) ACTIONS[button.dataset.do]();
    };
  }
  addEventListener("resize", () => show && draw());
  ask();

  return { receive };
})();
