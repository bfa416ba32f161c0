"""One bot in detail, and every bot against every other, in each format."""

from collections.abc import Mapping, Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from arena.results.csv_output import CsvTable
from arena.results.profiles import Profile, Profiles, Versus
from arena.results.standings import Standings
from arena.terminal.console import console, grid
from arena.terminal.formats import print_csv, typeset, write_json
from arena.wording import ordinal, plural

_KEY = "The per cent of shared matches in which the row finished ahead of the column."


def print_profile(standings: Standings, profile: Profile, form: str) -> None:
    met = {row.bot: v for row in standings.rows if (v := profile.opponents.get(row.bot))}
    headings = ("<Opponent", "Ahead", "Level", "Behind", "Score")
    rows = [
        (n, str(v.ahead), str(v.level), str(v.behind), f"{v.share:.0%}") for n, v in met.items()
    ]
    if form == "json":
        write_json(profile)
    elif form == "csv":
        _write_pairs({profile.bot: met})
    elif form == "table":
        out = console()
        _show_facts(out, standings, profile)
        out.print(grid(headings, rows))
    else:
        print(typeset(form, headings, rows))


def print_head_to_head(standings: Standings, profiles: Profiles, form: str) -> None:
    names = [row.bot for row in standings.rows]
    pairs = {name: profiles.opponents(name) for name in names}
    if form == "json":
        write_json({"head_to_head": pairs})
    elif form == "csv":
        _write_pairs(pairs)
    elif form == "table" or not names:
        _show_matrix(console(), standings.title, pairs)
    else:
        numbers = [str(number) for number in range(1, len(names) + 1)]
        rows = [
            [number, name, *(_cell(pairs[name].get(other)).plain for other in names)]
            for number, name in zip(numbers, names, strict=True)
        ]
        print(typeset(form, ["#", "<Bot", *numbers], rows, [_KEY]))


def _show_facts(out: Console, standings: Standings, one: Profile) -> None:
    row = next(row for row in standings.rows if row.bot == one.bot)
    facts = {
        "Elo": f"{row.elo:.0f} (95%: {row.interval()})",
        "Places": ", ".join(f"{ordinal(place)} {times:,}×" for place, times in one.places.items()),
        "A deal": f"{one.swoops_per_deal:.2f} swoops, {one.pickups_per_deal:.2f} pickups, "
        f"{row.points_per_deal:.1f} points",
        "Stalled": f"{one.stalled:,} of {plural(one.deals, 'deal')}",
        "Thinking": f"{one.mean_ms:.2f} ms a turn, {one.worst_ms:.1f} ms at worst",
        "Faults": f"{one.faults:,}, with {plural(one.forfeits, 'forfeit')}",
        "Best": f"matches {', '.join(map(str, one.best))}",
        "Worst": f"matches {', '.join(map(str, one.worst))}",
    }
    standing = f"{ordinal(row.rank)} of {len(standings.rows)}, after {plural(one.matches, 'match')}"
    out.print(f"{one.bot}: {standing}\n", style="bold")
    for heading, fact in facts.items():
        out.print(f"{heading:9} {fact}")
    out.print()


def _show_matrix(out: Console, title: str, pairs: Mapping[str, Mapping[str, Versus]]) -> None:
    """In blocks of as many columns as the window holds."""
    out.print(title, style="bold")
    out.print(_KEY if pairs else "There are no results yet.", style="dim")
    numbered: Sequence[tuple[int, str]] = list(enumerate(pairs, 1))
    label = min(out.width // 2, max(map(cell_len, pairs), default=0)) + 5
    fit = max(1, (out.width - label) // (5 if len(pairs) > 999 else 4))
    for start in range(0, len(pairs), fit):
        block = numbered[start : start + fit]
        rows: list[list[str | Text]] = [
            [str(number), name, *(_cell(pairs[name].get(other)) for _, other in block)]
            for number, name in numbered
        ]
        out.print()
        out.print(grid(["#", "<Bot", *(f"{number:3}" for number, _ in block)], rows))


def _cell(versus: Versus | None) -> Text:
    if versus is None:
        return Text("-", "dim")
    style = "cyan" if versus.share >= 0.6 else "yellow" if versus.share <= 0.4 else ""
    return Text(f"{100 * versus.share:.0f}", style)


def _write_pairs(pairs: Mapping[str, Mapping[str, Versus]]) -> None:
    rows = [
        (bot, other, versus.ahead, versus.level, versus.behind)
        for bot, opponents in pairs.items()
        for other, versus in opponents.items()
    ]
    names = [name for row in rows for name in row[:2]]
    print_csv(CsvTable(("bot", "opponent", "ahead", "level", "behind"), rows, names))
