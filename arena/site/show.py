"""The show's page, and the script that holds its scenes. A scene is all that is on the screen."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from arena.results.name_parts import name_parts
from arena.results.show.plan import ROWS, deal_beats, screenfuls
from arena.results.show.story import RunLap, Runner, Story
from arena.results.show.turns import Turn
from arena.results.standings.rows import Row, Standings
from arena.site.replays import deal_data
from arena.site.templating import environment
from arena.wording import ordinal, plural

SCENES = "show-scenes.js"
_NARROWEST_ELO = 150  # that the bars span, so that a close race looks close

Words = list[str | int]  # a number is a bot, by its place in the story's list


class Line(Struct, omit_defaults=True):
    """Of the standings."""

    bot: int
    place: int  # on the screen, from 0
    rank: int | None
    score: str
    bar: float = 0  # from 0 to 1
    climbed: int = 0
    note: str = ""


class Scene(Struct, omit_defaults=True):
    kind: Literal["opening", "meet", "race", "frozen", "deal", "podium"]
    beats: list[float]  # in seconds; only a deal has several
    headline: Words
    played: int = 0
    board: list[Line] = []
    is_frozen: bool = False
    bots: list[int] = []  # those that it presents
    deal: dict[str, Any] | None = None
    outcome: Words = []  # of a deal, for its last beat
    note: str = ""


def show_page(name: str, script: str = SCENES, static: str = "", back: str | None = None) -> bytes:
    template = environment().get_template("show.html")
    return template.render(title=name, script=script, static=static, back=back).encode()


def show_script(story: Story) -> bytes:
    show = {
        "event": story.event,
        "stage": story.stage,
        "measure": "Rivals beaten" if story.by_tables else "Rating",
        "names": story.bots,
        "parts": [name_parts(bot, story.bots) for bot in story.bots],
        "authors": [story.authors.get(bot) for bot in story.bots],
        "prizes": story.standings.prizes if story.standings else 0,
        "rows": min(ROWS, len(story.bots)),
        "played": story.played,
        "matches": story.matches,
        "seconds": story.plan.seconds,
        "isWhole": story.standings is not None,
        "scenes": list(scenes(story)),
    }
    return b"Show.receive(" + msgspec.json.encode(show) + b");\n"


def scenes(story: Story) -> Iterator[Scene]:
    """While the stage is being played, those so far."""
    plan = story.plan
    if not (story.bots or story.standings):
        yield Scene("opening", [plan.opening], [], note="It has not begun.")
        return
    size = f"{plural(len(story.bots), 'bot')} · {plural(story.matches, 'match')}"
    yield Scene("opening", [plan.opening], [], note=size)
    for group in plan.groups:
        yield Scene("meet", [plan.group], ["Meet the bots"], bots=list(group))
    yield from _race(story)
    if story.standings:
        yield from _ending(story, story.standings)


def _race(story: Story) -> Iterator[Scene]:
    board: list[Line] = []
    before = RunLap(0, None, [])
    for lap in story.laps:
        is_frozen = lap.upto == story.matches
        if is_frozen:
            left = plural(lap.upto - before.upto, "match")
            headline: Words = [f"{left} to go, and the standings are frozen"]
            yield Scene("frozen", [story.plan.lap], headline, before.upto, board, is_frozen)
        if lap.turn:
            scene = _deal(story, lap.turn)
            yield replace(scene, played=before.upto, board=board, is_frozen=is_frozen)
        if not is_frozen:
            board = _board(story, lap.order, before.order)
            yield Scene("race", [story.plan.lap], _news(story, lap, before), lap.upto, board)
        before = lap


def _board(story: Story, order: Sequence[Runner], before: Sequence[Runner]) -> list[Line]:
    was_at = {one.bot: place for place, one in enumerate(before) if one.score is not None}
    scores = [runner.score for runner in order[:ROWS] if runner.score is not None]
    lines = []
    for place, (bot, score, is_out) in enumerate(order[:ROWS]):
        line = Line(story.bots.index(bot), place, None, "", note="out" if is_out else "")
        if score is not None:
            line.rank = place + 1
            line.score = _shown(story, score)
            line.bar = 0 if is_out else round(_bar(story, score, scores), 3)
            line.climbed = was_at.get(bot, place) - place
        lines.append(line)
    return lines


def _shown(story: Story, score: float) -> str:
    return f"{score:.0%}" if story.by_tables else f"{score:.0f}"


def _bar(story: Story, score: float, scores: Sequence[float]) -> float:
    if story.by_tables:
        return score
    span = max(_NARROWEST_ELO, max(scores) - min(scores))
    return 1 - 0.8 * (max(scores) - score) / span


def _news(story: Story, lap: RunLap, before: RunLap) -> Words:
    order = [runner for runner in lap.order if runner.score is not None]
    if len(order) < 2:
        return ["They are off"]
    first, second = (_shown(story, runner.score or 0) for runner in order[:2])
    if first == second:
        return ["Neck and neck at the top"]
    leader = story.bots.index(order[0].bot)
    if not before.order or before.order[0].bot != order[0].bot:
        return [leader, " takes the lead"]
    was_at = {one.bot: place for place, one in enumerate(before.order) if one.score is not None}
    climbs = [was_at.get(one.bot, place) - place for place, one in enumerate(order[:ROWS])]
    if max(climbs) > 0:
        place = climbs.index(max(climbs))
        return [story.bots.index(order[place].bot), f" climbs to {ordinal(place + 1)}"]
    return [leader, " leads" if story.by_tables else f" leads by {int(first) - int(second)}"]


def _deal(story: Story, turn: Turn) -> Scene:
    record = turn.record
    beats = deal_beats(story.plan.deal, len(list(record.deals[turn.deal].steps())))
    names = [seat.name for seat in record.seats]
    outcome: Words = ["Nobody wins this match alone"]
    if turn.winner is not None:
        name = names[turn.winner]
        outcome = [story.bots.index(name) if name in story.bots else name, _how_it_won(turn)]
    return Scene(
        "deal",
        [round(beat, 3) for beat in beats],
        [f"Match {record.match}, deal {turn.deal + 1}: the fewest points win"],
        deal=deal_data(record, turn.deal, len(beats) - 1, story.uncounted),
        outcome=outcome,
    )


def _how_it_won(turn: Turn) -> str:
    if not turn.behind:
        return " wins the match"
    is_last = turn.deal == len(turn.record.deals) - 1
    return f" {'wins' if is_last else 'goes on to win'} from {turn.behind} behind"


def _ending(story: Story, standings: Standings) -> Iterator[Scene]:
    steps = [*_going_through(story, standings), *_countdown(story, standings)]
    weights = sum(step.beats[0] for step in steps)
    for step in steps:
        seconds = story.plan.ending * step.beats[0] / weights
        yield replace(step, beats=[seconds], played=story.matches)


def _going_through(story: Story, standings: Standings) -> Iterator[Scene]:
    """Here and in the countdown, a beat is only a scene's weight in the ending."""
    names = {row.bot for row in standings.rows if row.through}
    through = [number for number, bot in enumerate(story.bots) if bot in names]
    for screen in screenfuls(len(through)):
        headline: Words = [f"Through to {standings.next_stage}"]
        yield Scene("meet", [3], headline, bots=through[screen.start : screen.stop])


def _countdown(story: Story, standings: Standings) -> Iterator[Scene]:
    """From the bottom up. The second place would tell the first, so those two come together."""
    rows = [row for row in standings.rows if row.rank is not None and row.bot in story.bots]
    if all(row.forfeits == row.matches for row in rows):
        yield Scene("opening", [1], [], note=standings.verdict() or "No bot was ranked.")
        return
    lines = [_final_line(story, row, place) for place, row in enumerate(rows[:ROWS])]

    def tie_breaks(places: slice) -> list[str]:
        return [standings.tie_breaks[row.bot] for row in rows[places] if row.decided_by]

    yield Scene("podium", [1], ["And so, from the bottom up"])
    for line in reversed(lines[2:]):
        headline: Words = [f"{ordinal(line.rank or 0)}: ", line.bot]
        note = " ".join(tie_breaks(slice(line.place, line.place + 1)))
        weight = 1.5 if line.place == 2 else 1
        yield Scene("podium", [weight], headline, board=lines[line.place :], note=note)
    if len(lines) > 1:
        two = sorted(line.bot for line in lines[:2])
        yield Scene("podium", [2], ["Two are left"], board=lines[2:], bots=two)

    notes = tie_breaks(slice(2))
    headline = [lines[0].bot, " comes first" if standings.next_stage else " wins"]
    if len(rows) > 1 and rows[0].rank == rows[1].rank:
        headline = ["Level at the top"]
    elif len(rows) > 1 and not notes and rows[0].bot in standings.too_close():
        notes.append("It was close: the ratings cannot tell it from the next.")
    yield Scene("podium", [2], headline, board=lines, note=" ".join(notes))


def _final_line(story: Story, row: Row, place: int) -> Line:
    """Its score is the race's, which is the one that decides."""
    score = {runner.bot: runner.score for runner in story.laps[-1].order}.get(row.bot)
    shown = "" if score is None else _shown(story, score)
    return Line(story.bots.index(row.bot), place, row.rank, shown)
