"""The transcript in docs/protocol.md is what a referee really sends."""

import json
import re

from harness import ROOT, kinds, printed, write

from swoop import Rules

RULES = Rules(target=1, stall_moves=2)
ECHO = """
    import json, os, zmq
    socket = zmq.Context().socket(zmq.REP)
    socket.bind(os.environ["ARENA_ENDPOINT"])
    for _ in range(100):
        request = socket.recv_json()
        reply = {"type": {"hello": "ready", "turn": "move", "end": "bye"}[request["type"]]}
        reply["id"] = request["id"]
        if "legal" in request:
            reply["move"] = request["legal"][0]
        print(">", json.dumps(request))
        print("<", json.dumps(reply))
        socket.send_json(reply)
"""


def messages(text):
    printed_lines = re.findall(r"^([<>]) (.*(?:\n  .*)*)", text, re.MULTILINE)
    return [(way, json.loads(body)) for way, body in printed_lines]


def converse(table, folder):
    write(folder / "bot.yaml", "command: [python, echo.py]")
    write(folder / "echo.py", ECHO)
    outcome = table.play("sample:lowest", folder, "sample:lowest", rules=RULES)
    assert kinds(outcome) == []
    return printed(outcome, 1)


def test_the_transcript_is_real(table, tmp_path):
    page = (ROOT / "docs" / "protocol.md").read_text()
    real = messages(converse(table, tmp_path))
    assert real[-1][1]["type"] == "bye"
    assert messages(page.partition("```text")[2]) == real
