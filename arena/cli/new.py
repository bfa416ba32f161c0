"""`arena new`: a working bot to start from."""

from importlib.util import find_spec
from pathlib import Path

import click

from arena.bots.template import LANGUAGES, write_template
from arena.cli.options import FILE, as_word, command_line
from arena.errors import printable


@click.command()
@click.argument("folder", metavar="DIR", type=FILE)
@click.option(
    "--language",
    type=click.Choice(LANGUAGES),
    default="python",
    help="The language of its source.  [default: python]",
)
@click.option("--search", is_flag=True, help="A bot that looks ahead: in python, cpp or rust.")
def new(folder: Path, language: str, search: bool) -> None:
    """
    \b
    Example:
      arena new ada
    """
    names = write_template(folder, language, search)
    word = command_line([as_word(str(folder))])
    steps = {}
    if language == "python":
        has_pytest = find_spec("pytest") is not None
        steps[f"python -m pytest {word}"] = "its tests" if has_pytest else "pip install pytest"
    steps |= {
        f"arena check {word}": "play it as an event would",
        f"arena compare {word} sample:greedy": "is it better?",
        f"arena tune {word} --write": "find better numbers for its bot.yaml",
        f"arena league {word}": "keep this version, and rate it",
        f"arena play {word}": "sit down against it",
        f"arena pack {word}": "the zip to hand in",
    }
    width = max(map(len, steps))
    click.echo(printable(f"Wrote {', '.join(names)} in {folder}. Next:"))
    for step, why in steps.items():
        click.echo(printable(f"  {step:{width}}  # {why}"))
