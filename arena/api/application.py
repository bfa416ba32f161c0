"""All that a command or a script can do with a home."""

import dataclasses
import math
import os
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from arena.api.event_handle import EventHandle
from arena.api.reading import HomeReader
from arena.api.resources import Resources
from arena.bots.check import PARTNERS, Checked, check_bot
from arena.bots.entry import read_entry
from arena.bots.intake import Receipt
from arena.bots.lineup import Lineup, equip, resolve_table, set_up
from arena.bots.pack import Packed, pack_bot, zip_path
from arena.bots.resolve import ResolvedBot, Resolver
from arena.bots.samples import SAMPLE, sample, sample_names
from arena.bots.submit import HandedIn, submit_bots, submitted_name
from arena.bots.withdrawing import Target, find_target, withdraw
from arena.competition import invitations
from arena.course.erasing import Erased, erase_author
from arena.course.importing import Follow, Imported, Request, import_class
from arena.course.renaming import rename_bot
from arena.course.roster import Loaded, load_roster
from arena.events import league
from arena.events.advise import Show, with_samples_in_referees
from arena.events.compare import compare_bots, over_stdio
from arena.events.create import create_event, prepare_event
from arena.events.dry_run import DryRun, dry_run
from arena.events.quick import made_quick, require_trusted
from arena.events.review import (
    ADVICE_SECONDS,
    Reviewed,
    fresh_matches,
    require_numba,
    review_matches,
)
from arena.events.spec import EventSpec
from arena.events.trials import Trial, kept_trial
from arena.events.tune import tunable, tune_bot
from arena.parsing.roster_csv import Student
from arena.pools.runner import Runner
from arena.records import Conditions, Entrant, Notice, Outcome, Settings, Summary
from arena.referee.match import SeatedBot
from arena.results.aliases import as_shown, term_aliases
from arena.results.comparison import Evidence
from arena.results.csv_output import CsvTable
from arena.results.replay.asked import Asked, Debugging
from arena.results.tuning import Tuning
from arena.results.version_list import ListedVersion, list_versions
from arena.store.accounts import AccountRole
from arena.store.authors import Author
from arena.store.backup import write_backup
from arena.store.events import find_event, find_events, find_league
from arena.store.find_author import find_author_or_bot
from arena.store.registry import BotVersion, Registry

if TYPE_CHECKING:  # these are slow to import, and few commands need them
    from arena.api.serving import Competition, LocalTable
    from arena.events.ask import Question
    from arena.site.publish import Published


class Application(HomeReader):
    """Close it, or use it in `with`. Nothing is opened or started until it is needed."""

    def __init__(
        self,
        home: Path,
        *,
        jobs: int | None = None,
        cluster: str | None = None,
        sandbox: bool = True,
        notice: Notice = lambda message: None,
        why: str | None = None,
    ) -> None:
        """`why` goes into the log of actions, with whatever this changes."""
        self.last_trial: str | None = None  # the event that holds its matches, if they were kept
        self._notice = notice
        self._resources = Resources(
            Path(home), jobs=jobs, cluster=cluster, notice=notice, wants_sandbox=sandbox, why=why
        )
        super().__init__(self._resources)

    # Events

    def create(self, spec: EventSpec, own_code: bool = False) -> EventHandle:
        """Store an event, ready to play. `own_code` may run where there is no sandbox."""
        runner = self._resources.runner(self._resources.copies, spec.private, own_code)
        event = create_event(spec, runner, self._resources.writer, self._notice)
        self._resources.log(f"started the event {event.name}")
        return EventHandle(self._resources, event, own_code)

    def dry_run(self, spec: EventSpec) -> DryRun:
        runner = self._resources.runner(self._resources.temporary_copies, spec.private)
        new = prepare_event(spec, runner, Registry(self._resources.reader), self._notice)
        runner = runner.providing(new.settings.environment, self._notice)
        return dry_run(new, self._resources.on_cluster(runner, new.entrants, new.settings))

    def event(self, name: str | None = None) -> EventHandle:
        """By default, the latest."""
        return EventHandle(self._resources, find_event(self._resources.reader, name))

    def write_term_site(
        self,
        names: str | None,
        out: Path,
        replays: Sequence[range] | None,
        anonymous: bool,
        key: Path | None,
        real_names: bool,
    ) -> "Published":
        """Of those events, or else of all. An anonymous one keeps the aliases in its `key`."""
        from arena.site.publish import key_path, publish_term, read_term_key

        events = sorted(find_events(self._resources.reader, names), key=lambda event: event.id)
        aliases = {}
        if anonymous:
            key = key_path(out, key)
            samples = {read_entry(sample(SAMPLE + name)).program.hash for name in sample_names()}
            aliases = term_aliases(events, read_term_key(key), samples)
        handles = [EventHandle(self._resources, event) for event in events]
        for handle in handles:
            handle.note_cards_seen()
        publications = (
            handle.publication(as_shown(event, aliases, real_names), replays)
            for handle, event in zip(handles, events, strict=True)
        )
        return publish_term(publications, aliases, out, key, self.home)

    # Submitted bots

    def submit(
        self,
        words: Sequence[str],
        said: HandedIn | None = None,
        conditions: Conditions | None = None,
    ) -> Iterator[Receipt]:
        runner = self._runner_for_checks(conditions)
        registry = Registry(self._resources.writer)
        said = said or HandedIn()
        receipts = submit_bots(words, said, conditions, runner, registry, self._notice)
        return self._logged("submitted {}", receipts)

    def _logged(self, what: str, receipts: Iterable[Receipt]) -> Iterator[Receipt]:
        for receipt in receipts:
            hand_in = receipt.hand_in
            if receipt.stored and not receipt.repeats and (hand_in or receipt.status == "accepted"):
                details = f"version {receipt.stored.version}"
                if hand_in and hand_in.milestone:
                    details += f", for {hand_in.milestone}"
                if hand_in and hand_in.sent:
                    details += f", sent {hand_in.sent}"
                self._resources.log(what, receipt.name, details)
            yield receipt

    def versions(self) -> list[ListedVersion]:
        return list_versions(self._resources.reader)

    def withdraw(self, word: str, undo: bool = False) -> tuple[Target, BotVersion]:
        """Gives what the word meant, and that bot's latest version afterwards."""
        target = find_target(word, undo, Registry(self._resources.reader))  # a slip makes no home
        latest = withdraw(target, undo, Registry(self._resources.writer))
        details = f"version {target.version.version}" if target.version else None
        self._resources.log("brought back {}" if undo else "withdrew {}", target.bot, details)
        return target, latest

    def rename(self, word: str, wanted: str) -> tuple[str, str]:
        """Gives the bot's old name and its new one."""
        old = submitted_name(word, Registry(self._resources.reader))
        with self._resources.writer.transaction():
            new = rename_bot(old, wanted, self._resources.writer)
            self._resources.log("renamed {}", new, f"{old} is now {new}.")
        return old, new

    # A class

    def load_roster(
        self, students: Sequence[Student], drops: bool = False, since: str | None = None
    ) -> Loaded:
        return load_roster(students, self._resources.writer, self._resources.actor, drops, since)

    def import_class(self, request: Request, follow: Follow) -> tuple[str, list[Imported]]:
        def open_registry() -> Registry:
            return Registry(self._resources.reader if request.dry_run else self._resources.writer)

        def follow_and_log(receipts: Iterable[Receipt], count: int) -> Iterable[Receipt]:
            logged = receipts if request.dry_run else self._logged("imported {}", receipts)
            return follow(logged, count)

        runner = self._runner_for_checks(request.conditions)
        return import_class(request, runner, open_registry, self._notice, follow_and_log)

    def author(self, word: str) -> Author:
        return find_author_or_bot(word, self._resources.reader)

    def erase(self, word: str) -> Erased:
        self.author(word)  # first, so a mistake makes no home
        return erase_author(word, self._resources.writer, self._resources.actor)

    def back_up(self, path: Path) -> None:
        write_backup(self._resources.reader, path, self._notice)

    # A server

    def serve(self, spec: EventSpec, url: str) -> "AbstractContextManager[Competition]":
        from arena.api.serving import open_competition

        return open_competition(self._resources, spec, url)

    def invite(self, words: Sequence[str], role: AccountRole | None) -> CsvTable:
        """With no role, each keeps theirs."""
        resources = self._resources
        return invitations.as_csv(
            invitations.invite(words, role, resources.writer, resources.actor, self._notice)
        )

    def token(self, word: str) -> str:
        return invitations.issue_token(
            word, self._resources.writer, self._resources.actor, self._notice
        )

    # An author's own bots. Their code is not stored, and only the last trial's matches are.

    def pull(
        self, url: str, token: str, last: int, lost: bool, match: int | None
    ) -> tuple[str, int]:
        """Gives their bot's name, and how many of its matches there are now."""
        from arena.bots.server_client import connected  # httpx is slow to import
        from arena.events.pull import Wanted, pull_matches

        with connected(url, token) as server:
            pulled = pull_matches(server, Wanted(last, lost, match))
        with self._keeping("pulled", pulled.settings, pulled.entrants) as trial:
            trial.keep(*pulled.outcomes)
        return pulled.bot, len(pulled.outcomes)

    def check(self, word: str, conditions: Conditions, count: int) -> list[Checked]:
        lineup = self._lineup([word, *PARTNERS], conditions)
        checks = check_bot(lineup, count)
        with self._trial("check", lineup) as trial:
            trial.keep(*(one.outcome for one in checks))
        return checks

    def pack(
        self,
        source: Path,
        out: Path | None,
        conditions: Conditions,
        count: int,
        bring: bool = False,
    ) -> Packed:
        path = zip_path(source, out)
        word = os.path.join(os.curdir, source)  # so that it is not read as a submitted name
        lineup = self._unbuilt_lineup([word, *PARTNERS], conditions, for_a_zip=True)
        return pack_bot(lineup, self._resources.copies, count, path, bring, self._notice)

    def match(
        self, words: Sequence[str], conditions: Conditions, seed: str, table: int, debug: bool
    ) -> Outcome:
        lineup = self._lineup(words, conditions)
        from arena.events import single_match  # trio is slow to import, and only these two need it

        if debug:
            anyone = not self._resources.wants_sandbox
            outcome = single_match.debug_match(lineup, seed, table, anyone, self._notice)
        else:
            outcome = single_match.play_match(lineup, seed, table)
        with self._trial("match", lineup) as trial:
            trial.keep(outcome)
        return outcome

    def play(
        self,
        words: Sequence[str],
        conditions: Conditions,
        seed: str,
        seat_person: Callable[[Sequence[str]], SeatedBot],
    ) -> Outcome:
        lineup = self._lineup(words, conditions, people=["you"])
        from arena.events import single_match

        return single_match.play_with_person(lineup, seed, "you", seat_person)

    def play_on_web(
        self, words: Sequence[str], conditions: Conditions, seed: str | None
    ) -> "LocalTable":
        from arena.api.serving import LocalTable
        from arena.human_play.lobby import Lobby

        lineup = self._lineup(words, conditions, people=["You"])
        lineup.require_starting(len(words) + 1)
        self._resources.pool.close()  # each table has a referee of its own
        lobby = Lobby(lineup.runner, conditions, seed, idle=math.inf, memory=math.inf)
        self._resources.to_close.callback(lobby.close)
        return LocalTable(lobby, lobby.offer_of(lineup))

    def compare(
        self,
        words: Sequence[str],
        conditions: Conditions,
        seed: str,
        tolerance: float,
        most: int,
        explains: bool,
        quick: bool = False,
    ) -> Iterator[Evidence]:
        lineup = self._for_many_matches(self._lineup(words, over_stdio(conditions)), quick)
        with self._trial("compare", lineup) as trial:
            yield from compare_bots(lineup, seed, tolerance, most, trial, explains)

    def tune(
        self,
        word: str,
        against: str | None,
        names: Sequence[str],
        conditions: Conditions,
        matches: int,
        seed: str,
        quick: bool = False,
    ) -> Generator[Tuning, None, None]:
        size = conditions.table_size or 4
        words = [word] + [against or word] * (size - 1)
        lineup = self._unbuilt_lineup(words, over_stdio(conditions))
        params = tunable(lineup, names)
        lineup = self._for_many_matches(set_up(lineup, self._resources.copies, self._notice), quick)
        keeping = partial(self._trial, "tune")
        yield from tune_bot(lineup, params, matches, seed, against is None, keeping)

    def league(
        self, words: Sequence[str], note: str | None, asked: Conditions | None, matches: int
    ) -> Generator[Summary, None, None]:
        """Keep these bots as new versions, and play on; under the conditions `asked`, if any."""
        resources = self._resources
        note = league.checked_note(note)
        conditions = league.league_conditions(resources.reader, asked)
        if not words:
            find_league(resources.reader)  # so that a slip makes no home
        new = self._lineup_of(list(map(self._resolver(conditions).resolve, words)), conditions)
        new = set_up(new, resources.copies, self._notice)
        size = conditions.table_size or 4
        new.require_starting(size)
        stored = league.open_league(resources.writer, new.settings(size))
        with stored.locked():
            for bot in new.bots:
                resources.copies.copy_from(new.runner.copies, bot.entrant)
                league.keep_version(stored, bot, note, self._notice)
            stored = stored.as_played()
            players = league.players_of(stored, Resolver(resources.copies))
            runner = resources.runner(resources.copies, conditions.private, stored.is_own)
            runner = runner.providing(stored.settings.environment, self._notice)
            runner.require_intact(players)
            yield from league.play_league(stored, players, runner, matches)

    def ask(self, question: "Question", word: str, debug: bool) -> Asked | Debugging:
        """A bot that has a command is not run for `debug`, but given what a debugger needs."""
        from arena.events import ask  # trio is slow to import

        settings = question.event.settings
        conditions = Conditions(settings.rules, settings.limits, environment=settings.environment)
        lineup = self._lineup_of([self._resolver(conditions).resolve(word)], conditions)
        trusts_all = not self._resources.wants_sandbox
        if debug and lineup.entrants[0].program.command:
            return ask.prepare_debugging(question, lineup, self.home)
        lineup = set_up(lineup, self._resources.copies, self._notice)
        return ask.ask(question, lineup, debug, trusts_all)

    def league_event(self) -> EventHandle:
        return EventHandle(self._resources, find_league(self._resources.reader))

    def review(
        self, words: Sequence[str], conditions: Conditions, seed: str, deals: int, show: Show
    ) -> Iterator[Reviewed]:
        """Of the first bot, in fresh deals against the others: its habits, and then with advice."""
        require_numba()
        lineup = self._lineup(words, over_stdio(conditions))
        lineup.require_starting(len(words))
        lineup = with_samples_in_referees(lineup, self._resources.new_copies())
        with self._trial("review", lineup) as trial:
            records = fresh_matches(lineup, seed, deals, trial, show)
            bot = lineup.entrants[0].name
            reviewed = review_matches(records, bot, deals, seed, self._resources.jobs, show)
            trial.mark(bot, reviewed.costly)
        yield reviewed
        yield reviewed.with_advice(lineup, seed, ADVICE_SECONDS, show)

    # What several of those need

    def _for_many_matches(self, lineup: Lineup, quick: bool) -> Lineup:
        """Its bots have been seen to start. With no sandbox, a process each would guard nothing."""
        size = len(lineup.bots)
        if self._resources.cluster:
            if quick:
                self._notice("A cluster plays its matches the usual way, and none quickly.")
            lineup.require_starting(size)
            runner = self._resources.on_cluster(
                lineup.runner, lineup.entrants, lineup.settings(size)
            )
            return dataclasses.replace(lineup, runner=runner)
        if quick and self._resources.wants_sandbox:
            require_trusted(lineup)
        if quick and lineup.runner.sandbox:
            self._notice("In quick matches, Python bots have no sandbox.")
        if quick or not lineup.runner.sandbox:
            return made_quick(lineup, self._resources.new_copies(), self._notice)
        lineup.require_starting(size)
        return lineup

    def _runner_for_checks(self, conditions: Conditions | None) -> Runner:
        conditions = conditions or Conditions()
        runner = self._resources.runner(self._resources.temporary_copies, conditions.private)
        return equip(runner, conditions, self._notice)

    @contextmanager
    def _trial(self, command: str, lineup: Lineup) -> Iterator[Trial]:
        settings = lineup.settings(len(lineup.bots))
        with self._keeping(command, settings, lineup.entrants) as trial:
            yield trial

    @contextmanager
    def _keeping(
        self, name: str, settings: Settings, entrants: Iterable[Entrant]
    ) -> Iterator[Trial]:
        with kept_trial(
            name, settings, entrants, lambda: self._resources.writer, self._notice
        ) as trial:
            yield trial
        self.last_trial = trial.name

    def _lineup(
        self, words: Sequence[str], conditions: Conditions, people: Collection[str] = ()
    ) -> Lineup:
        return set_up(
            self._unbuilt_lineup(words, conditions, people), self._resources.copies, self._notice
        )

    def _unbuilt_lineup(
        self,
        words: Sequence[str],
        conditions: Conditions,
        people: Collection[str] = (),
        for_a_zip: bool = False,
    ) -> Lineup:
        bots = resolve_table(words, conditions, self._resolver(conditions, for_a_zip), people)
        return self._lineup_of(bots, conditions)

    def _resolver(self, conditions: Conditions, for_a_zip: bool = False) -> Resolver:
        private = [self.home, *conditions.private]
        registry = Registry(self._resources.reader)
        return Resolver(self._resources.temporary_copies, private, registry, for_a_zip)

    def _lineup_of(self, bots: list[ResolvedBot], conditions: Conditions) -> Lineup:
        copies = self._resources.temporary_copies
        runner = self._resources.runner(copies, conditions.private, all(bot.is_own for bot in bots))
        return Lineup(bots, conditions, equip(runner, conditions, self._notice))
