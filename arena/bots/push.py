"""Send a bot to a server, and wait for its verdict. Nothing of the bot runs here."""

import tempfile
import time
from pathlib import Path

import msgspec

from arena.bots.archives import write_zip
from arena.bots.entry import default_name, path_of, read_entry
from arena.bots.samples import SAMPLE, sample
from arena.bots.server_client import Server, connected
from arena.errors import MachineTrouble
from arena.records import Notice

_PATIENCE = 120  # seconds for which the server may be away, as it is when it restarts


class Verdict(msgspec.Struct):
    id: int
    status: str
    reason: str | None = None
    bot: str | None = None
    version: int | None = None
    hash: str | None = None


def push_bot(
    word: str, url: str, token: str, milestone: str | None, home: Path, notice: Notice
) -> Verdict:
    with connected(url, token) as server, tempfile.TemporaryFile() as packed:
        path = sample(word) if word.startswith(SAMPLE) else path_of(word, Path())
        entry = read_entry(path, [home], for_a_zip=True)
        for remark in entry.remarks:
            notice(remark)
        write_zip(entry.files, packed)
        name = f"{default_name(path)}.zip"
        fields = {"milestone": milestone} if milestone else {}
        verdict = server.ask(
            "POST", "/submissions", Verdict, data=fields, files={"file": (name, packed)}
        )
        notice(f"Sent as submission {verdict.id}. Waiting for its check.")
        return _wait_for_check(server, verdict)


def _wait_for_check(server: Server, verdict: Verdict) -> Verdict:
    last_heard = time.monotonic()
    while verdict.status in ("queued", "checking"):
        if verdict.reason:  # the server has set it aside
            raise MachineTrouble(f"{verdict.reason} Its verdict will be on your page there.")
        time.sleep(0.5)
        try:
            verdict = server.ask("GET", f"/submissions/{verdict.id}", Verdict)
            last_heard = time.monotonic()
        except MachineTrouble as error:
            if time.monotonic() > last_heard + _PATIENCE:
                raise MachineTrouble(
                    f"{error} The upload is stored. See its verdict there."
                ) from None
    return verdict
