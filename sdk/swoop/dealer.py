"""Deals and bots' seeds, derived from a secret. Stored events depend on every detail here."""

import hashlib
import hmac
import struct

from swoop.cards import CARDS_EACH, HAND_SIZE, SLOTS, Cards
from swoop.rules import Rules


def derive(secret: bytes, purpose: str) -> bytes:
    """A secret for one purpose, from which neither `secret` nor its other purposes follow."""
    return hmac.digest(secret, purpose.encode(), "sha256")


def table_secret(seed: str, table: int) -> bytes:
    """The secret of one table of an event."""
    return derive(seed.encode(errors="surrogateescape"), f"table/{table}")


def bot_seed(secret: bytes, seat: int) -> int:
    """The seed for a seat's own randomness. It is below 2**53, so that JavaScript can hold it."""
    return int.from_bytes(derive(secret, f"seat/{seat}")[:8], "big") >> 11


def deal_cards(secret: bytes, deal: int, players: int, rules: Rules) -> tuple[Cards, ...]:
    """Each seat's cards for one deal.

    The shuffle is our own Fisher-Yates, because `random.shuffle` may change between versions
    of Python and its generator can be predicted. Draws have 64 bits, so `%` has no usable bias.
    """
    pack = list(rules.pack(players))
    size = len(pack)
    needed = players * CARDS_EACH
    stream = hashlib.shake_256(derive(secret, f"deal/{deal}")).digest(8 * needed)
    for i, draw in enumerate(struct.unpack(f">{needed}Q", stream)):
        j = i + draw % (size - i)
        pack[i], pack[j] = pack[j], pack[i]
    shares = (pack[start : start + CARDS_EACH] for start in range(0, needed, CARDS_EACH))
    return tuple(
        Cards(
            hand=tuple(sorted(share[:HAND_SIZE])),
            face_up=tuple(share[HAND_SIZE:-SLOTS]),
            mystery=tuple(share[-SLOTS:]),
        )
        for share in shares
    )
