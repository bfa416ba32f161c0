"""Our side of OpenID Connect's code flow, with PKCE.

Nothing of the provider's is kept between sign-ins, so new keys or addresses work at once. Authlib
is imported only when it is used, so that a table on one's own machine needs no cryptography.
"""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import quote

import httpx
import msgspec

from arena.api.visit import Identity
from arena.errors import Forbidden, Invalid, Unreachable, printable
from arena.events.spec import SignOnSpec

_SECRET = "ARENA_SSO_SECRET"
_PATIENCE = 5  # seconds, for each step
_CLOCKS_DIFFER = 120  # seconds
_ALGORITHMS = [f"{kind}{bits}" for kind in ("RS", "PS", "ES") for bits in (256, 384, 512)]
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
            if self._spec.claim not in claims and metadata.userinfo_endpoint:
                bearer = {"authorization": f"Bearer {tokens.access_token}"}
                more = client.get(metadata.userinfo_endpoint, headers=bearer).raise_for_status()
                if more.json()["sub"] == claims["sub"]:
                    claims = more.json() | claims
        claim = str(claims.get(self._spec.claim) or "")
        # xms_edov is Microsoft's word for it.
        verified = (str(claims.get(key)).lower() for key in ("email_verified", "xms_edov"))
        is_address = claim.lower() == str(claims.get("email")).lower()
        return Identity(
            subject=f"{metadata.issuer} {claims['sub']}",
            claim=claim,
            is_unverified=is_address and "false" in verified,
            name=str(claims.get("name") or ""),
        )

    def _metadata(self, client: httpx.Client) -> _Metadata:
        issuer = self._spec.issuer.rstrip("/")
        answer = client.get(f"{issuer}/.well-known/openid-configuration").raise_for_status()
        metadata = msgspec.json.decode(answer.content, type=_Metadata)
        if metadata.issuer.rstrip("/") != issuer:
            raise Unreachable(
                f"The provider calls itself {printable(metadata.issuer):.200}, and not {issuer}. "
                "The organiser must correct `issuer`."
            )
        return metadata

    def _exchange(self, client: httpx.Client, metadata: _Metadata, code: str) -> _Tokens:
        form = {
            "grant_type": "authorization_code",
            "code": code,
            "redirect_uri": self._redirect_uri,
            "code_verifier": self._verifier,
        }
        if "client_secret_basic" in metadata.token_endpoint_auth_methods_supported:
            login = (quote(self._spec.client_id, safe=""), quote(client_secret(), safe=""))
            answer = client.post(metadata.token_endpoint, data=form, auth=login)
        else:
            form |= {"client_id": self._spec.client_id, "client_secret": client_secret()}
            answer = client.post(metadata.token_endpoint, data=form)
        if answer.is_client_error:
            raise refusal(str(answer.json().get("error")))
        return msgspec.json.decode(answer.raise_for_status().content, type=_Tokens)

    def _checked_claims(
        self, client: httpx.Client, metadata: _Metadata, tokens: _Tokens
    ) -> dict[str, Any]:
        from authlib.common.errors import AuthlibBaseError
        from authlib.oidc.core import CodeIDToken
        from joserfc import jwt
        from joserfc.errors import JoseError
        from joserfc.jwk import KeySet
        from joserfc.jws import JWSRegistry

        keys = client.get(metadata.jwks_uri).raise_for_status().json()
        client_id = self._spec.client_id
        try:
            registry = JWSRegistry(algorithms=_ALGORITHMS, strict_check_header=False)
            token = jwt.decode(tokens.id_token, KeySet.import_key_set(keys), registry=registry)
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


def refusal(why: str) -> Forbidden:
    return Forbidden(
        f"The campus sign-in failed ({printable(why):.200}). Try again, or tell the organiser."
    )


@contextmanager
def _talking() -> Iterator[httpx.Client]:
    try:
        with httpx.Client(timeout=_PATIENCE) as client:
            yield client
    except httpx.HTTPError as error:
        why = type(error).__name__
        raise Unreachable(f"The campus sign-in does not answer ({why}). {_MEANWHILE}") from None
    except (ValueError, LookupError, TypeError, AttributeError, httpx.InvalidURL):
        raise Unreachable(f"The campus sign-in's answer cannot be read. {_MEANWHILE}") from None
