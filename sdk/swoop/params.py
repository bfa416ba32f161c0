"""A bot's parameters: the numbers that its bot.yaml declares, and other values for them."""

import math
import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path

from msgspec import Struct

Number = int | float
MANIFESTS = ("bot.yaml", "bot.yml")
KEYS = ("value", "min", "max", "integer")
MOST_PARAMS = 1000
TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NAME = r"[A-Za-z_][A-Za-z0-9_.-]{0,63}"
_NUMBER = re.compile(r"[-+]?([0-9]{1,15}\.?[0-9]{0,30}|\.[0-9]{1,30})([eE][-+]?[0-9]{1,2})?")
_LARGEST = 1e15  # so that every language holds a whole one exactly


class Param(Struct, frozen=True):
    """One with no range is fixed: it takes any value that it is given, but is not tuned."""

    value: Number
    min: float = -math.inf
    max: float = math.inf
    integer: bool = False

    @property
    def has_range(self) -> bool:
        return math.isfinite(self.min)

    def read(self, name: str, text: str) -> Number:
        """A value for it. One with a range always has the same type, whatever was typed."""
        number = _number(name, text)
        if not self.min <= number <= self.max:
            raise ValueError(f"{name} must be from {self.min:g} to {self.max:g}, not {text}")
        if self.integer and number != int(number):
            raise ValueError(f"{name} must be a whole number, not {text}")
        if self.integer:
            return int(number)
        return float(number) if self.has_range or isinstance(self.value, float) else number


def declare(name: str, fields: Mapping[str, str]) -> Param:
    """From the text that bot.yaml has under each of KEYS."""
    if not re.fullmatch(_NAME, name):
        raise ValueError(
            f'"{name[:70]}" cannot name a parameter. Use letters from a to z, digits and _'
        )
    if "value" not in fields or ("min" in fields) != ("max" in fields):
        raise ValueError(f"write it as `{name}: 1.5`, or `{name}: {{value: 1.5, min: 0, max: 3}}`")
    is_integer = TRUTHS.get(fields.get("integer", "false").strip().lower())
    if is_integer is None:
        raise ValueError(f'integer must be true or false, not "{fields["integer"]}"')
    ends = [_number(f"the {key} of {name}", fields[key]) for key in ("min", "max") if key in fields]
    low, high = ends or (-math.inf, math.inf)
    if low >= high:
        raise ValueError(f"the min of {name} must be below its max")
    if is_integer and any(end != int(end) for end in ends):
        raise ValueError(f"the min and max of {name} must be whole numbers")
    value = Param(0, low, high, is_integer).read(name, fields["value"])
    return Param(value, low, high, is_integer)


def _number(what: str, text: str) -> Number:
    plain = text.strip().replace("−", "-")
    if not _NUMBER.fullmatch(plain) or abs(float(plain)) > _LARGEST:
        raise ValueError(f'{what} must be a number such as 3 or -1.5, not "{text[:40]}"')
    return int(plain) if plain.lstrip("+-").isdigit() else float(plain)


def values_of(params: Mapping[str, Param]) -> dict[str, Number]:
    return {name: param.value for name, param in params.items()}


def find_param(params: Mapping[str, Param], name: str) -> Param:
    if name in params:
        return params[name]
    if not params:
        raise ValueError(f'it has no parameter "{name}". Declare it under `params` in bot.yaml')
    close = get_close_matches(name, params, n=1)
    advice = f'Try "{close[0]}"' if close else f"Choose from: {', '.join(params)}"
    raise ValueError(f'it has no parameter "{name}". {advice}')


def read_values(params: Mapping[str, Param], texts: Iterable[tuple[str, str]]) -> dict[str, Number]:
    values: dict[str, Number] = {}
    for name, text in texts:
        if name in values:
            raise ValueError(f"{name} is given twice. Keep one")
        values[name] = find_param(params, name).read(name, text)
    return values


def split_values(word: str) -> tuple[str, list[tuple[str, str]]]:
    """`ada,trust=2` is ("ada", [("trust", "2")])."""
    bot, *parts = re.split(rf",\s*({_NAME})\s*=", word)
    return bot, list(zip(parts[::2], parts[1::2], strict=True))


def write_values(values: Iterable[tuple[str, Number]]) -> str:
    """What follows a bot's name, such as `,trust=2`."""
    return "".join(f",{name}={write_number(value)}" for name, value in values)


def write_number(value: Number) -> str:
    return repr(value).removesuffix(".0")


def params_in(folder: Path) -> Mapping[str, Param]:
    """For an author's own process. The arena reads a stranger's file itself, within limits."""
    for file in (folder / name for name in MANIFESTS):
        if file.is_file():
            try:
                return _declared(file.read_bytes())
            except ValueError as error:
                raise ValueError(f"{file}: {error}") from None
    return {}


@lru_cache(maxsize=64)
def _declared(manifest: bytes) -> Mapping[str, Param]:
    import yaml  # which no bot in a match needs

    try:
        with_plain_spaces = manifest.replace("\xa0".encode(), b" ")
        section = _lowered(yaml.load(with_plain_spaces, yaml.BaseLoader)).get("params")
    except yaml.YAMLError as error:
        raise ValueError(f"it must be YAML, saved as UTF-8 ({error})") from None
    return {
        name: declare(name, {"value": fields} if isinstance(fields, str) else _texts(fields))
        for name, fields in (section.items() if isinstance(section, dict) else ())
    }


def _lowered(mapping: object) -> dict[str, object]:
    pairs = mapping.items() if isinstance(mapping, dict) else ()
    return {key.lower(): value for key, value in pairs if value != ""}


def _texts(fields: object) -> dict[str, str]:
    return {key: str(value) for key, value in _lowered(fields).items()}
