"""ZeroMQ's wire format (ZMTP 3.1, NULL mechanism), as a DEALER that talks to one REP. No I/O.

It is our own because libzmq buffers an unfinished multipart message without limit, and hides an
oversize frame or a dead peer behind a reconnect. Here a size is checked before its bytes are
kept, so no more than one frame of MAX_REPLY bytes waits between calls.
"""

from arena.referee.faults import BotFault
from swoop.messages import MAX_REPLY

_MORE, _LONG, _COMMAND = 1, 2, 4
_GREETING = b"\xff" + bytes(8) + b"\x7f\x03\x01" + b"NULL".ljust(52, b"\0")
_READY = b"\x05READY\x0bSocket-Type\0\0\0\x06DEALER"
_DELIMITER = bytes([_MORE, 0])
_SHORT_REPLY = _DELIMITER + b"\0"  # how one starts; its length and its body follow


def _frame(body: bytes, flags: int = 0) -> bytes:
    if len(body) < 256:
        return bytes([flags, len(body)]) + body
    return bytes([flags | _LONG]) + len(body).to_bytes(8, "big") + body


class ZmtpConnection:
    """Feed it what the bot sent, and send the bot what gathers in `outgoing`."""

    def __init__(self) -> None:
        self.outgoing = _GREETING
        self.open = False  # whether the handshake is done
        self._greeted = False
        self._delimited = False
        self._held = b""  # libzmq loses a message that overtakes the handshake
        self._incoming = b""

    def send(self, message: bytes) -> None:
        if self.open:
            self.outgoing += _DELIMITER + _frame(message)
        else:
            self._held += _DELIMITER + _frame(message)

    def feed(self, data: bytes) -> list[bytes]:
        """The messages that `data` completes. Raises a BotFault if the bot broke the format."""
        at_rest = self.open and not (self._incoming or self._delimited)
        if at_rest and data.startswith(_SHORT_REPLY) and len(data) > 3 and data[3] == len(data) - 4:
            return [data[4:]]  # the usual case: one short reply, whole
        data = self._incoming + data
        at = 0 if self._greeted else self._greet(data)
        messages = []
        while self._greeted and len(data) - at >= 2:
            flags = data[at]
            size = data[at + 1]
            start = at + 2
            if flags & _LONG:
                start = at + 9
                if start > len(data):
                    break
                size = int.from_bytes(data[at + 1 : start], "big")
            self._check(flags, size)
            if start + size > len(data):
                break
            at = start + size
            if flags & _COMMAND:
                self._obey(data[start:at])
            elif self._delimited:
                messages.append(data[start:at])
                self._delimited = False
            else:
                self._delimited = True
        self._incoming = data[at:]
        return messages

    def _greet(self, data: bytes) -> int:
        """Check as much of the greeting as has come. Gives its length once it is whole, or 0."""
        if data[:1] not in (b"", b"\xff") or data[9:10] not in (b"", b"\x7f"):
            raise BotFault("protocol", "what it sent is not a ZeroMQ greeting")
        if len(data) > 10 and data[10] < 3:
            raise BotFault("protocol", "its ZeroMQ is too old; ZMTP 3 (libzmq 4) is needed")
        if len(data) < len(_GREETING):
            return 0
        if data[12:32] != _GREETING[12:32]:
            raise BotFault("protocol", "its socket asks for a security mechanism; use none")
        self._greeted = True
        self.outgoing += _frame(_READY, _COMMAND)
        return len(_GREETING)

    def _check(self, flags: int, size: int) -> None:
        if size > MAX_REPLY:
            raise BotFault("protocol", f"it sent a frame of {size} bytes; the limit is {MAX_REPLY}")
        if flags & ~_LONG not in (0, _MORE, _COMMAND):
            raise BotFault("protocol", f"it sent a frame with the unknown flags {flags:#04x}")
        if flags & _COMMAND:
            return
        if not self.open:
            raise BotFault("protocol", "it sent a message before the ZeroMQ handshake was done")
        if self._delimited and flags & _MORE:
            raise BotFault("protocol", "it sent a reply of several frames; a reply is one frame")
        if not self._delimited and (size or not flags & _MORE):
            raise BotFault(
                "protocol", "its reply lacks the empty frame that a REP socket puts first"
            )

    def _obey(self, command: bytes) -> None:
        if not self.open:
            if not command.startswith(b"\x05READY"):
                raise BotFault("protocol", "it refused the ZeroMQ handshake; bind a REP socket")
            self.open = True
            self.outgoing += self._held
            self._held = b""
        elif command.startswith(b"\x04PING"):
            self.outgoing += _frame(b"\x04PONG" + command[7:23], _COMMAND)
