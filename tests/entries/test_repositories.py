"""Entries from git repositories, with real git: in folders, and from a host on loopback."""

import json
import os
import random
import shlex
import socket
import ssl
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from harness import bot_source, write

from arena.bots.entry import read_entry
from arena.bots.repositories import fetch_entry
from arena.errors import ArenaError

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _own_settings(tmp_path, monkeypatch):
    settings = "[user]\nname = A\nemail = a@example.org\n[init]\ndefaultBranch = main\n"
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(write(tmp_path / "gitconfig", settings)))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")


class Repository:
    def __init__(self, folder):
        self.folder = folder
        self.url = folder.as_uri()
        folder.mkdir(parents=True)
        self.git("init")

    def git(self, *words, **options):
        done = subprocess.run(
            ["git", *map(str, words)], cwd=self.folder, capture_output=True, check=True, **options
        )
        return done.stdout.decode().strip()

    def commit(self, files):
        for name, text in files.items():
            write(self.folder / name, text)
        self.git("add", "-A")
        self.git("commit", "-m", "More")
        return self.git("rev-parse", "HEAD")


@pytest.fixture
def owls(tmp_path):
    """The tag v1 is one commit behind."""
    owls = Repository(tmp_path / "host/owls")
    owls.first = owls.commit({"bot.py": bot_source("1")})
    owls.git("tag", "-a", "v1", "-m", "One")
    owls.last = owls.commit({"bot.py": bot_source("2"), "données/a b.txt": "é\r\n"})
    return owls


class Host(SimpleHTTPRequestHandler):
    """It speaks git's smart protocol. Below /plain it only serves files."""

    def do_GET(self):
        if self.path.startswith("/private"):
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="git"')
            self.end_headers()
        elif self.path.startswith("/plain"):
            self.path = self.path.removeprefix("/plain")
            super().do_GET()
        else:
            self.do_POST()

    def do_POST(self):
        path, _, query = self.path.partition("?")
        request = {
            "GIT_PROJECT_ROOT": self.directory,
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
        }
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        answer = subprocess.run(
            ["git", "http-backend"], input=body, env=os.environ | request, capture_output=True
        ).stdout
        self.send_response(int(answer[8:11]) if answer.startswith(b"Status") else 200)
        self.send_header("Content-Length", len(answer.partition(b"\r\n\r\n")[2]))
        self.flush_headers()
        self.wfile.write(answer)

    def log_message(self, *_):
        pass


@pytest.fixture
def host(tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    make = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test -addext"
    names = "subjectAltName=IP:127.0.0.1"
    subprocess.run(
        [*make.split(), names, "-keyout", key, "-out", certificate], check=True, capture_output=True
    )
    monkeypatch.setenv("GIT_SSL_CAINFO", str(certificate))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(Host, directory=tmp_path / "host")
    ) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield f"https://127.0.0.1:{server.server_port}"
        server.shutdown()


def refusal(word):
    with pytest.raises(ArenaError) as caught:
        fetch_entry(word)
    return str(caught.value)


def program(path, text):
    write(path, f"#!/bin/sh\n{text}\n").chmod(0o755)
    return path


@pytest.mark.parametrize("way", ["file", "https", "plain https", "ssh", "as for scp"])
def test_a_branch_a_tag_or_a_commit_is_fetched(owls, host, way, tmp_path, monkeypatch):
    here = program(tmp_path / "ssh", 'for last; do :; done; exec sh -c "$last"')
    monkeypatch.setenv("GIT_SSH_COMMAND", str(here))  # it runs the host's side on this machine
    owls.git("update-server-info")
    url = {
        "file": owls.url,
        "https": f"{host}/owls/",
        "plain https": f"{host}/plain/owls/.git",
        "ssh": f"ssh://git@127.0.0.1{owls.folder}",
        "as for scp": f"git@127.0.0.1:{owls.folder}",
    }[way]
    latest = fetch_entry(url)
    assert (latest.name, latest.commit) == ("owls", owls.last)
    assert latest.program == read_entry(owls.folder).program
    assert fetch_entry(f"{url}#main").commit == owls.last
    for ref in ("v1", owls.first, owls.first[:7]):
        entry = fetch_entry(f"{url}#{ref}")
        assert (entry.commit, entry.files) == (owls.first, {"bot.py": bot_source("1").encode()})


def test_each_mistake_is_named(owls, host, tmp_path):
    empty = Repository(tmp_path / "empty")
    for word, cause in {
        f"{owls.url}#v1.0": 'no branch or tag "v1.0". Has that been pushed? Did you mean "v1"?',
        f"{owls.url}#--all": 'no branch or tag "--all"',
        f"{owls.url}#{'1' * 40}": "names no one commit",
        f"{owls.url}#": "nothing follows",
        f"{owls.url}s": "no such folder",
        f"{owls.url}/données": "not the top of a git repository",
        "file://owls": "whole path",
        empty.url: "is empty",
        f"{host}/absent": "not found",
        f"{host.replace('https', 'http')}/owls": "starts with https://",
    }.items():
        assert cause in refusal(word)
    owls.git("symbolic-ref", "HEAD", "refs/heads/master")
    assert "no default branch" in refusal(owls.url) and "main, v1" in refusal(owls.url)


def test_a_name_cannot_pass_for_another(owls):
    owls.git("branch", "v1")
    owls.git("branch", owls.first)
    assert "#refs/tags/v1 or #refs/heads/v1" in refusal(f"{owls.url}#v1")
    assert fetch_entry(f"{owls.url}#refs/tags/v1").commit == owls.first
    assert fetch_entry(f"{owls.url}#{owls.first}").commit == owls.first


def test_a_link_is_followed_only_within_the_bot(owls, tmp_path):
    (owls.folder / "same.txt").symlink_to("bot.py")
    owls.commit({})
    assert fetch_entry(owls.url).files["same.txt"] == bot_source("2").encode()
    (owls.folder / "out.txt").symlink_to(write(tmp_path / "private.txt", "private"))
    owls.commit({})
    assert "link out.txt leads outside" in refusal(owls.url)


def test_an_entrys_limits_hold(owls, monkeypatch):
    owls.commit({".venv/zeros": "0" * (3 << 20)})
    monkeypatch.setattr("arena.bots.files.MAX_BYTES", 2 << 20)
    assert "bot.py" in fetch_entry(owls.url).files
    owls.commit({"zeros": "0" * (3 << 20)})
    assert "more than 2 MB" in refusal(owls.url)
    owls.git("rm", "zeros")
    owls.commit({"a/" * 40 + "deep": ""})
    assert "too long" in refusal(owls.url)
    owls.commit({"noise": random.Random(1).randbytes(1 << 20).hex()})
    monkeypatch.setattr("arena.bots.git.MAX_DOWNLOAD", 1 << 19)
    assert "too large to fetch" in refusal(owls.url)
    assert fetch_entry(f"{owls.url}#v1").commit == owls.first


def test_a_host_that_never_answers_is_given_up(monkeypatch):
    monkeypatch.setattr("arena.bots.git.SECONDS", 2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert "within 2 seconds" in refusal(f"https://127.0.0.1:{silent.getsockname()[1]}/owls")
        silent.settimeout(30)
        with silent.accept()[0] as connection:
            connection.settimeout(30)
            assert connection.makefile("rb").read()  # to its end, so git's helper has gone


def test_nobody_is_asked_for_a_password(host, tmp_path, monkeypatch):
    asked = tmp_path / "asked"
    monkeypatch.setenv("SSH_ASKPASS", str(program(tmp_path / "ask", f"touch {asked}; echo x")))
    assert "wants a sign-in" in refusal(f"{host}/private")
    assert not asked.exists()
    subprocess.run(["git", "ls-remote", f"{host}/private"], capture_output=True, timeout=60)
    assert asked.exists()


def test_no_hook_filter_or_submodule_has_its_turn(owls, tmp_path):
    pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n"
    owls.commit({".gitattributes": "*.npy filter=lfs\nbot.py export-ignore", "w.npy": pointer})
    owls.git("update-index", "--add", "--cacheinfo", f"160000,{owls.first},engine")
    owls.git("commit", "-m", "A submodule")
    marks = tmp_path / "filtered", tmp_path / "hooked"
    owls.git("config", "--global", "filter.lfs.smudge", f"touch {marks[0]}; cat")
    hook = program(tmp_path / "hooks/reference-transaction", f"touch {marks[1]}")
    owls.git("config", "--global", "core.hooksPath", hook.parent)
    entry = fetch_entry(owls.url)
    assert entry.files["w.npy"] == pointer.encode()
    assert "not fetched: engine" in entry.remarks[0] and "not fetched: w.npy" in entry.remarks[1]
    assert not any(mark.exists() for mark in marks)
    owls.git("clone", owls.url, tmp_path / "clone")
    assert all(mark.exists() for mark in marks)


def test_a_strangers_settings_are_never_read(owls, monkeypatch):
    write(owls.folder / ".git/config", "git stops at this line")
    assert subprocess.run(["git", "ls-remote", owls.url], capture_output=True).returncode
    monkeypatch.setenv("GIT_DIR", str(owls.folder / ".git"))
    assert fetch_entry(owls.url).commit == owls.last


def test_submit_records_the_commit_and_no_token(owls, host, arena):
    def submit(*words, status=0):
        said = arena("submit", *words, "--format", "json", status=status)
        assert "s3cret" not in said.stdout + said.stderr
        rows = json.loads(said.stdout)["entries"]
        return [(row["bot"], row["status"], row["commit"], row["warnings"]) for row in rows]

    url = host.replace("//", "//ada:s3cret@")
    assert submit(f"{url}/owls#v1", f"{url}/absent", status=1) == [
        ("owls", "accepted", owls.first, []),
        (None, "refused", None, []),
    ]
    assert submit(f"{url}/owls#v1") == [("owls", "unchanged", owls.first, [])]
    assert submit(f"{url}/owls") == [("owls", "accepted", owls.last, [])]
    assert submit(owls.folder, "--name", "path") == [("path", "accepted", None, [])]
    bots = json.loads(arena("bots", "--format", "json").stdout)["bots"]
    assert [one["commit"] for one in bots] == [owls.first, owls.last, None]
    assert owls.first[:7] in arena("bots").stdout
    files = (file for file in arena.home.rglob("*") if file.is_file())
    assert not any(b"s3cret" in file.read_bytes() for file in files)


def test_a_refused_repository_has_a_command_that_shows_its_fault(owls, arena):
    commit = owls.commit({"bot.py": bot_source("raise ValueError('my slip')")})
    said = arena("submit", owls.url, status=1).stdout
    command = shlex.split(said.partition("To see it: arena")[2].splitlines()[0])
    assert command == ["check", f"{owls.url}#{commit}"]
    assert "my slip" in arena(*command, status=1).stdout
    quick = arena("compare", f"{owls.url}#v1", "sample:greedy", "--quick", status=2)
    assert "--no-sandbox" in quick.stderr
