"""Turn a word that names a bot into an entrant with a frozen copy."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from msgspec import structs

from arena.bots.build import built
from arena.bots.entry import path_of, read_entry
from arena.bots.git_urls import is_git_url, without_secret
from arena.bots.manifest import read_manifest
from arena.bots.repositories import fetch_entry
from arena.bots.requirements import is_about_requirements, unmet_requirements
from arena.bots.samples import SAMPLE, sample, sample_names
from arena.errors import ArenaError, Invalid, NotFound, Remedy, suggest
from arena.parsing.names import MAX_NAME, check_name, name_key, split_version
from arena.pools.runner import Runner
from arena.records import Entrant, Notice, Program
from arena.store.database import Database
from arena.store.events import find_league
from arena.store.find_author import Directory, require_present
from arena.store.frozen import FrozenCopies
from arena.store.registry import BotVersion, Registry
from swoop.params import MANIFESTS, Param, read_values, split_values, write_values

IN_LEAGUE = "league:"
Origin = Literal["sample", "path", "archive", "submitted"]


@dataclass(frozen=True)
class ResolvedBot:
    entrant: Entrant
    origin: Origin
    path: Path
    author: str = ""
    remarks: tuple[str, ...] = ()

    @property
    def is_own(self) -> bool:
        """Whether the user can be taken to have written it, or at least to have seen its code."""
        return self.origin in ("sample", "path")


class Resolver:
    def __init__(
        self,
        copies: FrozenCopies,
        private: Collection[Path] = (),
        registry: Registry | None = None,
        for_a_zip: bool = False,
    ) -> None:
        """`private` is left out of any bot. Without a `registry`, no word is a submitted name."""
        self._copies = copies
        self._private = private
        self._for_a_zip = for_a_zip
        self._submitted_copies = registry.copies if registry else copies
        self._registry = registry
        self._versions = registry.versions() if registry else []

    def resolve(
        self,
        word: str,
        base: Path = Path(),
        name: str | None = None,
        values: Sequence[tuple[str, str]] = (),
    ) -> ResolvedBot:
        """Freeze the bot that `word` names. A relative path starts from `base`.

        It has any `values`, and those that the word ends in, as `ada,trust=2` does.
        """
        is_whole = os.path.exists(path_of(word, base)) or self._is_submitted(word)
        plain, in_word = (word, []) if is_whole else split_values(word)
        bot = self._resolve(plain, base, name)
        if not (in_word or values):
            return bot
        try:
            given = read_values(self.params_of(bot), [*in_word, *values])
        except ValueError as error:
            raise Invalid(f"{without_secret(plain)}: {error}.") from None
        program = bot.entrant.program.with_values(given)
        name = name or _with_values(bot.entrant.name, program)
        return replace(bot, entrant=structs.replace(bot.entrant, name=name, program=program))

    def params_of(self, bot: ResolvedBot) -> dict[str, Param]:
        files = self._copies.read(bot.entrant.program.hash, lambda name: name in MANIFESTS)
        return read_manifest(files).params

    def _is_submitted(self, word: str) -> bool:
        name, _ = split_version(name_key(word))
        return any(one.name == name for one in self._versions)

    def _resolve(self, word: str, base: Path, name: str | None) -> ResolvedBot:
        origin: Origin
        if is_git_url(word):
            return self._fetch(word, name)
        if word.startswith(IN_LEAGUE) and self._registry:
            return self._of_league(word.removeprefix(IN_LEAGUE), self._registry.database, name)
        if word.startswith(SAMPLE):
            path = sample(word)
            origin = "sample"
        else:
            path = path_of(word, base)
            if submitted := self._submitted_version(word, path):
                numbered = split_version(word)[1].isdigit()
                with_number = f"{submitted.name}@{submitted.version}" if numbered else None
                return self.resolve_submitted(submitted, name or with_number)
            origin = "path"
        entry = read_entry(path, self._private, self._for_a_zip)
        self._copies.add(entry.program.hash, entry.files)
        entrant = Entrant(check_name(name or entry.name), entry.program, author=entry.author)
        if entry.was_packed:
            origin = "archive"
        return ResolvedBot(entrant, origin, path, entry.author, entry.remarks)

    def everyone(self) -> list[BotVersion]:
        """The latest version of each submitted bot that has not withdrawn."""
        return list({one.name: one for one in self._versions if not one.withdrawn}.values())

    def resolve_submitted(self, submitted: BotVersion, name: str | None = None) -> ResolvedBot:
        if submitted.dropped:
            raise NotFound(
                f"The code of {submitted.name}@{submitted.version} was deleted to make room. "
                "Submit it again."
            )
        return replace(self.resolve_entrant(submitted.entrant(name)), author=submitted.author)

    def resolve_entrant(self, entrant: Entrant) -> ResolvedBot:
        """One whose code the home already holds."""
        self._copies.copy_from(self._submitted_copies, entrant)
        path = self._submitted_copies.folder / entrant.program.hash
        origin: Origin = "submitted" if entrant.version else "archive"
        return ResolvedBot(structs.replace(entrant, broken=None), origin, path)

    def _of_league(self, word: str, database: Database, name: str | None) -> ResolvedBot:
        """It is trusted as much as it was when it was kept."""
        version = find_league(database).find(name_key(word))
        entrant = structs.replace(version.entrant, name=name or version.entrant.name)
        self._copies.copy_from(self._submitted_copies, entrant)
        path = self._copies.folder / entrant.program.hash
        return ResolvedBot(entrant, "path" if version.is_own else "archive", path)

    def _fetch(self, word: str, name: str | None) -> ResolvedBot:
        """A repository is trusted no more than an archive."""
        try:
            entry = fetch_entry(word)
        except ArenaError as error:
            raise error.within(without_secret(word)) from None
        self._copies.add(entry.program.hash, entry.files)
        entrant = Entrant(check_name(name or entry.name), entry.program, author=entry.author)
        path = self._copies.folder / entry.program.hash
        return ResolvedBot(entrant, "archive", path, entry.author, entry.remarks)

    def _bot_named(self, word: str) -> str:
        """A bot's exact name wins. Any other word may name its author."""
        if not self._registry or any(one.name == word for one in self._versions):
            return word
        directory = Directory(self._registry.database)
        author = directory.look_up(word)
        if not author:
            return self._registry.name_now(word)
        require_present(author)
        if bot := directory.bot_of(author):
            return bot
        raise NotFound(f"{author.name} (id {author.id}) has no accepted bot.")

    def _submitted_version(self, word: str, path: Path) -> BotVersion | None:
        name, version = split_version(name_key(word))
        is_path = os.path.exists(path)
        if not is_path:
            name = self._bot_named(name)
        versions = {str(one.version): one for one in self._versions if one.name == name}
        if not versions:
            if not is_path and word in sample_names():
                raise NotFound(f'there is no such file or folder. Did you mean "{SAMPLE}{word}"?')
            if self._versions and not is_path and not Path(word).suffix and os.sep not in word:
                advice = suggest(name, [one.name for one in self.everyone()])
                raise NotFound(f'"{word}" is neither a path nor a submitted bot. {advice}')
            return None
        latest = next(reversed(versions.values()))
        versions["latest"] = latest
        if latest.withdrawn:
            if is_path:
                return None
            raise Invalid(f"{name} was withdrawn.", Remedy.UNDO_WITHDRAWAL)
        if is_path:
            raise Invalid(
                f'"{word}" is ambiguous: it is both a path and a submitted bot. '
                f"Write ./{word} for the path, or {name}@latest for the submitted one."
            )
        if (version or "latest") not in versions:
            raise NotFound(f"{name} has no version {version}. Its latest is {latest.version}.")
        if versions[version or "latest"].withdrawn:
            raise Invalid(f"{name}@{version} was withdrawn.", Remedy.UNDO_WITHDRAWAL)
        return versions[version or "latest"]


def _with_values(name: str, program: Program) -> str:
    """Where they are too many for a name, the start of a hash stands for them."""
    whole = name + write_values(program.given)
    return whole if len(whole) <= MAX_NAME else f"{name[: MAX_NAME - 8]},{program.identity[:7]}"


def make_ready(
    bots: Sequence[ResolvedBot], runner: Runner, stored: FrozenCopies, notice: Notice
) -> list[ResolvedBot]:
    """Build those that need it, unless the build is `stored`, and refuse any that cannot run."""
    ready = []
    for bot in bots:
        try:
            program = built(bot.entrant.name, bot.entrant.program, runner, stored, notice)
        except ArenaError as error:
            raise error.within(bot.entrant.name) from None
        ready.append(replace(bot, entrant=structs.replace(bot.entrant, program=program)))
    for bot in {bot.path: bot for bot in ready}.values():
        lists = runner.copies.read(bot.entrant.program.hash, is_about_requirements)
        for remark in (*bot.remarks, *unmet_requirements(lists, runner.packages)):
            notice(f"{bot.entrant.name}: {remark}")
    sources = [bot.path for bot in bots if bot.origin != "sample"]
    runner.require_runnable([bot.entrant for bot in ready], sources)
    return ready
