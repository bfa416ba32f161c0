// Draws one position on the felt. Every position comes from the engine; no rule is known here.
const byId = (id) => document.getElementById(id);

function drawSeat(replay, frame, seat, viewer) {
  const [hand, faceUp, mystery] = frame.seats[seat].split(" ");
  const open = viewer === null;
  const slots = [...mystery].map((under, slot) => {
    const cards = under === "-" ? [] : [card("?", "under")];
    if (cards.length && open) cards[0].append(element("b", "peek", under.replace("T", "10")));
    if (faceUp[slot] !== "-") cards.push(card(faceUp[slot], "over"));
    return element("span", "slot", ...cards);
  });
  const cards = [...hand].map((rank) => element("span", "", card(open || viewer === seat ? rank : "?")));
  const plate = element("div", "plate",
    element("i", `token seat${seat}`, String(seat)),
    element("bdi", "name", replay.names[seat]),
    element("span", "gain", frame.points ? `+${frame.points[seat]}` : ""),
    element("b", "total", String(frame.totals[seat])));
  const made = element("div", "seat", plate, element("div", "slots", ...slots),
    element("div", "fan hand", ...cards, element("small", "", String(hand.length))));
  made.classList.toggle("moved", frame.seat === seat);
  made.classList.toggle("next", frame.next === seat);
  return Object.assign(made, { id: `seat${seat}` });
}

function drawTable(replay, frame, viewer) {
  const seats = replay.names.map((_, seat) => drawSeat(replay, frame, seat, viewer));
  const far = Math.ceil(seats.length / 2);
  byId("felt").style.setProperty("--across", far);
  byId("far").replaceChildren(...seats.slice(0, far));
  byId("near").replaceChildren(...seats.slice(far).reverse()); // so that play goes clockwise
  const pile = [...(frame.cleared ?? frame.pile)].map((rank) => element("span", "", card(rank)));
  pile.slice(pile.length - (frame.laid ?? 0)).forEach((place) => place.classList.add("laid"));
  const badge = frame.cleared ? "Swoop!" : frame.taken ? `Picked up ${frame.taken.length}` : "";
  byId("pile").replaceChildren(
    element("div", `fan ${frame.cleared ? "cleared" : ""}`, ...(pile.length ? pile : [element("span", "slot")])),
    ...(badge ? [element("strong", frame.cleared ? "badge swoop" : "badge", badge)] : []));
}

// Cards fly from the mover to the pile, and a pile that is taken flies back.
function animateMove(frame, duration) {
  if (frame.seat === undefined || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const fly = (what, direction) => {
    const [here, there] = [what, byId(`seat${frame.seat}`)].map((one) => one.getBoundingClientRect());
    const x = there.x + there.width / 2 - here.x - here.width / 2;
    const y = there.y + there.height / 2 - here.y - here.height / 2;
    const keys = { translate: [`${x}px ${y}px`, "0 0"], scale: [0.6, 1], opacity: [0.2, 1] };
    return what.animate(keys, { duration, direction, easing: "ease-out" });
  };
  for (const laid of document.querySelectorAll(".laid .card")) fly(laid, "normal");
  if (frame.taken) {
    const taken = element("div", "fan taken", ...[...frame.taken].map((rank) => element("span", "", card(rank))));
    byId("pile").append(taken);
    fly(taken, "reverse").onfinish = () => taken.remove();
  }
  document.querySelector(".badge")?.animate({ scale: [0.3, 1.2, 1] }, { duration });
}
