"""Bad bytes from a real process each end as the right fault, in bounded memory."""

import shutil

import pytest
from harness import BOTS, bot_source, kinds, printed, write

from swoop import Rules


@pytest.mark.parametrize(
    ("deed", "faults", "words"),
    [
        ("never_binds", ["startup"], "did not bind a socket"),
        ("stalls_handshake", ["startup"], "no ZeroMQ handshake"),
        ("speaks_http", ["startup"], "not a ZeroMQ greeting"),
        ("endless_multipart", ["protocol"], "several frames"),
        ("endless_empty_frames", ["protocol"], "several frames"),
        ("claims_2_63", ["protocol"], "9223372036854775808 bytes"),
        ("one_byte_too_long", ["protocol"], "65537 bytes"),
        ("future_id", ["protocol"], "with the id 99"),
        ("wrong_type", ["protocol"], '"bye" where "move" was due'),
        ("deep_json", ["protocol"], "malformed"),
        ("no_such_rank", ["illegal"], "ranks run from 1"),
        ("hangs_up", ["crash"], "closed its socket"),
        ("drips_slowly", ["timeout"] * 3, "no move"),
        ("never_reads", ["timeout"] * 3, "no move"),
        ("floods_stale", ["timeout"] * 3, "no move"),
        ("drips_quickly", [], ""),
        ("longest_allowed", [], ""),
        ("some_stale", [], ""),
    ],
)
@pytest.mark.slow
def test_bad_bytes(watched, tmp_path, deed, faults, words):
    shutil.copy(BOTS / "raw" / "bot.py", tmp_path)
    write(tmp_path / "bot.yaml", f"command: [python, bot.py, {deed}]")
    outcome = watched.play(tmp_path, turn_ms=200, bank_ms=0, start_ms=700)
    assert kinds(outcome) == faults, printed(outcome)
    assert all(words in fault.detail for fault in outcome.record.faults)
    assert watched.growth_mb() < 8


def test_a_megabyte_of_output_a_turn_keeps_its_start_and_its_end(watched, bot):
    source = bot_source("print(f'<{self.turn}', 'x' * 2**20, f'{self.turn}>')")
    outcome = watched.play(bot(source), rules=Rules(target=200))
    log, turns = printed(outcome), outcome.record.seats[0].usage.turns
    assert kinds(outcome) == []
    assert turns > 50
    assert log.startswith("<1 xxx") and log.endswith(f"xxx {turns}>\n")
    assert "bytes left out" in log and len(log) < 17_000
    assert watched.growth_mb() < 8


def test_libzmqs_heartbeats_are_answered(watched, tmp_path):
    source = """
        import os, time, zmq
        socket = zmq.Context().socket(zmq.REP)
        socket.heartbeat_ivl, socket.heartbeat_timeout = 50, 500
        socket.bind(os.environ["ARENA_ENDPOINT"])
        for _ in range(1000):
            request = socket.recv_json()
            if request["id"] == 1:
                time.sleep(1.0)
            reply = {"type": "move" if request["id"] else "ready", "id": request["id"]}
            socket.send_json(reply | {"move": request.get("legal", [0])[-1]})
    """
    write(tmp_path / "main.py", source)
    write(tmp_path / "bot.yaml", "command: [python, main.py]")
    assert kinds(watched.play(tmp_path)) == []
