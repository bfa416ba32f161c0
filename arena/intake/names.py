"""What a bot or an event may be called. A name is only ever shown: it is never part of a path."""

import unicodedata

from arena.errors import BadInput

MAX_NAME = 64
_ALSO = " \u200c\u200d"  # a space, and the joiners that some scripts need


def check_name(name: str) -> str:
    """The name exactly as it was typed, or BadInput with the reason."""
    if not name.strip(_ALSO):
        raise BadInput("a name cannot be empty.")
    if len(name) > MAX_NAME:
        raise BadInput(f'the name "{name[:20]}..." has over {MAX_NAME} characters. Shorten it.')
    if name != name.strip():
        raise BadInput(f"the name {name!r} starts or ends with a space. Remove that.")
    for character in name:
        if unicodedata.category(character)[0] not in "LMNPS" and character not in _ALSO:
            raise BadInput(
                f"the name {name!r} holds U+{ord(character):04X}, which cannot be shown. "
                "Use letters, digits, spaces and punctuation."
            )
    return name


def name_key(name: str) -> str:
    """Equal for two names that look the same, however their accents were typed."""
    return unicodedata.normalize("NFC", name)
