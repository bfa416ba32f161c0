// Draws one position on the felt. Every position comes from the engine; no rule is known here.
const Table = (() => {
  "use strict";
  const { card, element, isSwoopCard, spoken, written } = Cards;

  const byId = (id) => document.getElementById(id);

  const isNarrow = () => matchMedia("(max-width: 52rem)").matches;

  // A replay's frames hold only what changed. This gives each with the whole position.
  function unfold(replay) {
    let last = { deal: 0, out: [], totals: replay.names.map(() => 0) };
    return replay.frames.map((frame, index) => {
      const seats = frame.dealt ?? last.seats.map((cards, seat) => (seat === frame.seat ? frame.cards : cards));
      const place = frame.dealt ? { deal: last.deal + 1, move: 0 } : { deal: last.deal, move: last.move + 1 };
      const out = [...last.out, ...(frame.forfeits ?? [])];
      last = { pile: "", totals: last.totals, ...frame, ...place, seats, at: index, out };
      return last;
    });
  }

  // A page shortens first the parts of a name that do not tell it from the others.
  function named(match, seat) {
    const parts = match.parts[seat].map(([text, tells]) => element("span", tells ? "tells" : "", text));
    return Object.assign(element("bdi", "name", ...parts), { title: match.names[seat] });
  }

  // Up to `most` cards are a fan. More would be slivers, so then each rank is shown once, with its count.
  function spread(cards, most, className) {
    if (cards[0] === "?" || cards.length <= most) {
      const shown = [...cards].slice(0, cards[0] === "?" ? Math.max(most, 3) : most);
      return element("div", `fan ${className}`, ...shown.map((rank) => element("span", "", card(rank))));
    }
    return element("div", `stacks ${className}`, ...cards.match(/(.)\1*/g).map((run) => {
      const made = element("span", "", element("b", "", written(run[0])), run.length > 1 ? element("sup", "", `×${run.length}`) : "");
      made.classList.toggle("star", isSwoopCard(run[0]));
      return Object.assign(made, { role: "img", ariaLabel: `${run.length} × ${spoken(run[0])}` });
    }));
  }

  function plate(match, frame, seat) {
    const left = frame.seats[seat].replace(/[- ]/g, "").length;
    let mark = "";
    if (match.disqualified?.includes(seat)) mark = "disqualified";
    else if (frame.out?.includes(seat)) mark = "forfeit";
    return element("div", "plate",
      element("div", "who", element("i", `token seat${seat}`, String(seat)), named(match, seat)),
      element("div", "figures",
        mark ? element("span", "fault", mark) : element("span", "left", `${left} card${left === 1 ? "" : "s"}`),
        element("span", "", element("b", "total", String(frame.totals[seat])), " pts", element("span", "gain", frame.points ? ` +${frame.points[seat]}` : ""))));
  }

  function drawSeat(match, frame, seat, viewer, most) {
    const [hand, faceUp, mystery] = frame.seats[seat].split(" ");
    const open = viewer === null;
    const slots = [...mystery].map((under, slot) => {
      const cards = under === "-" ? [] : [card("?", "under")];
      if (cards.length && open) cards[0].append(element("b", "peek", written(under)));
      if (faceUp[slot] !== "-") cards.push(card(faceUp[slot], "over"));
      return element("span", "slot", ...cards);
    });
    const held = spread(open || viewer === seat ? hand : "?".repeat(hand.length), most, "hand");
    if (held.classList.contains("fan")) held.append(element("small", "", String(hand.length), element("span", "unseen", " in hand")));
    for (const back of held.querySelectorAll("[aria-label='hidden card']")) back.ariaHidden = true;
    const made = element("div", "seat", plate(match, frame, seat), element("div", "slots", ...slots), held);
    made.classList.toggle("moved", frame.seat === seat);
    made.classList.toggle("next", frame.next === seat);
    return Object.assign(made, { id: `seat${seat}`, role: "group", ariaLabel: match.names[seat] });
  }

  // The top of a long pile is a fan, and the rest is only counted.
  function drawPile(frame) {
    const cards = frame.cleared ?? frame.pile;
    const pile = [...cards].slice(isNarrow() ? -6 : -9).map((rank) => element("span", "", card(rank)));
    pile.slice(Math.max(0, pile.length - (frame.laid ?? 0))).forEach((place) => place.classList.add("laid"));
    let badge = "";
    if (frame.cleared) badge = "Swoop!";
    else if (frame.taken) badge = `Picked up ${frame.taken.length}`;
    byId("pile").replaceChildren(
      element("div", `fan ${frame.cleared ? "cleared" : ""}`, ...(pile.length ? pile : [element("span", "slot")])),
      element("small", "", `Pile: ${frame.pile.length}`),
      badge ? element("strong", frame.cleared ? "badge swoop" : "badge", badge) : "");
  }

  function drawTable(match, frame, viewer) {
    const far = Math.ceil(match.names.length / 2);
    const small = isNarrow() || byId("felt").clientWidth / far < 240;
    const count = match.names.length;
    const turned = viewer === null ? 0 : viewer + count - Math.floor((far + count) / 2); // the viewer sits nearest
    const seats = match.names.map((_, place) => drawSeat(match, frame, (place + turned) % count, viewer, small ? 0 : 12));
    byId("felt").style.setProperty("--across", far);
    byId("felt").classList.toggle("small", small);
    byId("far").replaceChildren(...seats.slice(0, far));
    byId("near").replaceChildren(...seats.slice(far).reverse()); // so that play goes clockwise
    drawPile(frame);
  }

  // What happened in a frame, a line at a time. `name` makes a seat's name.
  function story(match, frame, name = (seat) => element("bdi", "", match.names[seat])) {
    const line = (kind, ...parts) => element("span", kind, ...parts);
    if (frame.dealt) return [line("", `Deal ${frame.deal}: `, name(frame.next), " to lead")];
    const lines = (frame.faults ?? []).map(([seat, kind]) =>
      line("fault", "Fault by ", name(seat), `: ${kind}${frame.forfeits?.includes(seat) ? ", which forfeits the match" : ""}`));
    lines.push(frame.referee ? line("", "For ", name(frame.seat), `, the referee ${frame.did}`) : line("", name(frame.seat), ` ${frame.did}`));
    if (frame.points) lines.push(frame.stalled ? line("news", "The deal stalled") : line("news", name(frame.seat), " went out"));
    return lines;
  }

  function resultTable(match, result) {
    const rows = result.rows.map(({ seat, place, total, note }) => element("tr", result.winners.includes(seat) ? "won" : "",
      element("td", "", String(place ?? "–")), element("td", "text", named(match, seat)),
      element("td", "", note ? element("small", "alarm", `${note} `) : "", String(total))));
    const head = element("tr", "", element("th", "", "Place"), element("th", "text", "Player"), element("th", "", "Points"));
    const hasForfeit = result.rows.some((row) => row.note === "forfeit");
    const footnote = hasForfeit ? element("p", "quiet", "A forfeit is placed last, whatever its total.") : "";
    return [element("table", "", element("thead", "", head), element("tbody", "", ...rows)), footnote];
  }

  // Cards fly from the mover to the pile, and a pile that is taken flies back.
  function animateMove(frame, duration) {
    if (frame.seat === undefined || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const fly = (what, direction) => {
      const here = what.getBoundingClientRect();
      const there = byId(`seat${frame.seat}`).getBoundingClientRect();
      const x = there.x + there.width / 2 - here.x - here.width / 2;
      const y = there.y + there.height / 2 - here.y - here.height / 2;
      const keys = { translate: [`${x}px ${y}px`, "0 0"], scale: [0.6, 1], opacity: [0.2, 1] };
      return what.animate(keys, { duration, direction, easing: "ease-out" });
    };
    for (const laid of document.querySelectorAll(".laid .card")) fly(laid, "normal");
    if (frame.taken) {
      const taken = element("div", "fan taken", ...[...frame.taken].slice(-9).map((rank) => element("span", "", card(rank))));
      byId("pile").append(taken);
      fly(taken, "reverse").onfinish = () => taken.remove();
    }
    document.querySelector(".badge")?.animate({ scale: [0.3, 1.2, 1] }, { duration });
  }

  return { animateMove, byId, drawPile, drawSeat, drawTable, isNarrow, named, plate, resultTable, story, unfold };
})();
