"""Commands for a bot's author."""

import click

from arena.cli.options import home, no_sandbox_option, notice, require_unix, use_sandbox


@click.command()
@click.argument("bots", metavar="BOT BOT BOT...", nargs=-1, required=True)
@click.option("--seed", help="Any text. The same seed gives the same deals.")
@click.option("--rules", "preset", type=click.Choice(["classic", "open"]), default="classic")
@no_sandbox_option
def match(bots: tuple[str, ...], seed: str | None, preset: str, no_sandbox: bool) -> None:
    """Play one match between 3 to 8 bots, and store nothing.

    \b
    Example:
      arena match ada.py sample:greedy sample:random --seed 7
    """
    import secrets
    import tempfile
    from contextlib import closing
    from pathlib import Path

    from arena.errors import BadInput
    from arena.records import Plan
    from arena.referee.pool import LocalReferees
    from arena.report.appeals import show_faults
    from arena.report.scoresheet import show_scoresheet
    from arena.report.terminal import console
    from arena.tournament.lobby import Lobby
    from swoop import Rules
    from swoop.dealer import table_secret
    from swoop.messages import Limits

    require_unix()
    if not 3 <= len(bots) <= 8:
        raise BadInput(f"A match needs 3 to 8 bots, not {len(bots)}. Try adding sample:greedy.")
    with tempfile.TemporaryDirectory(prefix="arena-") as shelf:
        lobby = Lobby(Path(shelf), [home()])
        arrivals = [lobby.enter(word, Path()) for word in bots]
        sandbox = use_sandbox(no_sandbox, all(arrival.origin != "zip" for arrival in arrivals))
        if seed is None:
            seed = secrets.token_hex(16)
            notice(f"To play these deals again, add --seed {seed}")
        plan = Plan(
            secret=table_secret(seed, 1),
            rules=Rules.preset(preset),
            limits=Limits(),
            seats=tuple(lobby.admit(arrivals, sandbox)),
            sandbox=sandbox,
        )
        with closing(LocalReferees(lobby.shelf, 1)) as referees:
            [outcome] = referees.play([plan])
    show_faults(console(), outcome.record, outcome.record.faults)
    show_scoresheet(console(), outcome.record)
