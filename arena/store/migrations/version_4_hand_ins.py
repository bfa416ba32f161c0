"""For version 4: each hand-in with its sender, its milestone and any job."""

import math
import re
from collections import defaultdict
from datetime import UTC, datetime

from arena.store.migrations.tables import Row, Tables
from arena.store.migrations.version_4_milestones import Term, to_end_of_minute


class HandIns:
    def __init__(self, tables: Tables, term: Term) -> None:
        self._tables = tables
        self._term = term

    def copy_hand_ins(self) -> None:
        """Those that a server recorded at a deadline go. Each upload and each version has one."""
        tables = self._tables
        versions = {
            (one["name"], one["version"]): one
            for one in tables.rows("""SELECT versions.id, name, version, submitted,
                bots.author, behind FROM versions JOIN bots ON bots.id = bot
                JOIN old_submissions USING (name, version, submitted)""")
        }
        hand_ins = tables.rows(
            "SELECT * FROM old_hand_ins WHERE route != 'deadline' ORDER BY number"
        )
        _number_batches(hand_ins)
        further = self._join_uploads(hand_ins)
        brought = {(one["bot"], one["version"]) for one in (*hand_ins, *further)}
        for (bot, number), version in versions.items():
            if version["author"] and (bot, number) not in brought:
                when = version["submitted"]
                further.append(_hand_in(version["author"], when, bot=bot, version=number))
        for old in _merged(hand_ins, further):
            version = versions.get((old["bot"], old["version"]), {})
            is_lost = old["version"] and not version
            number = tables.insert(
                "hand_ins",
                **{
                    key: old[key]
                    for key in ("author", "sent", "received", "late", "name", "prefix")
                },
                sender=old.get("sender")
                if self._term.is_team.get(old["author"])
                else old["author"],
                milestone=self._term.ids.get(old["milestone"] or self._towards(old) or ""),
                is_named=bool(old["milestone"]),
                route=old["route"] or ("import" if old["prefix"] else "submit"),
                batch=old.get("batch"),
                is_old=bool(
                    version
                    and version["behind"]
                    and old["route"] == "import"
                    and not old["milestone"]
                ),
                version=version.get("id"),
                reason="Its code was erased." if is_lost else old["reason"],
                is_unclear=old["author"] is None
                or "does not say which is the latest" in (old["reason"] or ""),
                job=old.get("job"),
            )
            if old["number"]:
                self._term.numbers[old["number"]] = number
        for old in tables.rows("SELECT * FROM old_imported"):
            if old["hand_in"] in self._term.numbers:
                tables.insert(
                    "imported", digest=old["digest"], hand_in=self._term.numbers[old["hand_in"]]
                )

    def _join_uploads(self, hand_ins: list[Row]) -> list[Row]:
        """Give each its job and its time of arrival. Gives new ones, for those that had none."""
        tables = self._tables
        jobs = tables.pairs("SELECT number, id FROM jobs WHERE kind = 'upload'")
        bots = tables.pairs("SELECT author, name FROM bots WHERE NOT is_former")
        senders = self._senders()
        unjoined = defaultdict[int, list[Row]](list)
        for hand_in in hand_ins:
            if not hand_in["prefix"]:
                unjoined[hand_in["author"]].append(hand_in)
        further = []
        for upload in tables.rows("SELECT * FROM old_uploads ORDER BY id"):
            arrived = datetime.fromtimestamp(upload["arrived"], UTC).isoformat(timespec="seconds")
            own = unjoined[upload["author"]]
            hand_in = next((one for one in own if _is_of(one, upload, arrived)), {})
            if hand_in:
                own.remove(hand_in)
            else:
                hand_in = _hand_in(upload["author"], arrived, milestone=upload["milestone"])
                if upload["status"] == "accepted":
                    hand_in |= {"bot": bots.get(upload["author"]), "version": upload["version"]}
                elif upload["status"] == "refused":
                    hand_in["reason"] = upload["reason"] or "The reason was erased."
                further.append(hand_in)
            route = "going back" if upload["version"] and not upload["size"] else "upload"
            hand_in |= {
                "job": jobs[upload["id"]],
                "sent": upload["sent"] or arrived,
                "route": "submit" if upload["sent"] else route,
                "sender": senders.get(upload["id"]),
            }
        return further

    def _senders(self) -> dict[int, int | None]:
        """By upload. Only the log says which member of a team sent one."""
        logins = self._tables.pairs("SELECT login, author FROM accounts")
        logins |= self._tables.pairs(
            "SELECT authors.id, author FROM accounts JOIN authors ON number = author"
        )
        found = {}
        for action in self._tables.rows("SELECT * FROM actions WHERE what = 'uploaded for {}'"):
            if upload := re.match(r"upload (\d+)", action["details"] or ""):
                found[int(upload[1])] = logins.get(action["who"])
        return found

    def _towards(self, hand_in: Row) -> str | None:
        sent = datetime.fromisoformat(hand_in["sent"] or hand_in["received"] or "1970-01-01")
        time = sent.replace(tzinfo=sent.tzinfo or UTC).timestamp()
        theirs = {hand_in["author"], *self._term.members[hand_in["author"]]}
        for name, deadline in self._term.deadlines.items():
            if not deadline:
                return name
            given = (
                one
                for one in self._term.extensions
                if one["milestone"] == name and one["author"] in theirs
            )
            if any(
                time <= to_end_of_minute(datetime.fromisoformat(one["deadline"])).timestamp()
                for one in given
            ):
                return name
            # Its seconds may not be known, but the order of what was recorded then is.
            was_recorded_first = hand_in["number"] > self._term.closed_at.get(name, math.inf)
            is_in_doubt = time > deadline.timestamp() - 60
            if time <= deadline.timestamp() and not (is_in_doubt and was_recorded_first):
                return name
        return next(reversed(self._term.deadlines), None)


def _hand_in(author: int, when: str, **columns: object) -> Row:
    empty = dict.fromkeys(("milestone", "bot", "version", "reason"))
    plain = {"number": 0, "route": "submit", "late": False, "name": "", "prefix": ""}
    return empty | plain | {"author": author, "sent": when, "received": when} | columns


def _is_of(hand_in: Row, upload: Row, arrived: str) -> bool:
    """Version 2 gave a hand-in the time of its verdict, and no route."""
    if upload["status"] not in ("accepted", "refused") or hand_in["version"] != upload["version"]:
        return False
    if hand_in["route"]:
        return bool(hand_in["sent"] == (upload["sent"] or arrived))
    return bool(hand_in["received"] >= arrived)


def _number_batches(hand_ins: list[Row]) -> None:
    """One import made a run of them, for one milestone, in which nobody comes twice."""
    batch, milestone, authors = 0, None, set[int]()
    for one in hand_ins:
        is_import = one["prefix"] or one["route"] == "import"
        if not is_import or one["milestone"] != milestone or one["author"] in authors:
            batch, milestone, authors = one["number"], one["milestone"], set()
        if is_import:
            one["batch"] = str(batch)
            authors |= {one["author"]} - {None}


def _merged(hand_ins: list[Row], further: list[Row]) -> list[Row]:
    """The old keep their order, and each further one goes where its time puts it."""
    waiting = sorted(further, key=lambda one: one["received"], reverse=True)
    merged = []
    for hand_in in hand_ins:
        while waiting and waiting[-1]["received"] < hand_in["received"]:
            merged.append(waiting.pop())
        merged.append(hand_in)
    return [*merged, *reversed(waiting)]
