"""What to tell the author of a build that failed, or the organiser whose machine is the cause."""

import re
from pathlib import PurePath

from arena.records import Protection

_JAR = (
    "Maven and Gradle fetch their own parts as they run, and a build has no network. Make a jar "
    "with all its libraries on your own machine, and put it in the bot. Then write "
    "`command: [java, -jar, bot.jar]` in bot.yaml, with no `build`."
)
_BY_TOOL = dict.fromkeys(("mvn", "mvnw", "gradle", "gradlew"), _JAR)
_BY_OUTPUT = {
    r"\b(mvnw?|[Mm]aven|[Gg]radlew?)\b": _JAR,
    r"no matching package named|--offline was specified|failed to get `.+` as a dependency": (
        "A build has no network. Run `cargo vendor`, and save the settings that it prints as "
        ".cargo/config.toml in the bot."
    ),
    r"GOPROXY=off": "A build has no network. Run `go mod vendor`, and hand in that folder too.",
    r"npm (ERR!|error)": (
        "A build has no network. Run `npm install` on your own machine, and put node_modules in "
        "the bot."
    ),
    r"NewConnectionError|No matching distribution|No module named pip": (
        "A build has no network. It can import its event's `packages`, and those that the bot "
        "brings."
    ),
    r"Could not resolve host|[Tt]emporary failure in name resolution": (
        "A build has no network. Put what it fetches in the bot."
    ),
}


def hint_for_build(words: tuple[str, ...], output: str, protection: Protection) -> str | None:
    if not protection.landlock:
        return None  # it had a network, and all else that its author has
    if hint := _BY_TOOL.get(PurePath(words[0]).stem):
        return hint
    if protection.landlock == 1 and re.search("[Cc]ross-device link", output):
        return (
            "On this machine a build cannot move a file to another folder, as cargo does for a "
            "library crate. Its Landlock (ABI 1, before Linux 5.19) forbids that. Use a newer "
            "kernel; or have a single crate, with no library."
        )
    if not protection.gate and "Permission denied" in output:
        return (
            "On this machine `chmod` does nothing in a build, so it cannot run a program that it "
            "has made. `arena doctor` says why."
        )
    return next((hint for clue, hint in _BY_OUTPUT.items() if re.search(clue, output)), None)
