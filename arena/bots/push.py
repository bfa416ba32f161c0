"""Send a bot to a server, and wait for its verdict. Nothing of the bot runs here."""

import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

import httpx
import msgspec

from arena.bots.archives import write_zip
from arena.bots.entry import default_name, path_of, read_entry
from arena.bots.samples import SAMPLE, sample
from arena.errors import CheckFailed, Invalid, MachineTrouble, NotSignedIn
from arena.records import Notice

_PATIENCE = 120  # seconds for which the server may be away, as it is when it restarts


class Verdict(msgspec.Struct):
    id: int
    status: str
    reason: str | None = None
    bot: str | None = None
    version: int | None = None
    hash: str | None = None


class _Server(NamedTuple):
    client: httpx.Client

    def ask(self, method: str, path: str, **more: Any) -> Verdict:
        address = self.client.base_url.copy_with(path="", userinfo=b"")
        try:
            answer = self.client.request(method, path, **more)
            if answer.is_success:
                return msgspec.json.decode(answer.content, type=Verdict)
            problem = msgspec.json.decode(answer.content, type=dict[str, str])["error"]
        except httpx.HTTPError as error:
            raise MachineTrouble(
                f"{address} cannot be reached: {error}. Check the address."
            ) from None
        except (msgspec.DecodeError, KeyError):
            advice = "Check the address, and the size of your bot."
            if answer.next_request:
                advice = f"It has moved to {answer.next_request.url.copy_with(path='')}."
            raise MachineTrouble(
                f"{address} answered {answer.status_code} {answer.reason_phrase}, and not "
                f"as a Swoop Arena server does. {advice}"
            ) from None
        if answer.status_code == httpx.codes.UNAUTHORIZED:
            raise NotSignedIn(f"The server does not take the token in ARENA_TOKEN. {problem}")
        if answer.is_server_error:
            raise MachineTrouble(problem)
        raise CheckFailed(problem)


def push_bot(
    word: str, url: str, token: str, milestone: str | None, home: Path, notice: Notice
) -> Verdict:
    if not (token.isascii() and token.isprintable() and token):
        raise Invalid(
            "Put your token in ARENA_TOKEN. Make one on your account's page at the server."
        )
    try:
        base = httpx.URL(url.strip())
    except httpx.InvalidURL:
        base = httpx.URL()
    if base.scheme not in ("http", "https") or not base.host:
        raise Invalid(f'"{url}" is not an address. Write it like https://swoop.example.edu.')
    path = sample(word) if word.startswith(SAMPLE) else path_of(word, Path())
    entry = read_entry(path, [home], for_a_zip=True)
    for remark in entry.remarks:
        notice(remark)
    headers = {"Authorization": f"Bearer {token}"}
    with (
        httpx.Client(base_url=base.join("/api/v1"), headers=headers, timeout=120) as client,
        tempfile.TemporaryFile() as packed,
    ):
        write_zip(entry.files, packed)
        server = _Server(client)
        name = f"{default_name(path)}.zip"
        fields = {"milestone": milestone} if milestone else {}
        verdict = server.ask("POST", "/submissions", data=fields, files={"file": (name, packed)})
        notice(f"Sent as submission {verdict.id}. Waiting for its check.")
        return _wait_for_check(server, verdict)


def _wait_for_check(server: _Server, verdict: Verdict) -> Verdict:
    last_heard = time.monotonic()
    while verdict.status in ("queued", "checking"):
        if verdict.reason:  # the server has set it aside
            raise MachineTrouble(f"{verdict.reason} Its verdict will be on your page there.")
        time.sleep(0.5)
        try:
            verdict = server.ask("GET", f"/submissions/{verdict.id}")
            last_heard = time.monotonic()
        except MachineTrouble as error:
            if time.monotonic() > last_heard + _PATIENCE:
                raise MachineTrouble(
                    f"{error} The upload is stored. See its verdict there."
                ) from None
    return verdict
