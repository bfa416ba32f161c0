"""The bot.yaml that a project of a known kind most likely needs."""

import re

from arena.records import Files

_MOST_READ = 64 << 10  # bytes of a project's file


def suggested_manifest(files: Files) -> str | None:
    """None unless such a project is at the top of these files."""

    def first(file: str, pattern: str, otherwise: str = "bot") -> str:
        text = files[file][:_MOST_READ].decode(errors="replace")
        found = re.search(pattern, text, re.MULTILINE | re.IGNORECASE)
        return found[1] if found else otherwise

    jars = sorted(
        name for name in files if re.fullmatch(r"(target/|build/libs/)?[\w.-]+\.jar", name)
    )
    if "Cargo.toml" in files:
        name = first("Cargo.toml", r'^name *= *"([\w-]+)"')
        lines = ["build: [cargo, build, --release]", f"command: [target/release/{name}]"]
    elif "CMakeLists.txt" in files:
        name = first("CMakeLists.txt", r"^project *\( *([\w-]+)")
        name = first("CMakeLists.txt", r"^add_executable *\( *([\w-]+)", name)
        steps = "cmake -B out -DCMAKE_BUILD_TYPE=Release && cmake --build out"
        lines = [f'build: [sh, -c, "{steps}"]', f"command: [out/{name}]"]
    elif files.keys() & {"pom.xml", "build.gradle", "build.gradle.kts"}:
        lines = [
            "# A build has no network, so make the jar yourself, with its libraries inside.",
            f"command: [java, -jar, {jars[0] if jars else 'target/bot.jar'}]",
        ]
    elif "go.mod" in files:
        lines = ["build: [go, build, -o, bot]", "command: [./bot]"]
    elif "package.json" in files:
        script = first("package.json", r'"main": *"([\w./-]+)"', "bot.js")
        lines = [f"command: [node, {script}]"]
    elif "Makefile" in files:
        lines = ["build: [make]", "command: [./bot]"]
    elif len(jars) == 1:
        lines = [f"command: [java, -jar, {jars[0]}]"]
    else:
        return None
    return "\n".join([*lines, "transport: stdio"])
