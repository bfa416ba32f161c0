"""Turn a word that names a bot into an entrant with a frozen copy."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from msgspec import structs

from arena.bots.build import built
from arena.bots.entry import path_of, read_entry
from arena.bots.requirements import is_about_requirements, unmet_requirements
from arena.bots.samples import SAMPLE, sample, sample_names
from arena.errors import ArenaError, Invalid, NotFound, Remedy, suggest
from arena.parsing.names import check_name, name_key, split_version
from arena.pools.runner import Runner
from arena.records import Entrant, Notice
from arena.store.find_author import Directory, require_present
from arena.store.frozen import FrozenCopies
from arena.store.registry import BotVersion, Registry

Origin = Literal["sample", "path", "archive", "submitted"]


@dataclass(frozen=True)
class ResolvedBot:
    entrant: Entrant
    origin: Origin
    path: Path
    author: str = ""
    remarks: tuple[str, ...] = ()
    submitted_as: str | None = None  # its name in the registry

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

    def resolve(self, word: str, base: Path = Path(), name: str | None = None) -> ResolvedBot:
        """Freeze the bot that `word` names. A relative path starts from `base`."""
        origin: Origin
        if word.startswith(SAMPLE):
            path = sample(word)
            origin = "sample"
        else:
            path = path_of(word, base)
            if submitted := self._submitted_version(word, path):
                numbered = split_version(word)[1].isdigit()
                return self.resolve_submitted(submitted, name or (word if numbered else None))
            origin = "path"
        entry = read_entry(path, self._private, self._for_a_zip)
        self._copies.add(entry.program.hash, entry.files)
        entrant = Entrant(check_name(name or entry.name), entry.program)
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
        entrant = Entrant(name or submitted.name, submitted.program, version=submitted.version)
        resolved = self.resolve_entrant(entrant)
        return replace(resolved, author=submitted.author, submitted_as=submitted.name)

    def resolve_entrant(self, entrant: Entrant) -> ResolvedBot:
        """One whose code the home already holds."""
        self._copies.copy_from(self._submitted_copies, entrant)
        path = self._submitted_copies.folder / entrant.program.hash
        origin: Origin = "submitted" if entrant.version else "archive"
        return ResolvedBot(structs.replace(entrant, broken=None), origin, path)

    def _bot_named(self, word: str) -> str:
        """A bot's exact name wins. Any other word may name its author."""
        if not self._registry or any(one.name == word for one in self._versions):
            return word
        directory = Directory(self._registry.database)
        author = directory.look_up(word)
        if not author:
            return word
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
        return versions[version or "latest"]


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
