// A Swoop bot. It gives each legal move a score, and makes the best. Start by changing `score`.
//
// It reads one JSON request from each line of stdin, and writes one line in reply; the fields are
// in docs/protocol.md. A card is its rank: ace 1 to king 13, and joker 14. Debug with console.error.
const readline = require("node:readline");

let rules, params;

function param(name) {
  if (!(name in params)) throw new Error(`bot.yaml has no parameter ${name}`);
  return params[name];
}

function score(move, turn) {
  const top = turn.pile.at(-1);
  // A blind card is safe on a high pile or none.
  if (move.kind === "flip") return top === undefined || top >= 12 ? 60 : -2;
  if (move.kind !== "play") return -3;
  if (rules.swoop_ranks.includes(move.rank)) return param("swoop_card");
  const count = move.hand + move.face_up;
  const run = turn.pile.filter((card) => card === move.rank).length + count;
  // Clear the pile if you can. Otherwise shed high cards, and dig for the mystery cards.
  const bonus = param("swoop") * (run >= rules.swoop_set) + param("face_up") * move.face_up;
  return 3 * move.rank + count + bonus;
}

function choose(turn) {
  return turn.legal.reduce((best, move) => (score(move, turn) > score(best, turn) ? move : best));
}

function answer(request) {
  if (request.type === "hello") {
    ({ rules, params } = request);
    return { type: "ready" };
  }
  if (request.type !== "turn") return { type: "bye" };
  return { type: "move", move: choose(request) };
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const request = JSON.parse(line);
  let reply;
  try {
    reply = answer(request);
  } catch (error) {
    reply = { type: "error", message: error.stack }; // a strike, where a crash would forfeit
  }
  console.log(JSON.stringify({ ...reply, id: request.id }));
});
