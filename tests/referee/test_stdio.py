"""The stdio transport: the same matches, and bad bytes each end as the right fault."""

import re

import pytest
from harness import ROOT, bot_source, kinds, printed, write

RAW = """
    import json, os, sys, time
    out = open(1, "wb")
    def answer():
        request = json.loads(input())
        kind = {"hello": "ready", "turn": "move", "end": "bye"}[request["type"]]
        return {"type": kind, "id": request["id"], "move": request.get("legal", [None])[-1]}
    def line(reply, width=0):
        return json.dumps(reply).encode().ljust(width) + b"\\n"
    def send(data, times=1):
        for _ in range(times):
            out.write(data), out.flush()
    def drip(data, pause):
        for byte in data:
            send(bytes([byte])), time.sleep(pause)
    def stall():
        time.sleep(600)
    send(line(answer()))
    reply = answer()
    DEED
    for _ in range(10_000):
        send(line(answer()))
"""


@pytest.mark.parametrize(
    ("deed", "faults", "words"),
    [
        ("send(b'{' * 4096, 10**6)", ["protocol"], "over 65536 bytes"),
        ("send(line(reply, 65_537))", ["protocol"], "over 65536 bytes"),
        ("send(line(reply | {'id': 99}))", ["protocol"], "with the id 99"),
        ("send(line(reply | {'type': 'bye'}))", ["protocol"], '"bye" where "move" was due'),
        ("send(b'{\"x\":' + b'[' * 60_000 + b'\\n')", ["protocol"], "malformed"),
        ("send(b'{\\xff\\0}\\n')", ["protocol"], "malformed"),
        ("os.close(1), stall()", ["crash"], "closed its stdout"),
        ("drip(line(reply), 0.1)", ["timeout"] * 3, "no move"),
        ("out.write(line(reply)), stall()", ["timeout"] * 3, "flush stdout"),
        ("send(line(reply)[:-1]), stall()", ["timeout"] * 3, "End each reply with a newline"),
        ("send(b'x' * 4096, 10**7)", ["timeout"] * 3, "no move"),
        ("send(line({'type': 'ready', 'id': 0}) * 999, 10**6)", ["timeout"] * 3, "no move"),
        ("drip(line(reply), 0)", [], ""),
        ("send(line(reply, 65_536))", [], ""),
        ("send(line(reply)[:-1] + b'\\r\\n')", [], ""),
        ("send(b'\\nthinking \\xff\\n' + line(reply))", [], ""),
        ("send(line({'type': 'ready', 'id': 0}) * 50 + line(reply))", [], ""),
    ],
)
@pytest.mark.slow
def test_bad_bytes(watched, tmp_path, deed, faults, words):
    write(tmp_path / "main.py", RAW.replace("DEED", deed))
    write(tmp_path / "bot.yaml", "command: [python, main.py]\ntransport: stdio")
    outcome = watched.play(tmp_path, turn_ms=100, bank_ms=0)
    assert kinds(outcome) == faults, (outcome.record.faults, printed(outcome))
    assert all(words in fault.detail for fault in outcome.record.faults)
    assert watched.growth_mb() < 8


def test_a_bot_that_never_flushes_is_told_so(table, tmp_path):
    source = "import sys\nout = open(1, 'w')\nfor _ in sys.stdin: out.write('{}\\n')"
    write(tmp_path / "main.py", source)
    write(tmp_path / "bot.yaml", "command: [python, main.py]\ntransport: stdio")
    [fault] = table.play(tmp_path, start_ms=500).record.faults
    assert fault.kind == "startup" and "flush stdout" in fault.detail


def test_an_sdk_bot_plays_the_same_match_and_may_print_anything(table, tmp_path):
    write(tmp_path / "bot.py", bot_source("print({'a': 1}); return self.rng.choice(view.legal)"))
    zeromq = table.play(tmp_path)
    write(tmp_path / "bot.yaml", "transport: stdio")
    stdio = table.play(tmp_path)
    assert kinds(stdio) == [] and stdio.record.deals == zeromq.record.deals
    assert printed(stdio) == printed(zeromq) != ""


def test_the_bot_in_the_protocol_page_plays(table, tmp_path):
    page = (ROOT / "docs/protocol.md").read_text()
    write(tmp_path / "bot.yaml", re.search(r"(?s)```yaml\n(command: \[python.*?)```", page)[1])
    write(tmp_path / "main.py", re.search(r"(?s)```python\n(.*?)```", page)[1])
    assert kinds(table.play(tmp_path)) == []
