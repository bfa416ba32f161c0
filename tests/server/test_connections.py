"""Links that stall, idle or come through a proxy; and when an upload is taken to have arrived."""

import asyncio
import resource
import socket
import threading
from contextlib import ExitStack

import httpx
import psutil
import pytest
import uvicorn
from harness import bot_source, wait_until
from servers import QUICK, Client, Server
from starlette.responses import Response
from uvicorn.protocols.http.h11_impl import H11Protocol

from arena.competition import uploads
from arena.server.connections import Connection
from arena.store.jobs import Jobs, UploadRequest

pytestmark = pytest.mark.slow


def test_an_upload_that_came_in_time_counts_however_long_we_keep_it_waiting(serve, monkeypatch):
    server = serve()
    server.restart(f"{QUICK}server: {{deadline: {server.clock.after(20)}}}")
    ada = server.member("ada")
    admit = uploads.admit_upload
    monkeypatch.setattr(
        uploads, "admit_upload", lambda *given: server.clock.skip(60) or admit(*given)
    )
    sent = server.clock()
    assert ada.upload().status_code == 202
    assert Jobs(server.database, UploadRequest).find(1).asked < sent + 20
    assert ada.upload().status_code == 403


def test_two_stalled_uploads_do_not_hold_up_a_third(arena):
    with Server(arena, QUICK, "--jobs", 1) as server, ExitStack() as stack:
        ada = server.member("ada")
        stalled = []
        for _ in range(2):
            link = stack.enter_context(socket.create_connection(("127.0.0.1", server.port), 20))
            link.sendall(
                f"POST /api/v1/submissions HTTP/1.1\r\nHost: x\r\nContent-Length: 9000\r\n"
                f"Authorization: Bearer {ada.token}\r\nExpect: 100-continue\r\n"
                "Content-Type: multipart/form-data; boundary=x\r\n\r\n".encode()
            )
            assert b"100 Continue" in link.recv(100)  # so it is being read
            stalled.append(link)
        assert ada.submit()["status"] == "accepted"
        assert stalled[0].recv(12).endswith(b"400")


@pytest.mark.parametrize("hard", [1024, 4096])
def test_a_thousand_idle_connections_keep_nobody_out(arena, hard):
    soft, own_hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2048), own_hard))
    server = Server(arena, QUICK, "--jobs", 1)
    with ExitStack() as stack:
        server.start(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (1024, hard)))
        stack.push(server)
        ada = server.member("ada")
        for _ in range(1030):
            address = ("127.0.0.1", server.port)
            stack.enter_context(socket.create_connection(address, 20, ("127.0.0.2", 0)))
        assert server.client().get("/").status_code == 200
        assert ada.submit(bot_source())["status"] == "accepted"
        assert psutil.Process(server.process.pid).rlimit(resource.RLIMIT_NOFILE)[0] == hard
    assert not server.errors()


@pytest.mark.parametrize("sent", [b"", b"GET / HTTP/1.1\r\n"], ids=["nothing", "half a request"])
@pytest.mark.parametrize("protocol", [Connection, H11Protocol], ids=["ours", "the control"])
def test_an_idle_connection_is_closed_but_not_one_that_waits_for_us(monkeypatch, protocol, sent):
    async def slow_page(scope, receive, send):
        await asyncio.sleep(0.15)
        await Response("late")(scope, receive, send)

    monkeypatch.setattr(Connection, "patience", 0.05)
    server = uvicorn.Server(
        uvicorn.Config(slow_page, http=protocol, lifespan="off", log_config=None)
    )
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = listener.getsockname()
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            with (
                socket.create_connection(address) as idle,
                socket.create_connection(address) as busy,
            ):
                idle.sendall(sent)
                busy.sendall(b"GET / HTTP/1.1\r\nHost: x\r\n\r\n")
                assert busy.recv(12).endswith(b"200")
                assert len(server.server_state.connections) == (1 if protocol is Connection else 2)
        finally:
            server.should_exit = True
            thread.join()


@pytest.mark.parametrize("key", ["proxy: 127.0.0.2", "signup: invite"], ids=["named", "not named"])
def test_visitors_behind_a_proxy_on_another_host_are_told_apart(arena, key):
    with Server(arena, f"{QUICK}server: {{{key}}}", "--jobs", 1) as server:
        transport = httpx.HTTPTransport(local_address="127.0.0.2")
        proxy = Client(base_url=server.url, transport=transport, trust_env=False)
        form = {"csrf": proxy.csrf(), "rules": "none such"}

        def ask_for_a_table(visitor):
            return proxy.post(
                "/play/new", data=form, headers={"x-forwarded-for": visitor}
            ).status_code

        wait_until(lambda: ask_for_a_table("192.0.2.1") == 429)
        assert ask_for_a_table("192.0.2.2") == (400 if "proxy" in key else 429)


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("multipart/form-data; boundary=x", b"not a form"),
        ("multipart/form-data; boundary=x", b"--x\r\nno colon\r\n\r\n"),
        ("multipart/form-data; boundary=x", b"--x\r\nContent-Disposition: form-data\r\n\r\n"),
        (
            "multipart/form-data; boundary=x; charset=none",
            b'--x\r\nContent-Disposition: form-data; name="a"\r\n\r\nb\r\n--x--',
        ),
        ("multipart/form-data", b""),
    ],
)
def test_a_damaged_form_is_refused(serve, kind, body):
    ada = serve().member("ada")
    answer = ada.post("/api/v1/submissions", content=body, headers={"content-type": kind})
    assert answer.status_code == 400 and set(answer.json()) == {"error"}
