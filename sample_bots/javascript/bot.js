// A Swoop bot in JavaScript. Run `npm install` in this folder, and then `arena check .`
const zmq = require("zeromq");

let rules;

function score(move, turn) {
  const top = turn.pile.at(-1);
  if (move.kind === "flip") return top === undefined || top >= 12 ? 60 : -2;
  if (move.kind !== "play") return -3;
  if (rules.swoop_ranks.includes(move.rank)) return -1;
  const count = move.hand + move.face_up;
  const run = turn.pile.filter((card) => card === move.rank).length + count;
  return 20 * (run >= rules.swoop_set) + 3 * move.rank + count + 2 * move.face_up;
}

function choose(turn) {
  return turn.legal.reduce((best, move) => (score(move, turn) > score(best, turn) ? move : best));
}

function answer(request) {
  switch (request.type) {
    case "hello":
      rules = request.rules;
      return { type: "ready" };
    case "turn":
      return { type: "move", move: choose(request) };
    default:
      return { type: "bye" };
  }
}

async function main() {
  const socket = new zmq.Reply();
  await socket.bind(process.env.ARENA_ENDPOINT);
  for await (const [frame] of socket) {
    const request = JSON.parse(frame);
    let reply;
    try {
      reply = answer(request);
    } catch (error) {
      reply = { type: "error", message: error.stack }; // a strike, where a crash would forfeit
    }
    await socket.send(JSON.stringify({ ...reply, id: request.id }));
  }
}

main();
