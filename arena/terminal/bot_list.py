"""The list of a home's submitted bots."""

from rich.console import Console

from arena.results.version_list import ListedVersion
from arena.terminal.console import grid


def show_versions(out: Console, versions: list[ListedVersion]) -> None:
    has_commits = any(version.commit for version in versions)
    rows = [
        (
            f"{version.name} (withdrawn)" if version.withdrawn else version.name,
            str(version.version),
            version.author,
            version.submitted[:10],
            version.hash[:12],
            *([(version.commit or "")[:7]] if has_commits else []),
            "" if version.elo is None else f"{version.elo:.0f}",
            version.event or "",
        )
        for version in versions
    ]
    code = ("Hash", "Commit") if has_commits else ("Hash",)
    out.print(grid(("<Bot", "Version", "<Author", "Submitted", *code, "Elo", "<Event"), rows))
