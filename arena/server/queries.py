"""A query's parameters. Each is declared once, for the reading and for the API's document."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from arena.errors import Invalid
from arena.store.ladder import Only

Query = TypeVar("Query", bound=Struct)
_LARGEST = 10**15
Number = Annotated[int, Meta(ge=1, le=_LARGEST)]
Count = Annotated[int, Meta(ge=0, le=_LARGEST)]
Limit = Annotated[int, Meta(ge=1, le=1000)]  # of the rows on a page


class MatchQuery(Struct):
    bot: str = ""
    version: Number | UnsetType = UNSET
    opponent: str = ""
    lost: bool = False
    before: Number = _LARGEST

    def only(self, faults: bool = False) -> Only:
        return Only(faults, self.version or None, self.opponent or None, self.lost)


def read_query(kind: type[Query], sent: Mapping[str, str]) -> Query:
    given = {
        field.name: read_value(field.name, sent[field.name], field.type)
        for field in msgspec.structs.fields(kind)
        if field.name in sent
        and (field.name, sent[field.name]) != ("version", "any")  # as the page's form has it
    }
    return kind(**given)


def read_value(name: str, text: str, kind: object) -> Any:
    """Text is taken as it is. A number, true and false are written as in JSON."""
    if kind is str:
        return text
    try:
        return msgspec.json.decode(text.encode(errors="replace"), type=kind)
    except msgspec.DecodeError:
        raise Invalid(f"{name} must be {_in_words(msgspec.json.schema(kind))}.") from None


def _in_words(schema: Mapping[str, object]) -> str:
    if schema["type"] == "boolean":
        return "true or false"
    return f"a whole number from {schema['minimum']} to {schema['maximum']}"
