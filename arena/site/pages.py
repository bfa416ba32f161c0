"""Every file of the site. A bot's name is only ever text: its page is named by a number."""

from collections.abc import Iterator
from functools import cache, partial
from urllib.parse import quote

from arena import __version__
from arena.records import Summary
from arena.results.name_parts import name_parts
from arena.results.publication import SELECTION, Publication
from arena.results.standings.scale import Scale
from arena.site.replays import replay_script
from arena.site.templating import STATIC, environment

_MOST_IN_MAP = 100  # bots; the heat map grows with the square of this
_MOST_REPLAY_BYTES = 30_000_000  # unless the organiser chose them


def site_files(event: Publication, in_term: bool = False) -> Iterator[tuple[str, bytes]]:
    """Each path, with its content."""
    shown, size = dict[int, Summary](), 0
    for record in event.replays:
        script = replay_script(record, event.disqualified)
        size += len(script)
        if size > _MOST_REPLAY_BYTES and not event.replays_chosen:
            break
        shown[record.match] = record.summary()
        yield f"replays/{record.match}.js", script

    standings, rows, entrants = event.standings, event.standings.rows, sorted(event.hashes)
    ranked = {row.bot for row in rows}
    page_of = {bot: f"bot-{n}.html" for n, bot in enumerate(entrants, 1) if bot in ranked}
    has_stages = event.settings.is_staged or event.settings.all_stages[0].by_tables
    templates = environment()
    pages = {
        ("index.html", "Leaderboard"): True,
        ("head-to-head.html", "Head to head"): True,
        ("rounds.html", "Rounds"): event.rounds is not None,
        ("stages.html", "Stages" if event.settings.is_staged else "Bracket"): has_stages,
        ("matches.html", "Replays"): True,
        ("about.html", "Rules"): True,
        ("../index.html", "All events"): in_term,
    }

    def match_url(number: int, bot: str | None = None) -> str | None:
        seat = f"&bot={quote(bot)}" if bot else ""
        return f"replay.html#match={number}{seat}" if number in shown else None

    templates.globals.update(
        static="",
        home="index.html",
        nav=[link for link, is_there in pages.items() if is_there],
        bot_url=page_of.get,
        parts=cache(partial(name_parts, others=entrants)),
        out=event.disqualified,
        match_url=match_url,
        title=event.name,
        subtitle=standings.title.removeprefix(f"{event.name}: "),
        version=__version__,
        started=event.started,
        stages=event.settings.all_stages,
        rows=rows,
        profiles=event.profiles,
        shown=dict(sorted(shown.items())),
        hashes={} if event.aliases else event.hashes,
    )

    def page(template: str, **facts: object) -> bytes:
        return (
            templates.get_template(template).render(page=template, here=template, **facts).encode()
        )

    close, notes = standings.too_close(), standings.all_notes()
    yield (
        "index.html",
        page(
            "index.html",
            scale=Scale.of(rows),
            close=close,
            notes=notes,
            verdict=standings.verdict(),
        ),
    )
    yield "head-to-head.html", page("head-to-head.html", top=rows[:_MOST_IN_MAP])
    why = "those that the organiser chose" if event.replays_chosen else SELECTION
    yield "matches.html", page("matches.html", played=event.played, why=why)
    yield "replay.html", page("replay.html")
    about = {"settings": event.settings, "protections": event.protections, "entrants": entrants}
    yield (
        "about.html",
        page("about.html", outline=event.stages[0].outline if event.stages else None, **about),
    )
    if has_stages:
        yield "stages.html", page("stages.html", reports=event.stages)
    if event.rounds is not None:
        yield "rounds.html", page("rounds.html", rounds=event.rounds)
        for number, one in event.rounds.items():
            yield f"round-{number}.html", page("round.html", number=number, tables=one.tables)
    for row in rows:
        yield page_of[row.bot], page("bot.html", row=row, faulty=event.faulty.get(row.bot, []))
    for path in sorted(STATIC.iterdir()):
        yield path.name, path.read_bytes()
