"""How any part of the referee says that a bot is at fault."""

from arena.records import FaultKind


class Foul(Exception):
    def __init__(self, kind: FaultKind, detail: str) -> None:
        super().__init__(detail)
        self.kind = kind
        self.detail = detail
