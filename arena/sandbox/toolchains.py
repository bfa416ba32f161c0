"""What a build may read: the compilers that are installed, and nothing of the user's own."""

import os
from glob import glob
from pathlib import Path

from arena.sandbox import paths
from arena.sandbox.commands import Command, search_variables

# A build may start any of these, as through `make` or a script.
_TOOLS = (
    "cc",
    "c++",
    "gcc",
    "g++",
    "clang",
    "clang++",
    "make",
    "cmake",
    "rustc",
    "cargo",
    "go",
    "javac",
    "java",
    "node",
    "dotnet",
)
_PARTS = ("bin", "lib", "lib64", "libexec", "include")
_GO_PARTS = ("pkg", "src", "go.env", "VERSION")
_QUIET = {
    "GOFLAGS": "-buildvcs=false",
    "GOPROXY": "off",
    "GOTOOLCHAIN": "local",
    "CARGO_NET_OFFLINE": "true",
    "DOTNET_NOLOGO": "1",
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_SKIP_FIRST_TIME_EXPERIENCE": "1",
    "DOTNET_GENERATE_ASPNET_CERTIFICATE": "false",
    "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
    "MSBUILDDISABLENODEREUSE": "1",  # these two servers would need sockets
    "UseSharedCompilation": "false",
    "NuGetAudit": "false",
    "UseAppHost": "false",  # writing a launcher takes shared memory
}


def resolve_build(words: tuple[str, ...], folder: str) -> Command:
    argv = (paths.executable(words[0], folder), *words[1:])
    tools = []
    if not Path(argv[0]).is_relative_to(folder) and not paths.is_python(argv[0]):
        tools.append(argv[0])
    tools += [tool for tool in map(paths.on_path, _TOOLS) if tool]
    readable = [*paths.readable(None, folder), "/usr/include", "/usr/local/include"]
    variables = _QUIET | search_variables(tools)
    for tool in tools:
        readable += paths.installation(tool)
        readable += _toolchain_folders(Path(tool).resolve())
        if os.path.exists(os.path.join(os.path.dirname(tool), "rustup" + paths.EXE)):
            rustup = os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup"))
            variables["RUSTUP_HOME"] = rustup
            readable += [f"{rustup}/toolchains", f"{rustup}/settings.toml"]
    return Command(argv, tuple(dict.fromkeys(readable)), variables)


def _toolchain_folders(tool: Path) -> list[str]:
    """Those beside the `bin` that holds it."""
    prefix = tool.parents[1]
    if tool.parent.name != "bin" or paths.is_users_own(prefix):
        return []
    is_go = (prefix / "src/runtime").is_dir()
    parts = _PARTS + _GO_PARTS if is_go else _PARTS
    return [str(prefix / part) for part in parts] + glob(f"{prefix}/*-linux-gnu")
