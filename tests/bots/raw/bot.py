"""Speaks ZMTP by hand. It is honest until its first turn, and then does as its argument says."""

import json
import os
import socket
import sys
import time

GREETING = b"\xff" + bytes(8) + b"\x7f\x03\x01" + b"NULL".ljust(52, b"\0")
READY = b"\x05READY\x0bSocket-Type\0\0\0\x03REP"
deed = sys.argv[1]


def frame(body, flags=0):
    return bytes([flags | 2]) + len(body).to_bytes(8, "big") + body


def message(body):
    return b"\x01\x00" + frame(body if isinstance(body, bytes) else json.dumps(body).encode())


def receive():
    """The next frame that has a body and is no command."""
    while True:
        flags = incoming.read(1)[0]
        body = incoming.read(int.from_bytes(incoming.read(8 if flags & 2 else 1), "big"))
        if body and not flags & 4:
            return json.loads(body)


def answer(request):
    kind = {"hello": "ready", "turn": "move", "end": "bye"}[request["type"]]
    return {"type": kind, "id": request["id"], "move": request.get("legal", [None])[-1]}


def flood(data):
    for _ in range(10**6):
        link.sendall(data)


def drip(data, pause):
    for byte in data:
        link.sendall(bytes([byte]))
        time.sleep(pause)


def stall():
    time.sleep(600)


if deed == "never_binds":
    stall()
server = socket.socket(socket.AF_UNIX)
server.bind(os.environ["ARENA_ENDPOINT"].removeprefix("ipc://"))
server.listen()
link = server.accept()[0]
incoming = link.makefile("rb")
link.sendall({"stalls_handshake": GREETING[:20], "speaks_http": b"HTTP/1.1"}.get(deed, GREETING))
if deed in ("stalls_handshake", "speaks_http"):
    stall()
incoming.read(64)
link.sendall(frame(READY, 4))
link.sendall(message(answer(receive())))
if deed == "never_reads":
    flood(frame(b"\x04PING\0\0" + bytes(16), 4) * 1000)

reply = answer(receive())
{
    "endless_multipart": lambda: flood(b"\x01\x00" + frame(bytes(60_000), 1)),
    "endless_empty_frames": lambda: flood(b"\x01\x00" * 10_000),
    "claims_2_63": lambda: link.sendall(b"\x01\x00\x02" + (2**63).to_bytes(8, "big")),
    "one_byte_too_long": lambda: link.sendall(message(json.dumps(reply).encode().ljust(65_537))),
    "longest_allowed": lambda: link.sendall(message(json.dumps(reply).encode().ljust(65_536))),
    "drips_slowly": lambda: drip(message(reply), 0.1),
    "drips_quickly": lambda: drip(message(reply), 0),
    "floods_stale": lambda: flood(message({"type": "ready", "id": 0}) * 1000),
    "some_stale": lambda: link.sendall(message({"type": "ready", "id": 0}) * 50 + message(reply)),
    "future_id": lambda: link.sendall(message(reply | {"id": 99})),
    "wrong_type": lambda: link.sendall(message(reply | {"type": "bye"})),
    "deep_json": lambda: link.sendall(message(b'{"x":' + b"[" * 60_000)),
    "no_such_rank": lambda: link.sendall(message(reply | {"move": reply["move"] | {"rank": 0}})),
    "hangs_up": lambda: link.shutdown(socket.SHUT_RDWR) or stall(),
}[deed]()
for _ in range(10_000):
    link.sendall(message(answer(receive())))
