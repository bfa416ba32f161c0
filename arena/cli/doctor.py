"""`arena doctor`: examine this machine."""

import click

from arena.cli.options import format_option
from arena.doctor.machine import check_machine
from arena.terminal.console import console
from arena.terminal.doctor_report import show_guards, show_packages
from arena.terminal.output_formats import write_json


@click.command()
@click.option("--verbose", "-v", is_flag=True, help="List every attempt, and what stopped it.")
@format_option
def doctor(verbose: bool, form: str) -> None:
    """
    Small bots try to misuse files, sockets and a process that are made for the purpose:
    as a Python bot, as a `command` bot, as a build, and unconfined as a control. The exit
    status is 1 if there is no sandbox, or if a guard fails.

    \b
    Example:
      arena doctor --verbose
    """
    with console(stderr=True).status("Trying each guard"):
        machine = check_machine()
    if form == "json":
        attempts = [attempt._asdict() for attempt in machine.attempts]
        write_json(machine._asdict() | {"attempts": attempts})
        raise click.exceptions.Exit(0 if machine.is_sound else 1)
    out = console()
    out.print(f"Protection: {machine.protection}\n", style="bold")
    if machine.obstacle:
        out.print(
            f"No guard holds here: {machine.obstacle}. You can still try your own bots with demo, "
            "check, pack, match, compare, tune, league, review and play. Other commands refuse to "
            "run bots without --no-sandbox. For the sandbox, use a Linux machine, a VM or WSL2."
        )
    else:
        show_guards(out, machine.attempts, verbose)
    for shortfall in machine.shortfalls:
        out.print(f"\n{shortfall}")
    show_packages(out, machine)
    if not machine.is_sound:
        raise click.exceptions.Exit(1)
