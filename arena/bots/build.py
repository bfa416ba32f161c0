"""Build a bot once, and freeze what the build left."""

import math
import os

from msgspec.structs import replace

from arena.bots.build_hints import hint_for_build
from arena.bots.files import read_folder
from arena.errors import BadInput, CheckFailed, Invalid, MachineTrouble, printable
from arena.pools.runner import Runner
from arena.records import Files, Notice, Program
from arena.sandbox import support
from arena.sandbox.building import BuildLimits, run_build
from arena.store.cache import cached_builds
from arena.store.frozen import FrozenCopies, content_hash
from swoop.params import MANIFESTS


def built(
    name: str,
    program: Program,
    runner: Runner,
    stored: FrozenCopies,
    notice: Notice,
    seconds: float = math.inf,
) -> Program:
    """The program, ready to play from the runner's copies.

    It is not built again if its build is among the `stored` copies, or in the user's cache.
    `seconds` can only shorten the usual limit.
    """
    if not program.build or program.built:
        return program
    for copies in (runner.copies, stored, cached_builds()):
        if content := copies.build_of(program.hash):
            program = replace(program, built=content)
            runner.copies.copy_build(copies, program)
            return program
    notice(f"Building {name}.")
    limits = BuildLimits(seconds=min(seconds, BuildLimits().seconds))
    files = _build(runner.copies.read(program.hash), program.build, runner, limits)
    program = replace(program, built=content_hash(files))
    runner.copies.add(program.built, files)
    runner.copies.note_build(program)
    return program


def _build(source: Files, words: tuple[str, ...], runner: Runner, limits: BuildLimits) -> Files:
    protection = support.protection() if runner.sandbox else support.unprotected()
    private = [runner.copies.folder, *runner.private]
    packages = str(runner.packages or "")
    try:
        with run_build(source, words, protection, private, limits, packages) as build:
            if build.problem:
                output = printable(build.output.replace(f"{build.folder}{os.sep}", "")).rstrip()
                if hint := hint_for_build(words, output, protection):
                    output += f"\nHint: {hint}"
                raise CheckFailed(f"its build failed: {build.problem}.\n{output}".rstrip())
            try:
                files = read_folder(build.folder, ())  # as untrusted as an upload
            except (BadInput, OSError) as error:
                raise CheckFailed(f"what its build left cannot be kept: {error}") from None
    except Invalid as error:
        reason = f"its build cannot start: {error}".rstrip(".") + "."
        hint = hint_for_build(words, "", protection)
        raise Invalid(f"{reason}\nHint: {hint}" if hint else reason) from None
    except OSError as error:
        raise MachineTrouble(f"There is no room for its build: {error.strerror}.") from None
    kept = {name: data for name, data in files.items() if name not in MANIFESTS}
    return kept | {name: source[name] for name in MANIFESTS if name in source}
