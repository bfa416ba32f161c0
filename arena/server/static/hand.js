// The person's own cards, and what is selected. The server says what each selection would do.
const { RANKS, card, element, spoken } = Cards;
const { byId, plate } = Table;

let turn = null;
let sendMove = null;
let selected = []; // buttons

// `send` is called with the turn's id and the move, once the person has chosen one.
export function beginTurn(offered, send) {
  turn = offered;
  sendMove = send;
}

function act(word) {
  const choice = turn?.choices[word];
  if (!choice?.moves) return choice && say(choice.why, true);
  const { id } = turn;
  turn = null;
  select([]);
  sendMove(id, word);
}

const ownCards = () => [...byId("own").querySelectorAll("button")];

// The selection as the server names it: "77+7" is two from the hand, and one face up.
function notation(buttons) {
  const from = (place) => buttons.filter((one) => one.dataset.place === place).map((one) => one.dataset.rank).join("");
  return from("hand") + (from("up") ? `+${from("up")}` : "");
}

function ownCard(rank, place, slot) {
  const made = element("button", place === "up" ? "over" : "", card(rank));
  Object.assign(made.dataset, { rank, place });
  made.firstChild.ariaHidden = true;
  const word = place === "mystery" ? `mystery ${slot}` : notation([made]);
  const choice = turn?.choices[word];
  const state = !choice ? "" : choice.why ? "cannot" : choice.warning ? "costly" : "can";
  made.classList.add(state || "waiting");
  const what = { hand: spoken(rank), up: `${spoken(rank)}, face up`, mystery: "flip a mystery card" }[place];
  made.ariaLabel = what + ({ cannot: ", cannot be played", costly: ", takes the pile" }[state] ?? "");
  if (place !== "mystery") made.ariaPressed = false;
  made.onclick = () => (place === "mystery" ? act(word) : toggle(made));
  return made;
}

export function drawOwn(match, frame) {
  const [hand, faceUp, mystery] = frame.seats[0].split(" ");
  const slots = [...mystery].map((under, slot) => element("span", "slot", ...(faceUp[slot] !== "-"
    ? [card("?", "under"), ownCard(faceUp[slot], "up")] : under === "-" ? [] : [ownCard("?", "mystery", slot)])));
  const top = element("div", "mine", plate(match, frame, 0), element("div", "slots", ...slots));
  const held = element("div", `held ${hand.length > 18 ? "many" : ""}`, ...[...hand].map((rank) => ownCard(rank, "hand")));
  const made = element("div", frame.next === 0 ? "next" : "", top, held);
  byId("own").replaceChildren(Object.assign(made, { id: "seat0", role: "group", ariaLabel: "Your cards" }));
  select([]);
}

function toggle(button) {
  const alike = selected.filter((one) => one.dataset.rank === button.dataset.rank);
  if (turn) select(alike.includes(button) ? alike.filter((one) => one !== button) : [...alike, button]);
}

function select(buttons) {
  selected = buttons;
  for (const one of ownCards()) if (one.ariaPressed) one.ariaPressed = buttons.includes(one);
  const choice = turn?.choices[notation(buttons)];
  say(choice?.why ?? choice?.warning ?? turn?.says ?? "", choice?.why || choice?.warning);
  Object.assign(byId("play"), { disabled: !choice?.moves, textContent: choice?.label ?? (turn ? "Select cards" : "Wait") });
  byId("hint").disabled = !turn;
  for (const word of ["pickup", "done"]) {
    Object.assign(byId(word), { hidden: !turn?.choices[word].moves || buttons.length > 0, textContent: turn?.choices[word].label ?? "" });
  }
}

export function say(text, isWarning = false) {
  if (byId("says").textContent !== text) byId("says").textContent = text;
  byId("says").className = isWarning ? "alarm" : "";
}

function hint() {
  if (!turn) return;
  const [hand, up = ""] = turn.hint in { flip: 0, pickup: 0, done: 0 } ? [""] : turn.hint.split("+");
  const take = (place, ranks) => ownCards().filter(({ dataset }) => dataset.place === place && dataset.rank === ranks[0]).slice(0, ranks.length);
  select([...take("hand", hand), ...take("up", up)]);
  say(`Hint: ${turn.choices[turn.hint].label.toLowerCase()}.`);
  (selected.length ? byId("play") : byId(turn.hint) ?? byId("own").querySelector("[data-place=mystery]")).focus({ preventScroll: true });
}

let lastKey = "";
addEventListener("keydown", (event) => {
  if (!turn || event.altKey || event.ctrlKey || event.metaKey || event.target.tagName === "SELECT") return;
  const key = lastKey === "1" && event.key === "0" ? "T" : event.key.toUpperCase();
  lastKey = event.key;
  const cards = ownCards();
  const step = { ARROWRIGHT: 1, ARROWLEFT: -1 }[key];
  const word = { F: "flip", P: "pickup", D: "done" }[key];
  if (step) cards.at((cards.indexOf(document.activeElement) + step) % cards.length).focus();
  else if (word) act(word);
  else if (key === "ENTER" && selected.length && cards.includes(event.target)) act(notation(selected));
  else if (key === "H") hint();
  else if (key === "ESCAPE") select([]);
  else if (key.length === 1 && RANKS.includes(key)) {
    const next = cards.find((one) => one.dataset.rank === key && !selected.includes(one));
    next ? toggle(next) : select([]);
    byId("play").focus({ preventScroll: true });
  } else return;
  event.preventDefault();
});
byId("play").onclick = () => act(notation(selected));
byId("pickup").onclick = () => act("pickup");
byId("done").onclick = () => act("done");
byId("hint").onclick = hint;
