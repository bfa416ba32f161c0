"""The command that examines this machine."""

from typing import TYPE_CHECKING

import click

from arena.cli.options import require_unix

if TYPE_CHECKING:
    from rich.console import Console


@click.command()
@click.option("--verbose", "-v", is_flag=True, help="List every attempt, and what stopped it.")
def doctor(verbose: bool) -> None:
    """Show, by trying, what the sandbox enforces on this machine.

    Small bots attempt probes on files, sockets and a process that are made for the purpose:
    as a Python bot, as a `command` bot, and unconfined as a control. The exit status is 1 if
    there is no sandbox, or if a guard fails.

    \b
    Example:
      arena doctor --verbose
    """
    import platform
    from importlib.metadata import distributions

    from arena.report.terminal import console
    from arena.sandbox import paths, support

    require_unix()
    out, obstacle = console(), support.obstacle()
    out.print(f"Protection: {support.protection()}\n", style="bold")
    if obstacle:
        out.print(
            f"No guard holds here: {obstacle}. You can still try your own bots with demo, check, "
            "pack, match, compare and play. Other commands refuse to run bots without --no-sandbox."
        )
    sound = not obstacle and _try_guards(out, verbose)
    found = distributions(path=list(paths.package_folders()))
    packages = sorted({f"{one.name}=={one.version}" for one in found}, key=str.lower)
    out.print(f"\nBots may import, on Python {platform.python_version()}:", style="bold")
    out.print(", ".join(packages))
    if not sound:
        raise click.exceptions.Exit(1)


def _try_guards(out: "Console", verbose: bool) -> bool:
    from rich.text import Text

    from arena.doctor.sandbox_check import open_sandbox_check, probes
    from arena.report.terminal import console, grid, last_line
    from arena.sandbox.support import protection, unprotected

    findings: dict[str, list[tuple[str, bool]]] = {}
    with console(stderr=True).status("Trying each guard"), open_sandbox_check() as check:
        for probe in probes():
            tries = [check.attempt(probe.source, protection(), kind) for kind in (False, True)]
            held = not any(result.done for result in tries)
            words = probe.attempt
            if not check.attempt(probe.source, unprotected(), as_command=False).done:
                words += " (which this machine denies anyway)"
            if verbose and held:
                words += f": {last_line(tries[0].account)}"
            findings.setdefault(probe.guard, []).append((words, held))

    rows = []
    for guard, found in sorted(findings.items()):
        for held, verdict in ((True, Text("holds", "green")), (False, Text("FAILS", "bold red"))):
            if attempts := [words for words, result in found if result == held]:
                rows.append((guard, verdict, ("\n" if verbose else "; ").join(attempts)))
    out.print(grid(("<Guard", "<Result", "<A bot tried to"), rows))
    return all(held for found in findings.values() for _, held in found)
