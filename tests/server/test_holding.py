"""Kills, a full disk, a proxy and a cluster."""

import os
import random
import re
import shutil
import signal
import socket
import ssl
import subprocess
import time
from contextlib import closing, suppress

import pytest
from clusters import Cluster
from harness import ROOT, Shell, bot_source, mounted, wait_until
from processes import alive, children, descendants
from servers import PASSWORD, QUICK, Client, Server

pytestmark = pytest.mark.slow


def test_killed_at_twenty_random_moments_it_loses_nothing(arena):
    rng, uploads, seen = random.Random(16), [], {}
    with Server(arena, QUICK + "server: {uploads_per_day: 99}", "--jobs", 1) as server:
        ada = server.member("ada")
        for number in range(20):
            uploads.append(ada.upload(bot_source(top=f"'{number}'")).json()["id"])
            time.sleep(rng.uniform(0, 1.5))
            seen |= {one["match"]: one for one in ada.api("matches")["matches"]}
            family = descendants(server.process.pid)
            if number % 5 == 4:  # the worker alone, which is started again
                os.kill(children(server.process.pid)[0], signal.SIGKILL)
            else:
                server.stop(signal.SIGKILL)
            wait_until(lambda family=family: not any(map(alive, family)), 5)
            if number % 5 != 4:
                server.start()
            else:
                wait_until(lambda: children(server.process.pid))
        assert [ada.verdict(id)["version"] for id in uploads] == list(range(1, 21))
        server.wait_for_tables("ada", version=20)
        now = {one["match"]: one for one in ada.api("matches", limit=1000)["matches"]}
        assert seen and all(now[number] == one for number, one in seen.items())
        ada.upload(bot_source("import time; time.sleep(0.5)"))
        family = descendants(server.process.pid)
        assert server.stop(signal.SIGTERM) == 0
        wait_until(lambda: not any(map(alive, family)), 5)
    assert "all agree" in arena("verify", "ladder").stdout


def test_on_a_full_disk_it_refuses_uploads_and_keeps_serving(tmp_path):
    arena = Shell(tmp_path)
    with (
        mounted(arena.home, "-t", "tmpfs", "-o", "size=40m", "none") as disk,
        Server(arena, QUICK, "--jobs", 1) as server,
    ):
        ada = server.member("ada")
        assert ada.submit()["status"] == "accepted"
        for spare in (3 << 20, -1 << 20):
            with suppress(OSError), (disk / f"filler{spare}").open("wb") as file:
                file.write(bytes(max(0, shutil.disk_usage(disk).free - spare)))
            answer = ada.upload()
            assert answer.status_code == 507 and "disk is nearly full" in answer.json()["error"]
        wait_until(lambda: "disk" in server.errors())
        assert all(ada.get(page).status_code == 200 for page in ("/", "/me", "/api/v1/matches"))
        for filler in disk.glob("filler*"):
            filler.unlink()
        assert ada.submit(bot_source(top="'after'"))["version"] == 2
        server.wait_for_tables("ada", version=2)


def test_behind_nginx_with_tls_as_the_manual_has_it(arena):
    folder = arena.folder
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    words = (
        "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=swoop -keyout privkey.pem -out "
        "fullchain.pem"
    )
    subprocess.run(
        [*words.split(), "-addext", "subjectAltName=IP:127.0.0.1"],
        cwd=folder,
        check=True,
        capture_output=True,
    )
    url = f"https://127.0.0.1:{port}"
    with Server(arena, f"{QUICK}server: {{url: '{url}'}}", "--jobs", 1) as server:
        block = re.search(
            r"```nginx\n(.*?)```", (ROOT / "docs/hosting/running-the-server.md").read_text(), re.S
        )[1]
        block = block.replace("443", f"127.0.0.1:{port}").replace(":8000", f":{server.port}")
        block = block.replace("/etc/letsencrypt/live/swoop.example.edu", str(folder))
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        temp = "".join(f"{kind}_temp_path {folder};" for kind in kinds)
        top = f"daemon off; master_process off; pid {folder}/pid; events {{}}"
        arena.write("nginx.conf", f"{top} http {{ {temp} {block} }}")
        with subprocess.Popen(
            ["/usr/sbin/nginx", "-e", "stderr", "-c", folder / "nginx.conf"]
        ) as nginx:
            try:
                wait_until((folder / "pid").exists)
                trust = ssl.create_default_context(cafile=folder / "fullchain.pem")
                link, client = (
                    server.link("ada"),
                    Client(base_url=url, verify=trust, trust_env=False),
                )
                answer = client.send_form(link, link, password=PASSWORD)
                assert link.startswith(url) and "Secure" in answer.headers["set-cookie"]
                assert client.send_form(link, password=PASSWORD).status_code == 404
                arena.write("ada/bot.py", bot_source())
                (folder / "ada/weights").write_bytes(random.Random(1).randbytes(3 << 20))
                env = {
                    "ARENA_TOKEN": arena("token", "ada").stdout,
                    "SSL_CERT_FILE": "fullchain.pem",
                }
                assert (
                    "accepted" in arena("push", "ada", "--server", url, env=arena.env | env).stdout
                )
            finally:
                nginx.terminate()


def test_the_ladder_plays_on_a_cluster(arena):
    with closing(Cluster(arena.folder / "cluster")) as cluster:
        cluster.worker("far")
        with Server(arena, QUICK, "--cluster", cluster.address) as server:
            server.member("ada").submit()
            server.wait_for_tables("ada")
            number = server.visitor.api("matches", bot="ada")["matches"][0]["match"]
            assert server.visitor.api(f"matches/{number}")["worker"] is None
    assert {record["worker"].split()[0] for record in arena.records("ladder")} == {"far"}
