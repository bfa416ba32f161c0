"""Every file of the site. A bot's name is only ever text: its page is named by a number."""

from collections.abc import Iterator
from functools import cache, partial
from urllib.parse import quote

from arena import __version__
from arena.records import Summary
from arena.results.name_parts import name_parts
from arena.results.publication import SELECTION, Publication
from arena.results.standings.rows import above_cut
from arena.results.standings.scale import Scale
from arena.site.replays import replay_script
from arena.site.show import SCENES, show_page, show_script
from arena.site.templating import STATIC, environment

_MOST_IN_MAP = 100  # bots; the heat map grows with the square of this
_MOST_REPLAY_BYTES = 30_000_000  # unless the organiser chose them


def site_files(
    event: Publication, in_term: bool = False, frame: str | None = None
) -> Iterator[tuple[str, bytes]]:
    """Each path, with its content. `frame` names the server that shows the site, if one does."""
    shown: dict[int, Summary] = {}  # the matches that have a replay
    size = 0
    for record in event.replays:
        script = replay_script(record, event.disqualified, event.costly(record.match))
        size += len(script)
        if size > _MOST_REPLAY_BYTES and not event.replays_chosen:
            break
        shown[record.match] = record.summary()
        yield f"replays/{record.match}.js", script
    yield from _pages(event, shown, in_term, frame)
    if event.download and event.download.data:
        yield event.download.name, event.download.data
    if event.story:
        yield "show.html", show_page(event.name, back="index.html")
        yield SCENES, show_script(event.story)
    for path in sorted(STATIC.iterdir()):
        yield path.name, path.read_bytes()


def _navigation(event: Publication, in_term: bool) -> list[tuple[str, str]]:
    """Each link's address and label."""
    links = [("index.html", "Leaderboard"), ("head-to-head.html", "Head to head")]
    if event.rounds is not None:
        links.append(("rounds.html", "Rounds"))
    if _has_stages_page(event):
        links.append(("stages.html", "Stages" if event.settings.is_staged else "Bracket"))
    if event.story:
        links.append(("show.html", "The show"))
    links += [("matches.html", "Replays"), ("about.html", "Rules")]
    if in_term:
        links.append(("../index.html", "All events"))
    return links


def _has_stages_page(event: Publication) -> bool:
    return event.settings.is_staged or event.settings.stages[0].by_tables


def _pages(
    event: Publication, shown: dict[int, Summary], in_term: bool, frame: str | None
) -> Iterator[tuple[str, bytes]]:
    standings = event.standings
    rows = standings.rows
    entrants = sorted(event.hashes)
    ranked = {row.bot for row in rows}
    page_of = {bot: f"bot-{n}.html" for n, bot in enumerate(entrants, 1) if bot in ranked}
    templates = environment()

    def match_url(number: int, bot: str | None = None) -> str | None:
        seat = f"&bot={quote(bot)}" if bot else ""
        return f"replay.html#match={number}{seat}" if number in shown else None

    templates.globals.update(
        static="",
        home="index.html",
        frame=frame,
        nav=_navigation(event, in_term),
        bot_url=page_of.get,
        parts=cache(partial(name_parts, others=entrants)),
        out=event.disqualified,
        match_url=match_url,
        title=event.name,
        subtitle=standings.title.removeprefix(f"{event.name}: "),
        version=__version__,
        started=event.started,
        stages=event.settings.stages,
        rows=rows,
        profiles=event.profiles,
        shown=dict(sorted(shown.items())),
        hashes={} if event.aliases else event.hashes,
    )

    def render(template: str, **facts: object) -> bytes:
        text = templates.get_template(template).render(page=template, here=template, **facts)
        return text.encode()

    def page(name: str, **facts: object) -> tuple[str, bytes]:
        return name, render(name, **facts)

    yield page(
        "index.html",
        scale=Scale.of(rows),
        close=standings.too_close(),
        notes=standings.all_notes(),
        verdict=standings.verdict(),
        is_checkable=event.download is not None,
        awards=standings.awards(),
    )
    yield page("head-to-head.html", top=rows[:_MOST_IN_MAP])
    why = "those that the organiser chose" if event.replays_chosen else SELECTION
    yield page("matches.html", played=event.played, why=why)
    yield page("replay.html")
    yield page(
        "about.html",
        outline=event.stages[0].outline if event.stages else None,
        settings=event.settings,
        protections=event.protections,
        entrants=entrants,
        download=event.download,
    )
    if _has_stages_page(event):
        yield page("stages.html", reports=event.stages, scale_of=Scale.of, above_cut=above_cut)
    if event.rounds is not None:
        yield page("rounds.html", rounds=event.rounds)
        for number, played in event.rounds.items():
            yield f"round-{number}.html", render("round.html", number=number, tables=played.tables)
    for row in rows:
        yield page_of[row.bot], render("bot.html", row=row, faulty=event.faulty.get(row.bot, []))
