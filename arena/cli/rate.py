"""`arena rate`: ratings from a file of results, with no home."""

from pathlib import Path

import click

from arena.cli.errors import explained
from arena.cli.options import FILE, anchor_option, encoding_option, standings_format_option
from arena.parsing.results_csv import read_results
from arena.results.standings.of_file import file_standings
from arena.terminal.standings import print_standings


@click.command()
@click.argument("file", metavar="FILE", type=FILE)
@anchor_option
@click.option("--no-prior", is_flag=True, help="Plain maximum likelihood, as in textbooks.")
@click.option(
    "--high-wins/--low-wins", default=None, help="For a file of scores: which end is the better."
)
@encoding_option
@standings_format_option
def rate(
    file: Path,
    anchor: str | None,
    no_prior: bool,
    high_wins: bool | None,
    encoding: str | None,
    form: str,
) -> None:
    """
    A CSV's columns may be match, bot and place (or score); player1, score1 and so on; 1st, 2nd and
    so on; white, black and result; or winner and loser. It also reads an export, and psyleague's
    games.

    \b
    Example:
      arena rate league.csv --anchor greedy
    """
    finishes, remarks = read_results(file, encoding, high_wins)
    notes = [explained(remark) for remark in remarks]
    standings = file_standings("Ratings", finishes, notes, anchor, prior=not no_prior)
    print_standings(standings, form)
