"""Two OpenID Connect providers on loopback: npm's real one, and one that misbehaves to order."""

import json
import subprocess
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from authlib.oauth2.rfc7636 import create_s256_code_challenge
from harness import ROOT
from joserfc import jwt
from joserfc.jwk import ECKey

CLIENT, SECRET = "swoop", "the client's s3cret+/="


@contextmanager
def real_provider(port, redirect_uri):
    words = [Path(__file__).with_name("provider.mjs"), ROOT / ".venv", port, CLIENT, SECRET]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(["node", *map(str, words), redirect_uri], **pipes) as process:
        try:
            while (line := process.stdout.readline()) != b"ready\n":
                assert line, "the provider did not start"
            yield process
        finally:
            process.kill()


class WaywardProvider(ThreadingHTTPServer):
    """It signs whatever it is told to, which no real one would."""

    discovery = "/.well-known/openid-configuration"
    secret_goes_in = "header"

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.issuer = f"http{'s' if tls else ''}://127.0.0.1:{self.server_port}"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.redirects = {}
        self.other_keys = []
        self.userinfo = None
        self.answering = threading.Event()
        self.answering.set()
        self.waiting = 0
        self.new_key()
        self._grants = {}
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def close(self):
        self.answering.set()
        self.shutdown()
        self.server_close()

    def new_key(self):
        self.key = self.signing_key = ECKey.generate_key(auto_kid=True)

    def grant(self, address, **claims):
        """Gives the query that the browser would come back with."""
        asked = dict(parse_qsl(urlsplit(address).query))
        now = int(time.time())
        usual = {"iss": self.issuer, "aud": CLIENT, "iat": now, "exp": now + 300}
        code = f"code-{len(self._grants)}"
        self._grants[code] = (asked["code_challenge"], usual | {"nonce": asked["nonce"]} | claims)
        return {"code": code, "state": asked["state"]}

    def answer(self, path, form):
        if path == "/keys":
            return 200, {"keys": [*self.other_keys, self.key.as_dict(private=False)]}
        if path == "/userinfo":
            return 200, self.userinfo
        if path == self.discovery:
            ends = {"authorization_endpoint": "/auth", "token_endpoint": "/token"}
            ends |= {"jwks_uri": "/keys", "issuer": ""}
            if self.userinfo:
                ends["userinfo_endpoint"] = "/userinfo"
            return 200, {name: self.issuer + end for name, end in ends.items()}
        if path != "/token":
            return 404, "nothing"
        if self.secret_goes_in != ("form" if "client_secret" in form else "header"):
            return 401, {"error": "invalid_client", "error_description": f"{SECRET} is wrong"}
        challenge, claims = self._grants.get(form["code"], (None, None))
        if create_s256_code_challenge(form["code_verifier"]) != challenge:
            return 400, {"error": "invalid_grant"}
        token = jwt.encode({"alg": "ES256", "kid": self.key.kid}, claims, self.signing_key)
        return 200, {"id_token": token, "access_token": "unused"}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.waiting += 1
        self.server.answering.wait(60)
        body = self.rfile.read(int(self.headers.get("content-length", 0))).decode()
        status, answer = self.server.answer(self.path, dict(parse_qsl(body)))
        target = self.server.redirects.get(self.path)
        self.send_response(302 if target else status)
        if target:
            self.send_header("location", target)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    do_POST = do_GET

    def log_message(self, *_):
        pass
