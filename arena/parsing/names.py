"""What a bot or an event may be called. A name is only ever shown: it is never part of a path."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from arena.errors import Invalid

MAX_NAME = 64
_INVISIBLE = " \xa0\u3000\u200c\u200d"  # but allowed: spaces, and joiners that some scripts need
_FORMULA = re.compile(r"'*[=+\-@]")


def check_name(name: str) -> str:
    """The name exactly as it was typed, or Invalid with the reason."""
    if not name.strip(_INVISIBLE):
        raise Invalid("a name cannot be empty.")
    if len(name) > MAX_NAME:
        raise Invalid(f'the name "{name[:20]}..." has over {MAX_NAME} characters. Shorten it.')
    if name != name.strip():
        raise Invalid(f"the name {name!r} starts or ends with a space. Remove that.")
    for character in name:
        if not _is_allowed(character):
            raise Invalid(
                f"the name {name!r} holds U+{ord(character):04X}, which cannot be shown. "
                "Use letters, digits, spaces and punctuation."
            )
    return name


def _is_allowed(character: str) -> bool:
    """Letters, marks, numbers, punctuation and symbols are."""
    return unicodedata.category(character)[0] in "LMNPS" or character in _INVISIBLE


def name_key(name: str) -> str:
    """Equal for two names that look the same, however their accents were typed."""
    return unicodedata.normalize("NFC", name)


def person_key(text: str) -> str:
    """Equal for two ids or addresses, whatever their case, and with or without leading zeros."""
    folded = unicodedata.normalize("NFKC", text).casefold().strip()
    if folded.isdigit():
        return folded.lstrip("0") or "0"
    return folded


def name_words(name: str) -> list[str]:
    folded = unicodedata.normalize("NFKD", name).casefold()
    return re.findall(r"[^\W_]+", "".join(c for c in folded if not unicodedata.combining(c)))


def name_forms(name: str) -> set[str]:
    """Sites drop accents, spaces and punctuation, and some put the surname first."""
    words = name_words(name)
    return {"".join(words[at:] + words[:at]) for at in range(len(words))}


def same_name(one: str, other: str) -> bool:
    return bool(name_forms(one) & name_forms(other))


def as_name(text: str) -> str:
    """As much of a person's name as `check_name` allows."""
    allowed = "".join(filter(_is_allowed, name_key(text)))
    return allowed.strip(_INVISIBLE)[:MAX_NAME].strip(_INVISIBLE)


def split_version(word: str) -> tuple[str, str]:
    """`ada@2` is ("ada", "2"), and `ada@latest` is like it. Otherwise the version is empty."""
    match = re.fullmatch(r"(.+)@([0-9]{1,9}|latest)", word)
    return (match[1], match[2]) if match else (word, "")


def look_alikes(names: Iterable[str]) -> list[str]:
    """The names that differ from another only in case, width or the kind of space."""
    folded = {name: unicodedata.normalize("NFKC", name).casefold() for name in names}
    times = Counter(folded.values())
    return sorted(
        (name for name in folded if times[folded[name]] > 1), key=lambda name: (folded[name], name)
    )


def as_cell(name: str) -> str:
    """Keep a name from becoming a formula in a spreadsheet, in a way that `from_cell` undoes."""
    return "'" + name if _FORMULA.match(name) else name


def from_cell(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
