"""Every file of the site. A bot's name is only ever text: its page is named by a number."""

from bisect import bisect
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import groupby
from pathlib import Path

import jinja2
from msgspec.structs import asdict

from arena import __version__
from arena.records import Summary
from arena.report import leaderboard
from arena.report.profiles import profiles
from arena.report.scale import Scale
from arena.report.site import replays
from arena.report.standings import event_standings
from arena.report.terminal import counted, ordinal
from arena.scheduling.points import Scoreboard
from arena.store.events import Event
from swoop.cards import spoken

_HERE = Path(__file__).parent
_MOST_IN_MAP = 100  # bots; the heat map grows with the square of this


def site_files(
    event: Event, aliases: Mapping[str, str], chosen: Sequence[int] | None
) -> Iterator[tuple[str, bytes]]:
    """Each path with its content. `chosen` numbers the replays; None makes a selection."""
    with event.database.snapshot():  # the event may still be playing
        summaries = [summary.renamed(aliases) for summary in event.counted()]
        standings, played = event_standings(event, aliases=aliases), event.played()
    rows, stories = standings.rows, profiles(summaries)
    ranked = [row.bot for row in rows]

    shown, size = dict[int, Summary](), 0
    for number in replays.selection(ranked, stories, summaries) if chosen is None else chosen:
        record = event.record(number)
        summary = record.summary().renamed(aliases)
        script = replays.replay_script(record, [seat.name for seat in summary.seats])
        size += len(script)
        if chosen is None and size > replays.MOST_BYTES:
            break
        shown[number] = summary
        yield f"replays/{number}.js", script

    entrants = {aliases.get(one.name, one.name): one for one in event.entrants()}
    page_of = {bot: f"bot-{n}.html" for n, bot in enumerate(sorted(entrants), 1) if bot in stories}
    settings, is_swiss = asdict(event.settings), event.settings.format == "swiss"
    settings["challenger"] = aliases.get(settings["challenger"], settings["challenger"])
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(counted=counted, ordinal=ordinal, spoken=spoken)
    # The templates are given plain facts, and not the event, which knows its secret.
    templates.globals.update(
        title=event.name,
        subtitle=standings.title.removeprefix(f"{event.name}: "),
        version=__version__,
        started=event.created[:10],
        is_swiss=is_swiss,
        rows=rows,
        stories=stories,
        shown=dict(sorted(shown.items())),
        page_of=page_of,
        hashes={} if aliases else {name: one.program.hash for name, one in entrants.items()},
        interval=leaderboard.interval,
    )

    def page(template: str, **facts: object) -> bytes:
        return templates.get_template(template).render(page=template, **facts).encode()

    close, notes = leaderboard.too_close(standings), leaderboard.notes(standings)
    yield "index.html", page("index.html", scale=Scale.of(rows), close=close, notes=notes)
    yield "head-to-head.html", page("head-to-head.html", bots=ranked[:_MOST_IN_MAP])
    why = replays.SELECTION if chosen is None else "those that the organiser chose"
    yield "matches.html", page("matches.html", played=played, why=why)
    yield "replay.html", page("replay.html")
    about = {"settings": settings, "protections": event.protections(), "entrants": sorted(entrants)}
    yield "about.html", page("about.html", **about)
    if is_swiss:
        order = [
            row.bot for row in sorted(rows, key=lambda r: (r.points, r.opposition), reverse=True)
        ]
        yield "rounds.html", page("rounds.html", order=order, rounds=_rounds(summaries, order))
    for row in rows:
        yield page_of[row.bot], page("bot.html", row=row)
    for path in sorted((_HERE / "static").iterdir()):
        yield path.name, path.read_bytes()


def _rounds(
    summaries: Sequence[Summary], bots: Sequence[str]
) -> list[dict[str, tuple[int, float]]]:
    """After each round, every bot's rank and points. Equal points share a rank."""
    points, rounds = dict.fromkeys(bots, Fraction()), []
    for _, matches in groupby(summaries, key=lambda summary: summary.round):
        for bot, score in Scoreboard(match.finish() for match in matches).scores().items():
            points[bot] += score.points
        rising = sorted(points.values())
        rounds.append({b: (1 + len(bots) - bisect(rising, p), float(p)) for b, p in points.items()})
    return rounds
