"""What must hold for any bytes at all. `fuzz.py` drives these with atheris."""

from arena.errors import printable
from arena.referee.faults import BotFault
from arena.referee.replies import read_reply
from arena.referee.stdio_link import LineSplitter
from arena.referee.zmtp import ZmtpConnection
from swoop import Game, IllegalMove
from swoop.messages import MAX_REPLY, Choice, Failure

HANDSHAKE = b"\xff" + bytes(8) + b"\x7f\x03\x01" + b"NULL".ljust(52, b"\0") + b"\x04\x06\x05READY"
GAME = Game(3, seed=0)
SEEDS = {
    "zmtp": [b"\x03" + HANDSHAKE + b"\x01\x00\x00\x02{}", b"\x82\x04\x09\x04PING\0\0hi"],
    "lines": [b'\x03log\n{"id":1}\nmore {\n{'],
    "reply": [
        b'{"type":"move","id":1,"move":{"kind":"play","rank":7,"hand":1,"face_up":0}}',
        b'{"type":"move","id":1,"move":{"kind":"flip"},"extra":[1.5e3,null,{"a":"\\u00e9"}]}',
        b'{"type":"error","id":1,"message":"no"}',
    ],
}


def _fed(pieces):
    connection = ZmtpConnection()
    messages = []
    try:
        for piece in pieces:
            messages += connection.feed(piece)
    except BotFault:
        return "fault"
    assert all(len(message) <= MAX_REPLY for message in messages)
    return messages, connection.outgoing


def _pieces(stream, choice):
    """The stream, cut up at a length that the byte `choice` picks."""
    step = choice % 64 + 1
    return [stream[at : at + step] for at in range(0, len(stream), step)]


def zmtp(data):
    """Only a BotFault is raised, and how the bytes are cut up makes no difference."""
    if data:
        stream = HANDSHAKE + data[1:] if data[0] > 127 else data[1:]
        assert _fed([stream]) == _fed(_pieces(stream, data[0]))


def _split(pieces):
    splitter = LineSplitter()
    replies = []
    log = b""
    try:
        for piece in pieces:
            more, text = splitter.feed(piece)
            replies += more
            log += text
    except BotFault:
        return "fault"
    assert all(len(line) <= MAX_REPLY for line in (*replies, splitter.unfinished))
    return replies, log, splitter.unfinished


def lines(data):
    """No byte is lost, and how the bytes are cut up makes no difference."""
    if data:
        stream = data[1:]
        whole = _split([stream])
        assert whole == _split(_pieces(stream, data[0]))
        if whole != "fault":
            replies, log, rest = whole
            assert replies == [line for line in stream.split(b"\n")[:-1] if line.startswith(b"{")]
            assert sum(len(line) + 1 for line in replies) + len(log + rest) == len(stream)


def reply(data):
    """A reply ends as a move, or as a fault whose words can be stored."""
    try:
        answer = read_reply(data)
        words = answer.message if isinstance(answer, Failure) else str(answer.id)
        if isinstance(answer, Choice):
            GAME.copy().step(answer.move)
    except (BotFault, IllegalMove) as error:
        words = str(error)
    printable(words).encode()
