"""Run by the peers' own Python: `peers.py NAME ARGUMENT...` prints decisions a second."""

import os
import random
import subprocess
import sys
import tempfile
import time
from multiprocessing import Pool
from pathlib import Path

SECONDS = 3


def repeat(play):
    """`play` gives the number of its decisions."""
    began = time.perf_counter()
    decisions = 0
    while (elapsed := time.perf_counter() - began) < SECONDS:
        decisions += play()
    return decisions / elapsed


def on_every_core(work, *arguments):
    cores = sorted(os.sched_getaffinity(0))
    with Pool(len(cores)) as pool:
        return sum(pool.starmap(work, [(core, *arguments) for core in cores], chunksize=1))


def echo(request_size, reply_size):
    return on_every_core(_echo_parent, int(request_size), int(reply_size))


def _echo_parent(core, request_size, reply_size):
    import zmq
    from msgspec.json import decode, encode

    os.sched_setaffinity(0, {core})
    with tempfile.TemporaryDirectory() as folder, zmq.Context() as context:
        addresses = [f"ipc://{folder}/{seat}" for seat in range(4)]
        command = [sys.executable, __file__, "echo_child", str(reply_size)]
        children = [subprocess.Popen([*command, address]) for address in addresses]
        sockets = [context.socket(zmq.REQ) for _ in addresses]
        request = _message(request_size)

        def once_round():
            for socket in sockets:
                socket.send(encode(request))
                decode(socket.recv())
            return len(sockets)

        try:
            for socket, address in zip(sockets, addresses, strict=True):
                socket.connect(address)
            once_round()  # its start-up is not counted
            return repeat(once_round)
        finally:
            context.destroy(linger=0)
            for child in children:
                child.kill()
                child.wait()


def echo_child(reply_size, address):
    import zmq
    from msgspec.json import decode, encode

    socket = zmq.Context().socket(zmq.REP)
    reply = _message(int(reply_size))
    socket.rcvtimeo = 60_000
    socket.bind(address)
    while True:
        decode(socket.recv())
        socket.send(encode(reply))


def _message(size):
    return {"id": 1, "text": "x" * (size - 18)}


def pelita():
    with tempfile.TemporaryDirectory() as folder:
        team = Path(folder, "instant.py")
        team.write_text(
            "TEAM_NAME = 'instant'\n"
            "def move(bot, state): return bot.random.choice(bot.legal_positions)\n"
        )
        return on_every_core(_pelita_games, str(team))


def _pelita_games(core, team):
    from pelita.game import run_game
    from pelita.maze_generator import generate_maze

    maze = generate_maze(rng=core)

    def play():
        state = run_game([team, team], layout_dict=maze, rng=core, print_result=False)
        if any(state["fatal_errors"]):
            raise RuntimeError(state["fatal_errors"])
        return 4 * (state["round"] - 1) + state["turn"] + 1

    return repeat(play)


def open_spiel(dealing):
    """Its own example deals by the weights in `chance_outcomes`. In this game they are all equal,
    so dealing by `legal_actions` is right too, and quicker."""
    import pyspiel

    game = pyspiel.load_game("crazy_eights", {"players": 4})
    choice = random.Random(1).choice
    by_outcomes = dealing == "chance_outcomes"

    def play():
        state = game.new_initial_state()
        decisions = 0
        while not state.is_terminal():
            chance = state.is_chance_node()
            if chance and by_outcomes:
                actions, weights = zip(*state.chance_outcomes(), strict=True)
                state.apply_action(random.choices(actions, weights)[0])
            else:
                state.apply_action(choice(state.legal_actions()))
            decisions += not chance
        return decisions

    return repeat(play)


def open_spiel_observed():
    import pyspiel

    game = pyspiel.load_game("crazy_eights", {"players": 4})
    choice = random.Random(1).choice

    def play():
        state = game.new_initial_state()
        decisions = 0
        while not state.is_terminal():
            if not state.is_chance_node():
                state.observation_tensor()
                decisions += 1
            state.apply_action(choice(state.legal_actions()))
        return decisions

    return repeat(play)


def pgx(games):
    import jax
    import pgx
    from pgx.experimental import act_randomly, auto_reset

    env = pgx.make("leduc_holdem")
    games = int(games)

    @jax.jit
    def step(state, key):
        key, one, other = jax.random.split(key, 3)
        actions = act_randomly(one, state.legal_action_mask)
        step_all = jax.vmap(auto_reset(env.step, env.init))
        return step_all(state, actions, jax.random.split(other, games)), key

    key = jax.random.PRNGKey(1)
    state, key = step(jax.vmap(env.init)(jax.random.split(key, games)), key)

    def play():
        nonlocal state, key
        state, key = jax.block_until_ready(step(state, key))
        return games

    play()
    return repeat(play)


def rlcard():
    from rlcard import make
    from rlcard.agents.random_agent import RandomAgent

    table = make("uno", {"seed": 1})
    table.set_agents([RandomAgent(table.num_actions) for _ in range(table.num_players)])

    def play():
        before = table.timestep
        table.run(is_training=True)  # or each agent would also work out its probabilities
        return table.timestep - before

    return repeat(play)


if __name__ == "__main__":
    print(globals()[sys.argv[1]](*sys.argv[2:]))
