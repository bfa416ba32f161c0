"""What Hypothesis draws. A step is the name of a method of a home, with its arguments."""

from homes import LAST_DUE
from hypothesis import strategies as st
from stand_in import CODES, FOUNDERS, PEOPLE, WORTH

NEXT_DAY = 24 * 3600 + 1800  # seconds by the wall, which is under a day when the clocks go forward
BIG_CODES = [code for code in CODES if "big" in code]


def any_of(*values):
    return st.sampled_from(values)


def step(name, *details):
    return st.tuples(st.just(name), *details)


def weighted(*pairs):
    return any_of(*(one for weight, one in pairs for _ in range(weight))).flatmap(lambda one: one)


PERSON = any_of(*PEOPLE)
MOVER = any_of(*PEOPLE[2:])
CODE = any_of(*CODES)
PLACE = any_of(LAST_DUE, LAST_DUE, LAST_DUE, 0, 1, 2)
NAMED = any_of(None, None, None, None, LAST_DUE, LAST_DUE, 1)
YES_OR_NO = st.booleans()
RARELY = any_of(False, False, False, True)
HOURS_AGO = any_of(0, 0, 5, 30, 100)
WHICH = st.integers(0, 5)

WAIT = step("wait", any_of(1, 200, 700, 1440))
DEADLINE = step("wait_for_deadline", any_of(-3600, 30, 60, 60, NEXT_DAY))
JOIN = step("join", MOVER, any_of(*FOUNDERS, None), any_of(None, None, None, 0, 1), YES_OR_NO)
DISBAND = step("join", any_of(*FOUNDERS.values()), st.none(), any_of(None, 0, 1), YES_OR_NO)
DROP = step("drop", MOVER, YES_OR_NO)
ERASE = step("erase", MOVER)
GO_BACK = step("go_back", PERSON, WHICH)
EXTEND = step("extend", PERSON, PLACE, any_of(0, 1, 2, 4, 7))
DISQUALIFY = step("disqualify", PERSON, PLACE, any_of("event", "event", "milestone", "ladder"))
UNCHECKED = step("upload", PERSON, any_of("good", "weak"), NAMED, st.just(False))
MEANWHILE = weighted(
    (14, st.none()),
    (3, JOIN),
    *((1, one) for one in (DEADLINE, DROP, ERASE, GO_BACK, EXTEND, DISQUALIFY, UNCHECKED)),
)
DOWNLOAD = st.lists(st.tuples(PERSON, CODE), min_size=1, max_size=4).map(dict)
STEP = weighted(
    (22, step("upload", PERSON, CODE, NAMED, any_of(True, True, False), MEANWHILE)),
    (3, GO_BACK),
    (2, step("check", MEANWHILE)),
    (4, step("hand_in_for", PERSON, CODE, PLACE, HOURS_AGO)),
    (3, step("submit", PERSON, CODE, NAMED, HOURS_AGO, st.none() | JOIN | DROP | ERASE)),
    (4, step("import_class", PLACE, DOWNLOAD, any_of(None, None, 0, 30))),
    (2, step("import_again", WHICH)),
    (4, WAIT),
    (4, DEADLINE),
    (11, JOIN),
    (1, DISBAND),
    (2, DROP),
    (1, ERASE),
    (7, EXTEND),
    (1, step("extend", PERSON, PLACE, any_of(0, 2, 7), any_of("file", "file, for the team"))),
    (2, step("move_deadline", PLACE, any_of(-1, 0, 1, 3))),
    (1, step("rename", PLACE, any_of("with was", "respelt", "by its deadline"))),
    (1, step("restart")),
    (4, DISQUALIFY),
    (1, step("withdraw", PERSON, PLACE)),
    (6, step("play", PLACE, RARELY, MEANWHILE, MEANWHILE)),
    (5, step("add_late_entries", PLACE, MEANWHILE)),
    (3, step("show_cards", PLACE)),
)


@st.composite
def stories(draw):
    """A few steps about one person, which chance alone would seldom put together."""
    person, mover, last = draw(PERSON), draw(MOVER), LAST_DUE
    one, other, third = draw(st.permutations(list(WORTH)))[:3]
    big = [("upload", person, code) for code in draw(st.permutations(BIG_CODES))]
    passes, extend = ("wait_for_deadline", 60), ("extend", person, last, draw(any_of(2, 7)))
    next_day, in_time = ("wait_for_deadline", NEXT_DAY), ("upload", person, "fair")
    both = ("import_class", last, {"ann": one, mover: other})
    shown, play, add = (("show_cards", last), ("play", last), ("add_late_entries", last))
    return draw(
        any_of(
            [next_day, ("upload", person, one, last), ("upload", person, other), extend],
            [extend, ("wait", 1440), ("upload", person, one), ("extend", person, last, 0)],
            [*big, ("upload", person, one)],
            [in_time, passes, *big[:2], ("wait", 1500), big[2], ("extend", person, last, 1), play],
            [("join", mover, "Reds", last), both, play],
            [both, ("join", mover, "Reds", last), play, ("submit", mover, third, last)],
            [("submit", "bob", one, last), play, shown, ("submit", mover, one, last), add],
            [shown, extend, ("submit", person, other, last), add],
            [("submit", "bob", one, last), play, shown, ("submit", "bob", other, last), add],
        )
    )


NEXT_STEPS = weighted((7, STEP.map(lambda one: [one])), (1, stories()))
TERMS = st.fixed_dictionaries(
    {
        "milestones": any_of(2, 2, 3),
        "per_day": any_of(0.1, 0.5),
        "late_days": any_of(3, 3, 0),
        "has_roster": any_of(True, True, False),
    }
)
