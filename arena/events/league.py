"""An author's league: keep a bot's versions, and play most where the ratings are least known."""

import secrets
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from itertools import islice

from arena.bots.resolve import ResolvedBot, Resolver
from arena.bots.samples import SAMPLE, filler_names
from arena.errors import Invalid, printable
from arena.events.plans import matches_up_to, plans_for
from arena.parsing.names import MAX_NAME, name_key, split_version
from arena.pools.runner import Runner
from arena.records import Conditions, Drawn, Entrant, Notice, Plan, Settings, Stage, Summary, Table
from arena.results.standings.of_league import league_standings, league_tally
from arena.scheduling.matchmaking import Matchmaker
from arena.store.database import Database
from arena.store.events import LEAGUE, add_event, find_league, list_events
from arena.store.league import League
from swoop.params import write_values

MOST_NOTE = 200  # characters
_FIT_EVERY = 25  # tables


def league_conditions(database: Database, asked: Conditions | None) -> Conditions:
    """Its rules never change. Its limits, packages and tables are as they were last asked for."""
    for league in list_events(database, League):
        settings = league.settings
        if asked and asked.rules != settings.rules:
            raise Invalid(
                f"{league.name} was begun under other rules, and its ratings hold only for those. "
                f"For a new league, use another home, or first run `arena delete {league.name}`."
            )
        return asked or Conditions(
            settings.rules, settings.limits, settings.table_size, environment=settings.environment
        )
    return asked or Conditions()


def open_league(database: Database, settings: Settings) -> League:
    settings = settings.in_stage(Stage(format=LEAGUE, table_size=settings.table_size))
    with database.transaction():
        if not list_events(database, League):
            add_event(database, LEAGUE, LEAGUE, secrets.token_hex(16), settings, {})
        league = find_league(database)
        league.set_settings(settings)
    return league


def checked_note(note: str | None) -> str | None:
    if note and len(note) > MOST_NOTE:
        raise Invalid(f"A note may have {MOST_NOTE} characters. Shorten it.")
    return note and printable(" ".join(note.split()))


def keep_version(league: League, bot: ResolvedBot, note: str | None, notice: Notice) -> None:
    """Code that the league has already is no new version, but it takes a new note."""
    entrant = bot.entrant
    given = entrant.program.given
    plain = entrant.name.partition(",")[0] if given else entrant.name
    name = name_key(split_version(plain)[0])[: MAX_NAME - 6]
    for version in league.versions_of(name):
        if version.entrant.program.identity == entrant.program.identity:
            notice(f"{name} is the same as {version.entrant.name}, which is kept already.")
            if note is not None:
                league.set_note(version.entrant.name, note or None)
            return
    note = note or write_values(given).removeprefix(",")[:MOST_NOTE] or None
    notice(f"Kept {league.add_version(name, entrant, note, bot.is_own)}.")


def players_of(league: League, resolver: Resolver) -> list[Entrant]:
    """Its versions; and samples, for as long as those are too few for a table."""
    left_out = league.disqualified()
    kept = [version.entrant for version in league.versions()]
    players = [one for one in kept if not (one.name in left_out or one.program.is_erased)]
    if not players:
        raise Invalid(f"No version in {league.name} may play. Name a bot to keep.")
    fillers = (filler for filler in filler_names() if filler[1] not in left_out)
    for sample, name in islice(fillers, max(0, league.settings.table_size - len(players))):
        if name not in league.entrant_rows():
            league.add_entrant(
                resolver.resolve(SAMPLE + sample, name=name).entrant, is_ranked=False
            )
        players.append(next(one for one in league.entrants() if one.name == name))
    return players


def play_league(
    league: League, players: Sequence[Entrant], runner: Runner, matches: int
) -> Generator[Summary, None, None]:
    """Whole tables, of at least so many matches. Each is yielded once it is stored."""
    settings = league.settings
    size = settings.table_size
    entrants = {player.name: player for player in players}
    names = list(entrants)
    tally = league_tally(league)
    matchmaker = Matchmaker()
    for table in league.tables():
        matchmaker.add(table.seating)
    in_play = deque[Table]()

    def plans() -> Iterator[Plan]:
        last = league.last_table()
        for count in range(-(-matches // size)):
            if count % _FIT_EVERY == 0:
                ratings = {row.bot: row.elo for row in league_standings(league, tally).rows}
            seating = matchmaker.table_around(matchmaker.next_up(names), names, ratings, size)
            matchmaker.add(seating)
            last = Table(
                number=last.number + 1 if last else 1,
                round=1,
                first_match=matches_up_to(last, settings) + 1,
                seating=tuple(seating),
                drawn=Drawn(secrets.token_hex(8), (0,) * size, settings.limits),
            )
            in_play.append(last)
            yield from plans_for(last, league.seed, settings, entrants)

    with closing(runner.play_in_order(plans())) as outcomes:
        while played := list(islice(outcomes, size)):
            league.add_played_table(in_play.popleft(), played)
            for summary in (outcome.record.summary() for outcome in played):
                tally.add_summary(summary)
                yield summary
