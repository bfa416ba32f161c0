"""The list of a home's submitted bots."""

from rich.console import Console

from arena.api.data import ListedVersion
from arena.terminal.console import grid


def show_versions(out: Console, versions: list[ListedVersion]) -> None:
    rows = [
        (
            f"{version.name} (withdrawn)" if version.withdrawn else version.name,
            str(version.version),
            version.author,
            version.submitted[:10],
            version.hash[:12],
            "" if version.elo is None else f"{version.elo:.0f}",
            version.event or "",
        )
        for version in versions
    ]
    out.print(grid(("<Bot", "Version", "<Author", "Submitted", "Hash", "Elo", "<Event"), rows))
