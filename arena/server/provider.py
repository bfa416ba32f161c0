"""Our side of OpenID Connect's code flow, with PKCE.

Nothing of the provider's is kept between sign-ins, so new keys or addresses work at once. Authlib
is imported only when it is used, so that a table on one's own machine needs no cryptography.
"""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import quote

import httpx
import msgspec

from arena.bots.server_client import authorities
from arena.competition.campus import Identity
from arena.errors import Forbidden, Invalid, Unreachable, printable
from arena.events.spec import SignOnSpec

_SECRET = "ARENA_SSO_SECRET"
_PATIENCE = 5  # seconds, for each step
_CLOCKS_DIFFER = 120  # seconds
_ALGORITHMS = [f"{kind}{bits}" for kind in ("RS", "PS", "ES") for bits in (256, 384, 512)]
# The second is Shibboleth's, which has the first only if its operators have added it.
_DISCOVERY = ("/.well-known/openid-configuration", "/idp/profile/oidc/configuration")
_MOST_REDIRECTS = 5
_VERIFIED = ("email_verified", "xms_edov")  # the second is Microsoft's word for it
_MEANWHILE = "Try again in a while. If you have a password here, that still works."


class _Metadata(msgspec.Struct):
    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str
    userinfo_endpoint: str | None = None
    token_endpoint_auth_methods_supported: tuple[str, ...] = ("client_secret_basic",)


class _Tokens(msgspec.Struct):
    id_token: str
    access_token: str


def client_secret() -> str:
    if secret := os.environ.get(_SECRET, "").strip():
        return secret
    raise Invalid(f"`sso` needs the client's secret. Put it in the environment, as {_SECRET}.")


class Flow:
    """One sign-in. Its state, nonce and verifier all follow from a seed in the browser's cookie."""

    def __init__(self, spec: SignOnSpec, redirect_uri: str, seed: str) -> None:
        self._spec = spec
        self._redirect_uri = redirect_uri
        self.state, self._nonce, self._verifier = (
            hashlib.sha256(f"{use}/{seed}".encode(errors="replace")).hexdigest()
            for use in ("state", "nonce", "verifier")
        )

    def address(self) -> str:
        """Where the browser is to go."""
        from authlib.oauth2.rfc6749.parameters import prepare_grant_uri
        from authlib.oauth2.rfc7636 import create_s256_code_challenge

        with _talking() as client:
            return prepare_grant_uri(
                self._metadata(client).authorization_endpoint,
                self._spec.client_id,
                "code",
                redirect_uri=self._redirect_uri,
                scope="openid email profile",
                state=self.state,
                nonce=self._nonce,
                code_challenge=create_s256_code_challenge(self._verifier),
                code_challenge_method="S256",
            )

    def identity(self, code: str) -> Identity:
        with _talking() as client:
            metadata = self._metadata(client)
            tokens = self._exchange(client, metadata, code)
            claims = self._checked_claims(client, metadata, tokens)
            # Okta's token has the address, and only its userinfo says whether that is verified.
            is_unsure = self._is_address(claims) and claims.keys().isdisjoint(_VERIFIED)
            if (is_unsure or self._spec.claim not in claims) and metadata.userinfo_endpoint:
                bearer = {"authorization": f"Bearer {tokens.access_token}"}
                more = client.get(metadata.userinfo_endpoint, headers=bearer).raise_for_status()
                if more.json()["sub"] != claims["sub"]:
                    raise refusal("the provider's userinfo is of another person than its token")
                claims = more.json() | claims
        verified = [word.lower() for key in _VERIFIED for word in _words(claims.get(key))]
        return Identity(
            subject=f"{metadata.issuer} {claims['sub']}",
            claims=_words(claims.get(self._spec.claim)),
            is_unverified=self._is_address(claims) and "false" in verified,
            name=" ".join(_words(claims.get("name"))[:1]),
            offered=sorted(claims),
        )

    def _is_address(self, claims: dict[str, Any]) -> bool:
        addresses = {word.lower() for word in _words(claims.get("email"))}
        return any(word.lower() in addresses for word in _words(claims.get(self._spec.claim)))

    def _metadata(self, client: httpx.Client) -> _Metadata:
        issuer = self._spec.issuer.rstrip("/")
        for path in _DISCOVERY:
            answer = self._following(client, issuer + path)
            if not answer.is_client_error:
                break
        try:
            if answer.is_server_error:
                answer.raise_for_status()
            metadata = msgspec.json.decode(answer.content, type=_Metadata)
        except msgspec.DecodeError:
            raise Unreachable(
                f"There is no OpenID configuration under {issuer}. The organiser must correct "
                "`issuer`."
            ) from None
        if metadata.issuer.rstrip("/") != issuer:
            raise Unreachable(
                f"The provider calls itself {printable(metadata.issuer):.200}, and not {issuer}. "
                "The organiser must correct `issuer`."
            )
        for address in (metadata.token_endpoint, metadata.jwks_uri, metadata.userinfo_endpoint):
            self._require_https(address or issuer)
        return metadata

    def _following(self, client: httpx.Client, address: str) -> httpx.Response:
        answer = client.get(address)
        for _ in range(_MOST_REDIRECTS):
            if not answer.next_request:
                break
            self._require_https(str(answer.next_request.url))
            answer = client.send(answer.next_request)
        return answer

    def _require_https(self, address: str) -> None:
        """Only an issuer on this very machine can be without it."""
        url, issuer = httpx.URL(address), httpx.URL(self._spec.issuer)
        if url.scheme != "https" and (url.scheme, url.host) != (issuer.scheme, issuer.host):
            raise Unreachable(
                f"The provider points to {printable(address):.200}, which is not https. The "
                "organiser must ask its operators to mend that."
            )

    def _exchange(self, client: httpx.Client, metadata: _Metadata, code: str) -> _Tokens:
        """A provider lists the ways to send the secret, but may allow a client only one of them."""
        form = {
            "grant_type": "authorization_code",
            "code": code,
            "redirect_uri": self._redirect_uri,
            "code_verifier": self._verifier,
        }
        client_id, secret = self._spec.client_id, client_secret()
        login = (quote(client_id, safe=""), quote(secret, safe=""))
        ways: list[dict[str, Any]] = [
            {"data": form, "auth": login},
            {"data": form | {"client_id": client_id, "client_secret": secret}},
        ]
        if "client_secret_basic" not in metadata.token_endpoint_auth_methods_supported:
            ways.reverse()
        answer = client.post(metadata.token_endpoint, **ways[0])
        if answer.status_code == 401 or (answer.is_client_error and "_client" in answer.text):
            second = client.post(metadata.token_endpoint, **ways[1])
            answer = second if second.is_success else answer
        if answer.is_client_error and answer.text.lstrip().startswith("{"):
            why = f"{answer.json().get('error')}: {answer.json().get('error_description', '')}"
            for hidden in filter(None, (secret, login[1], code, self._verifier)):
                why = why.replace(hidden, "…")
            raise refusal(why)
        return msgspec.json.decode(answer.raise_for_status().content, type=_Tokens)

    def _checked_claims(
        self, client: httpx.Client, metadata: _Metadata, tokens: _Tokens
    ) -> dict[str, Any]:
        from authlib.common.errors import AuthlibBaseError
        from authlib.oidc.core import CodeIDToken
        from joserfc import jwt
        from joserfc.errors import JoseError
        from joserfc.jwk import KeySet, import_key
        from joserfc.jws import JWSRegistry

        keys = []
        for key in self._following(client, metadata.jwks_uri).raise_for_status().json()["keys"]:
            with suppress(JoseError, ValueError, LookupError):  # one of a kind that we do not know
                keys.append(import_key(key))
        client_id = self._spec.client_id
        try:
            registry = JWSRegistry(algorithms=_ALGORITHMS, strict_check_header=False)
            token = jwt.decode(tokens.id_token, KeySet(keys), registry=registry)
            claims = CodeIDToken(
                token.claims,
                token.header,
                {
                    "iss": {"essential": True, "values": [metadata.issuer]},
                    "aud": {"essential": True, "values": [client_id]},
                },
                {"nonce": self._nonce, "client_id": client_id, "access_token": tokens.access_token},
            )
            claims.validate(leeway=_CLOCKS_DIFFER)
        except (JoseError, AuthlibBaseError) as error:
            raise refusal(str(error)) from None
        return dict(claims)


def _words(claim: object) -> list[str]:
    """A claim that comes from a directory may be a list."""
    values = claim if isinstance(claim, list) else [claim]
    return [str(value) for value in values if value not in (None, "")]


def refusal(why: str) -> Forbidden:
    words = " ".join(printable(why).split()).rstrip(":.")
    return Forbidden(f"The campus sign-in failed ({words:.300}). Try again, or tell the organiser.")


@contextmanager
def _talking() -> Iterator[httpx.Client]:
    try:
        with httpx.Client(timeout=_PATIENCE, verify=authorities()) as client:
            yield client
    except httpx.HTTPStatusError as error:
        where, status = error.request.url.copy_with(query=None), error.response.status_code
        raise Unreachable(
            f"The campus sign-in answered {status} at {where}. {_MEANWHILE}"
        ) from None
    except httpx.HTTPError as error:
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            raise Unreachable(
                f"This server does not trust the certificate of {error.request.url.host} "
                f"({error}). If the campus has its own authority, the organiser can name its file "
                "in SSL_CERT_FILE."
            ) from None
        why = f"{type(error).__name__}, at {error.request.url.host}"
        raise Unreachable(f"The campus sign-in does not answer ({why}). {_MEANWHILE}") from None
    except msgspec.ValidationError as error:
        raise Unreachable(f"The campus sign-in's answer cannot be read: {error}.") from None
    except (ValueError, LookupError, TypeError, AttributeError, httpx.InvalidURL):
        raise Unreachable(f"The campus sign-in's answer cannot be read. {_MEANWHILE}") from None
