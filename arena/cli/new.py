"""`arena new`: a working bot to start from."""

from importlib.util import find_spec
from pathlib import Path

import click

from arena.bots.template import write_template
from arena.cli.options import FILE, as_word, command_line
from arena.errors import printable

_LANGUAGES = ("python", "javascript", "java", "cpp", "rust", "go")


@click.command()
@click.argument("folder", metavar="DIR", type=FILE)
@click.option(
    "--language",
    type=click.Choice(_LANGUAGES),
    default="python",
    help="The language of its source.  [default: python]",
)
def new(folder: Path, language: str) -> None:
    """
    \b
    Example:
      arena new ada
    """
    names = write_template(folder, language)
    word = command_line([as_word(str(folder))])
    steps = {}
    if language == "python":
        has_pytest = find_spec("pytest") is not None
        steps[f"python -m pytest {word}"] = "its tests" if has_pytest else "pip install pytest"
    steps |= {
        f"arena check {word}": "play it as an event would",
        f"arena compare {word} sample:greedy": "is it better?",
        f"arena play {word}": "sit down against it",
        f"arena pack {word}": "the zip to hand in",
    }
    width = max(map(len, steps))
    click.echo(printable(f"Wrote {', '.join(names)} in {folder}. Next:"))
    for step, why in steps.items():
        click.echo(printable(f"  {step:{width}}  # {why}"))
