"""Bots in other languages, built from source with the real toolchains."""

import shutil
import subprocess
from pathlib import Path

import pytest
from harness import ROOT

pytestmark = pytest.mark.slow
RIVALS = ("sample:greedy", "sample:random", "--seed", "1")


@pytest.mark.parametrize("language", ["javascript", "java", "cpp", "rust", "go", "csharp"])
def test_each_template_passes_and_plays_sensibly(arena, language):
    if language == "csharp":
        shutil.copytree(ROOT / "sample_bots/csharp", arena.folder / "ada")
    else:
        arena("new", "ada", "--language", language)
    assert "PASS" in arena("check", "ada", "--rules", "open").stdout
    arena.write("small.yaml", "rules: {target: 100}\nlimits: {memory_mb: 128}")
    found = arena("compare", "ada", "sample:random", "--event", "small.yaml", "--seed", "1")
    assert "better" in found.stdout.lower() and "fault" not in found.stdout.lower()


@pytest.mark.parametrize("language", ["javascript", "java", "cpp", "rust", "go"])
def test_a_starter_names_a_parameter_that_its_manifest_has_lost(arena, language):
    arena("new", "ada", "--language", language)
    manifest = arena.folder / "ada/bot.yaml"
    manifest.write_text(manifest.read_text().replace("face_up:", "faceup:"))
    assert "bot.yaml has no parameter face_up" in arena("check", "ada", status=1).stdout


def java_bot(arena, statements):
    arena("new", "ada", "--language", "java")
    source = arena.folder / "ada/Bot.java"
    start = "public class Bot {"
    assert start in source.read_text()
    source.write_text(source.read_text().replace(start, start + statements))


def test_javas_heap_follows_the_limit_and_not_the_host(arena):
    java_bot(
        arena,
        """
        static byte[][] held = new byte[600][];
        static { for (int n = 0; n < 9000; n++) held[n % 600] = new byte[100_000]; }
        """,
    )
    arena.write("small.yaml", "limits: {memory_mb: 256}")
    assert "PASS" in arena("check", "ada", "--event", "small.yaml").stdout


def test_a_jdk_from_a_tarball(arena):
    jdk = arena.folder / "home/jdk"
    installed = Path(shutil.which("javac")).resolve().parents[1]
    skipped = shutil.ignore_patterns("jmods", "src.zip", "docs", "man", "legal")
    shutil.copytree(installed, jdk, ignore=skipped, ignore_dangling_symlinks=True)
    arena.env |= {"HOME": str(jdk.parent), "PATH": f"{jdk}/bin:{arena.env['PATH']}"}
    java_bot(
        arena,
        """static { System.err.println(System.getProperty("java.home"));
        new java.security.SecureRandom().nextInt(); }""",
    )
    shown = arena("match", "ada", *RIVALS, "--prints").stdout
    assert str(jdk) in shown and "FAULT" not in shown


def test_jeromq_is_told_to_use_stdio(arena):
    arena.write(
        "ada/Bot.java",
        """
        public class Bot { public static void main(String[] words) {
            var socket = org.zeromq.ZMQ.context(1).socket(org.zeromq.ZMQ.REP);
            socket.bind(System.getenv("ARENA_ENDPOINT"));
        } }
        """,
    )
    shutil.copy("/usr/share/java/jeromq.jar", arena.folder / "ada")
    arena.write(
        "ada/bot.yaml",
        "build: [javac, -cp, jeromq.jar, Bot.java]\ncommand: [java, -cp, '.:jeromq.jar', Bot]",
    )
    arena.write("quick.yaml", "limits: {start_ms: 3000}")
    shown = " ".join(arena("check", "ada", "--event", "quick.yaml", status=1).stdout.split())
    assert "`transport: stdio`" in shown and "--debug" not in shown


def test_a_dotnet_that_is_shipped_in_the_bot(arena):
    folder = shutil.copytree(ROOT / "sample_bots/csharp", arena.folder / "source")
    quiet = {"HOME": str(arena.folder), "DOTNET_CLI_TELEMETRY_OPTOUT": "1"}
    quiet |= {
        "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
        "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
    }
    words = ["dotnet", "build", "--disable-build-servers", "-o", "../ada", "-p:NuGetAudit=false"]
    subprocess.run(words, cwd=folder, env=arena.env | quiet, check=True, capture_output=True)
    installed = Path(shutil.which("dotnet")).resolve().parent
    for part in ("host", "shared/Microsoft.NETCore.App"):
        shutil.copytree(installed / part, arena.folder / "ada/net" / part)
    shutil.copy(installed / "dotnet", arena.folder / "ada/net")
    for command in ("[net/dotnet, Bot.dll]", "[./Bot]"):
        arena.write("ada/bot.yaml", f"command: {command}\ntransport: stdio")
        assert "FAULT" not in arena("match", "ada", *RIVALS).stdout


def test_a_failed_assert_under_musl_is_an_abort(arena):
    arena.write("ada/bot.c", "#include <assert.h>\nint main() { assert(0); }")
    arena.write("ada/bot.yaml", "build: [musl-gcc, -static, -o, bot, bot.c]\ncommand: [./bot]")
    shown = arena("check", "ada", status=1).stdout
    assert "Abort" in shown and "Segmentation" not in shown
