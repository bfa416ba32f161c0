"""Keep a submitted bot, or one version of it, out of what is to come; and bring it back."""

from typing import NamedTuple

from arena.bots.submit import submitted_name
from arena.errors import Invalid, NotFound
from arena.parsing.names import split_version
from arena.store.authors import Authors
from arena.store.find_author import require_present
from arena.store.registry import BotVersion, Registry


class Target(NamedTuple):
    bot: str
    version: BotVersion | None  # None for the whole bot

    def __str__(self) -> str:
        return f"{self.bot}@{self.version.version}" if self.version else self.bot


def find_target(word: str, undo: bool, registry: Registry) -> Target:
    name, number = split_version(word)
    bot = submitted_name(name, registry)
    versions = registry.versions_of(bot)
    if not number:
        return Target(bot, None)
    if number == "latest":
        if undo:
            raise Invalid(f"Give the version's number, as in {bot}@{versions[-1].version}.")
        return Target(bot, versions[-1])
    for version in versions:
        if version.version == int(number):
            return Target(bot, version)
    raise NotFound(f"{bot} has no version {number}. Its latest is {versions[-1].version}.")


def withdraw(target: Target, undo: bool, registry: Registry) -> BotVersion:
    """Gives the bot's latest version afterwards."""
    with registry.database.transaction():
        if undo and (owner := Authors(registry.database).owner_of(target.bot)):
            require_present(owner)
        if not target.version:
            registry.set_withdrawn(target.bot, not undo)
        if target.version or undo:  # a bot with no version left comes back with its latest
            version = target.version or registry.versions_of(target.bot)[-1]
            registry.set_version_withdrawn(version, not undo)
        latest = registry.versions_of(target.bot)[-1]
        if latest.dropped and not latest.withdrawn:
            raise Invalid(
                f"{latest.name}@{latest.version} would be the latest, but its code was deleted to "
                "make room. Submit that code again first."
            )
    return latest
