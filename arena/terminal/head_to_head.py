"""One bot in detail, and every bot against every other, in each format."""

from collections.abc import Mapping, Sequence

from msgspec.structs import asdict
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from arena.results.csv_output import CsvTable
from arena.results.profiles import Profile, Profiles, Versus
from arena.results.standings.rows import Row, Standings
from arena.terminal.console import console, grid, wrapped
from arena.terminal.output_formats import print_csv, typeset, write_json
from arena.wording import ordinal, plural

_PAIR_COLUMNS = ("bot", "opponent", "ahead", "level", "behind")
_KEY = "The per cent of shared matches in which the row finished ahead of the column."


def print_profile(standings: Standings, profile: Profile, form: str) -> None:
    standing = next(row for row in standings.rows if row.bot == profile.bot)
    rating = {
        "rank": standing.rank,
        "elo": standing.elo,
        "elo_low": standing.elo_low,
        "elo_high": standing.elo_high,
    }
    ranked = [row.bot for row in standings.rows]
    opponents = {name: profile.opponents[name] for name in ranked if name in profile.opponents}
    headings = ("<Opponent", "Ahead", "Level", "Behind", "Score")
    rows = [
        (name, str(versus.ahead), str(versus.level), str(versus.behind), f"{versus.share:.0%}")
        for name, versus in opponents.items()
    ]
    if form == "json":
        write_json(asdict(profile) | rating | {"notes": standings.notes})
    elif form == "csv":
        cells = [(*pair, *rating.values()) for pair in _pairs(profile.bot, opponents)]
        table = CsvTable((*_PAIR_COLUMNS, *rating), cells, [profile.bot, *opponents])
        print_csv(table, standings.qualifications())
    elif form == "table":
        out = console()
        _show_facts(out, standing, standings.rows, profile)
        out.print(grid(headings, rows))
        _show_notes(out, standings.qualifications())
    else:
        place = ordinal(standing.rank) if standing.rank else "not ranked"
        elo = f"{standing.bot}: {place}, Elo {standing.elo:.0f} (95%: {standing.interval()})."
        print(typeset(form, headings, rows, [elo, *standings.qualifications()]))


def print_head_to_head(standings: Standings, profiles: Profiles, form: str) -> None:
    names = [row.bot for row in standings.rows]
    if form == "json":
        pairs = {name: profiles.opponents(name) for name in names}
        write_json({"head_to_head": pairs, "notes": standings.notes})
    elif form == "csv":
        cells = (pair for name in names for pair in _pairs(name, profiles.opponents(name)))
        print_csv(CsvTable(_PAIR_COLUMNS, cells, names), standings.qualifications())
    elif form == "table" or not names:
        _show_matrix(console(), standings, profiles)
    else:
        numbers = [str(number) for number in range(1, len(names) + 1)]
        rows = [
            [number, name, *(_cell(profiles.versus(name, other)).plain for other in names)]
            for number, name in zip(numbers, names, strict=True)
        ]
        print(typeset(form, ["#", "<Bot", *numbers], rows, [_KEY, *standings.qualifications()]))


def _show_facts(out: Console, row: Row, rows: Sequence[Row], profile: Profile) -> None:
    places = [f"{ordinal(place)} {times:,}×" for place, times in profile.places.items()]
    facts = {
        "Elo": f"{row.elo:.0f} (95%: {row.interval()})",
        "Places": ", ".join(places),
        "A deal": f"{profile.swoops_per_deal:.2f} swoops, {profile.pickups_per_deal:.2f} pickups, "
        f"{row.per_deal()} points",
        "Stalled": f"{profile.stalled:,} of {plural(profile.deals, 'deal')}",
        "Thinking": f"{profile.mean_ms:.2f} ms a turn, {profile.worst_ms:.1f} ms at worst",
        "Faults": f"{profile.faults:,}, with {plural(profile.forfeits, 'forfeit')}",
        "Best": f"matches {', '.join(map(str, profile.best))}",
        "Worst": f"matches {', '.join(map(str, profile.worst))}",
    }
    standing = f"{row.placed_among(rows)}, after {plural(profile.matches, 'match')}"
    out.print(f"{profile.bot}: {standing}\n", style="bold")
    for heading, fact in facts.items():
        out.print(f"{heading:9} {fact}")
    out.print()


def _show_matrix(out: Console, standings: Standings, profiles: Profiles) -> None:
    """As many of the best bots as the window has columns for."""
    names = [row.bot for row in standings.rows]
    out.print(standings.title, style="bold")
    out.print(_KEY if names else "There are no results yet.", style="dim")
    label = min(out.width * 3 // 8, max(map(cell_len, names), default=0)) + 4
    if top := names[: max(2, (out.width - label) // 4)]:
        rows: list[list[str | Text]] = [
            [str(number), name, *(_cell(profiles.versus(name, other)) for other in top)]
            for number, name in enumerate(top, 1)
        ]
        out.print()
        out.print(grid(["#", "<Bot", *(f"{number:3}" for number in range(1, len(top) + 1))], rows))
    notes = list(standings.notes)
    if len(top) < len(names):
        notes.append(
            f"These are the top {len(top)} of {len(names)}. The CSV and the JSON have every pair."
        )
    _show_notes(out, notes)


def _show_notes(out: Console, notes: Sequence[str]) -> None:
    out.print()
    for note in notes:
        wrapped(out, note, style="dim")


def _cell(versus: Versus | None) -> Text:
    if versus is None:
        return Text("-", "dim")
    percent = f"{100 * versus.share:.0f}"
    if versus.share >= 0.6:
        return Text(percent, "cyan")
    if versus.share <= 0.4:
        return Text(percent, "yellow")
    return Text(percent)


def _pairs(bot: str, opponents: Mapping[str, Versus]) -> list[tuple[object, ...]]:
    return [(bot, other, met.ahead, met.level, met.behind) for other, met in opponents.items()]
