"""Which of a home's teams a roster's are. A team is its people first, and its name second."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import NamedTuple

from arena.course.members import Members
from arena.parsing.names import name_words, person_key
from arena.store.authors import Author


class _Wanted(NamedTuple):
    spellings: Counter[str]
    people: frozenset[int]

    @property
    def name(self) -> str:
        return self.spellings.most_common(1)[0][0]


def update_teams(members: Members, names: Mapping[int, str], with_bots: Collection[str]) -> int:
    """`names` has the team of each person who is in one. Gives the number of teams."""
    wanted = _wanted(names)
    old = [team for team in members if team.is_team and team.listed]
    pairs = _pairs(wanted, old, with_bots)
    for team in old:
        if team.number not in pairs.values():
            members.change(team.number, members=())
            if person_key(team.name) in wanted:  # other people have its name now
                former = f"{team.name} (former)"
                members.change(team.number, id=former, name=former, senders=())
    for key, one in wanted.items():
        people = tuple(sorted(one.people))
        if key in pairs:
            team = members.by_number[pairs[key]]
            name = team.name if team.name in one.spellings else one.name
            members.change(team.number, id=name, name=name, members=people)
        else:
            members.add(
                one.name, one.name, is_personal=False, listed=True, is_team=True, members=people
            )
    return len(wanted)


def look_alike_teams(names: Collection[str]) -> Iterator[str]:
    """A warning for each set of names that differ only in punctuation or spaces."""
    alike = defaultdict[str, dict[str, str]](dict)
    for name in names:
        alike["".join(name_words(name)) or name].setdefault(person_key(name), name)
    for spellings in alike.values():
        if len(spellings) > 1:
            quoted = " and ".join(f'"{name}"' for name in spellings.values())
            yield f"{quoted} are separate teams. If they are one, spell them alike."


def _wanted(names: Mapping[int, str]) -> dict[str, _Wanted]:
    people = defaultdict[str, list[int]](list)
    for person, name in names.items():
        people[person_key(name)].append(person)
    return {
        key: _Wanted(Counter(names[person] for person in numbers), frozenset(numbers))
        for key, numbers in people.items()
    }


def _pairs(
    wanted: Mapping[str, _Wanted], old: list[Author], with_bots: Collection[str]
) -> dict[str, int]:
    """For each wanted team that is not new, the number of the one that it was."""

    def people(team: Author) -> set[int]:
        return set(team.members or team.absent or team.former_members)

    def has_same_people(key: str, team: Author) -> bool:
        return people(team) == wanted[key].people

    def has_same_name(key: str, team: Author) -> bool:
        """Nobody inherits the code of a team that they share only a name with."""
        is_related = team.bot not in with_bots or not wanted[key].people.isdisjoint(people(team))
        return is_related and person_key(team.name) == key

    def was_renamed(key: str, team: Author) -> bool:
        shared = len(people(team) & wanted[key].people)
        is_most_of_both = 2 * shared > len(people(team)) and 2 * shared >= len(wanted[key].people)
        is_respelt = shared > 0 and name_words(team.name) == name_words(wanted[key].name)
        return is_most_of_both or is_respelt

    def is_unchanged(key: str, team: Author) -> bool:
        return has_same_people(key, team) and has_same_name(key, team)

    related = defaultdict[object, list[Author]](list)  # by a person in it, and by its name
    for team in sorted(old, key=lambda team: team.has_left):
        for mark in (*people(team), person_key(team.name)):
            related[mark].append(team)
    pairs = dict[str, int]()
    paired = set[int]()
    tests: list[Callable[[str, Author], bool]] = [
        is_unchanged,
        lambda key, team: has_same_people(key, team) and not team.has_left,
        has_same_name,
        was_renamed,
    ]
    for fits in tests:
        for key in wanted:
            candidates = (team for mark in (key, *wanted[key].people) for team in related[mark])
            free = (team for team in candidates if team.number not in paired)
            if key not in pairs and (same := next((one for one in free if fits(key, one)), None)):
                pairs[key] = same.number
                paired.add(same.number)
    return pairs
