"""`arena submit`, `bots`, `withdraw` and `rename`: keep the registry of submitted bots."""

import os
from pathlib import Path

import click

from arena.bots.git_urls import without_secret
from arena.bots.intake import Receipt
from arena.bots.submit import HandedIn
from arena.cli.application import open_arena
from arena.cli.errors import explained
from arena.cli.options import (
    arena_words,
    as_word,
    command_line,
    condition_flags,
    event_file_option,
    format_option,
    jobs_option,
    no_sandbox_option,
    notice,
    why_option,
)
from arena.errors import ArenaError, CheckFailed, Invalid
from arena.events.event_file import read_conditions
from arena.parsing.moments import read_moment
from arena.terminal.bot_list import show_versions
from arena.terminal.console import console
from arena.terminal.output_formats import write_json
from arena.terminal.receipts import collect_receipts, print_receipts
from arena.wording import last_line, plural


@click.command()
@click.argument("paths", metavar="PATH|URL[#REF]...", nargs=-1, required=True)
@click.option("--name", help="For one bot.  [default: from its bot.yaml, its path or its URL]")
@click.option(
    "--for", "author", metavar="AUTHOR", help="Hand it in for this student, or their team."
)
@click.option("--milestone", metavar="NAME", help="What they handed it in for.")
@click.option(
    "--at",
    metavar="TIME",
    help='When they sent it, such as "2027-02-01 17:30 UTC".  [default: now]',
)
@event_file_option
@jobs_option
@no_sandbox_option
@format_option
@why_option
def submit(
    paths: tuple[str, ...],
    name: str | None,
    author: str | None,
    milestone: str | None,
    at: str | None,
    event_file: Path | None,
    jobs: int | None,
    no_sandbox: bool,
    form: str,
) -> None:
    """
    Each file, folder, archive or git repository plays a match in the sandbox. With no fault, it
    becomes the next version of its name. The exit status is 1 if any was refused.

    \b
    Example:
      arena submit inbox/*.zip
      arena submit https://example.org/owls/bot.git#final --name owls
      arena submit mailed.py --for 0075 --milestone m1
    """
    if name is not None and author is not None:
        raise Invalid("An author's bot has their name, so --for does not go with --name.")
    if (name, author) != (None, None) and len(paths) > 1:
        flag = "--name" if author is None else "--for"
        raise Invalid(f"{flag} is for one bot. Submit these one at a time, or leave it out.")
    said = HandedIn(name, author, milestone, None if at is None else read_moment(at, "--at"))
    conditions = read_conditions(None, event_file, notice) if event_file else None
    with open_arena(jobs, no_sandbox) as arena:
        submitted = arena.submit(paths, said, conditions)
        receipts = collect_receipts(
            console(stderr=True), submitted, list(map(without_secret, paths))
        )

    def check_command(receipt: Receipt) -> str:
        word = f"{receipt.source}#{receipt.commit}" if receipt.commit else receipt.word
        if ":" not in word and os.sep not in word:
            word = f"./{word}"  # or it would be taken for a submitted bot's name
        flags = condition_flags(None, event_file, no_sandbox)
        if conditions and conditions.table_size:
            flags = [*flags, "--matches", str(conditions.table_size)]  # one in each seat
        return command_line([*arena_words(), "check", as_word(word), *flags])

    print_receipts(receipts, form, why_refused, check_command)
    if refused := [receipt for receipt in receipts if not receipt.stored]:
        raise CheckFailed(f"{len(refused)} of {plural(len(receipts), 'bot')} refused.")


def why_refused(receipt: Receipt) -> str:
    problem = receipt.problem
    if problem is None:
        raise ValueError(f"{receipt.word} was not refused")
    if isinstance(problem, ArenaError):
        return explained(problem)
    reason = f"{problem.kind} fault: {last_line(problem.detail)}"
    hints = [line for line in problem.detail.splitlines() if line.startswith("Hint: ")]
    return f"{reason}\n{hints[-1]}" if hints else reason


@click.command()
@click.option("--withdrawn", is_flag=True, help="Include the withdrawn.")
@format_option
def bots(withdrawn: bool, form: str) -> None:
    """
    Each version's Elo is from the latest event that it played.

    \b
    Example:
      arena bots --format json
    """
    with open_arena() as arena:
        listed = [version for version in arena.versions() if withdrawn or not version.withdrawn]
    if form == "json":
        write_json({"bots": listed})
    elif listed:
        show_versions(console(), listed)
    else:
        notice(f"There are no bots in {arena.home}. Add some with `arena submit PATH...`.")


@click.command()
@click.argument("name", metavar="NAME[@VERSION]")
@click.option("--undo", is_flag=True, help="Put it back.")
@why_option
def withdraw(name: str, undo: bool) -> None:
    """
    Its code and its past results are kept. Without one version, the one before is the latest.

    \b
    Example:
      arena withdraw ada
      arena withdraw ada@2
    """
    with open_arena() as arena:
        target, latest = arena.withdraw(name, undo)
    said = f"{target} is back." if undo else f"{target} is withdrawn. Its past results are kept."
    if target.version and latest.withdrawn_alone:
        said += f" {target.bot} has no version left."
    elif target.version and latest.withdrawn:
        said += f" {target.bot} is withdrawn as a whole."
    elif target.version:
        said += f" The latest is {target.bot}@{latest.version}."
    click.echo(said)


@click.command()
@click.argument("old")
@click.argument("new")
@why_option
def rename(old: str, new: str) -> None:
    """
    Past standings show the new name, and the old one still finds it. The exports and digests of
    events that were played do not change.

    \b
    Example:
      arena rename entry-final "Night Owls"
    """
    with open_arena() as arena:
        old, new = arena.rename(old, new)
    click.echo(f"{old} is now {new}.")
