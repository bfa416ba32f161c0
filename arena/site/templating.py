"""The templates, in which all text is escaped."""

from pathlib import Path

import jinja2

from arena.wording import ordinal, plural
from swoop.cards import Rank, spoken

STATIC = Path(__file__).with_name("static")


def environment(*more: jinja2.BaseLoader) -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.ChoiceLoader(
            [*more, jinja2.FileSystemLoader(Path(__file__).with_name("templates"))]
        ),
        auto_reload=False,
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(plural=plural, ordinal=ordinal, spoken=spoken, percent="{:.1%}".format)
    templates.globals.update(ranks=list(Rank), frame=None)
    templates.tests.update(ranged=lambda rows: any(row.interval() != "-" for row in rows))
    return templates
