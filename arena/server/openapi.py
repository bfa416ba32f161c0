"""The API's OpenAPI document."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, get_type_hints

import msgspec

from arena import __version__
from arena.server.queries import Number
from arena.server.routes import API, Route

_TOKEN: list[dict[str, list[str]]] = [{"token": []}]
_TOKEN_OR_NONE = [*_TOKEN, {}]
_FILE = {
    "type": "object",
    "properties": {"file": {"type": "string", "format": "binary"}},
    "required": ["file"],
}


class Error(msgspec.Struct):
    """The cause, and the way out."""

    error: str


def document(routes: Sequence[Route]) -> dict[str, Any]:
    types = [get_type_hints(route.handler)["return"] for route in routes]
    (error, *answers), schemas = msgspec.json.schema_components(
        [Error, *types], ref_template="#/components/schemas/{name}"
    )
    paths = dict[str, Any]()
    for route, answer in zip(routes, answers, strict=True):
        operation: dict[str, object] = {
            "operationId": route.handler.__name__,
            "summary": route.handler.__doc__,
            "security": _TOKEN_OR_NONE if route.role == "anyone" else _TOKEN,
            "parameters": list(_parameters(route)),
            "responses": {
                str(route.status): _json("Done.", answer),
                "4XX": _json("Refused.", error),
                "5XX": _json("The server's own trouble.", error),
            },
        }
        if route.body != "fields":
            content = {"multipart/form-data": {"schema": _FILE}}
            operation["requestBody"] = {"required": True, "content": content}
        paths.setdefault(route.path.removeprefix(API), {})[route.method.lower()] = operation
    return {
        "openapi": "3.1.0",
        "info": {"title": "Swoop Arena", "version": __version__},
        "servers": [{"url": API}],
        "paths": paths,
        "components": {
            "schemas": schemas,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _parameters(route: Route) -> Iterator[dict[str, object]]:
    for name in re.findall(r"\{(\w+)\}", route.path):
        yield {"name": name, "in": "path", "required": True, "schema": msgspec.json.schema(Number)}
    if route.query:
        [query] = msgspec.json.schema(route.query)["$defs"].values()
        for name, schema in query["properties"].items():
            yield {"name": name, "in": "query", "schema": schema}


def _json(description: str, schema: object) -> dict[str, object]:
    return {"description": description, "content": {"application/json": {"schema": schema}}}
