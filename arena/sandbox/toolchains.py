"""What a build may read: the compilers that are installed, and nothing of the user's own."""

import os
from glob import glob
from pathlib import Path

from arena.sandbox import paths
from arena.sandbox.commands import Command, finding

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
    "GOTELEMETRY": "off",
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
    tools = [] if Path(argv[0]).is_relative_to(folder) or paths.is_python(argv[0]) else [argv[0]]
    tools += filter(None, map(paths.on_path, _TOOLS))
    readable, variables = [*paths.readable(None, folder), "/usr/include", "/usr/local/include"], {}
    for tool in tools:
        readable += paths.installation(tool)
        prefix = Path(tool).resolve().parents[1]
        if Path(tool).resolve().parent.name == "bin" and not paths.is_users_own(prefix):
            parts = _PARTS + _GO_PARTS * (prefix / "src/runtime").is_dir()
            readable += [*(str(prefix / part) for part in parts), *glob(f"{prefix}/*-linux-gnu")]
        if os.path.exists(os.path.join(os.path.dirname(tool), "rustup")):
            home = variables["RUSTUP_HOME"] = os.environ.get(
                "RUSTUP_HOME", str(Path.home() / ".rustup")
            )
            readable += [f"{home}/toolchains", f"{home}/settings.toml"]
    return Command(argv, tuple(dict.fromkeys(readable)), _QUIET | finding(tools) | variables)
