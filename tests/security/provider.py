"""An OpenID Connect provider on loopback, which checks what a real one would."""

import base64
import hashlib
import json
import secrets
import time
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt

from tests.services import serving

CLIENT_ID, CLIENT_SECRET = "ledgerlane", "a secret that only the two of them know"


class Provider:
    """Whoever comes to it is the person in `claims`."""

    def __init__(self):
        self.claims, self.described, self.asked, self.paths = {}, {}, {}, []

    @classmethod
    @contextmanager
    def running(cls):
        provider = cls()
        with serving(provider.respond) as provider.url:
            yield provider

    def respond(self, request, body):
        address = urlsplit(request.path)
        self.paths.append(address.path)
        if address.path == "/authorize":
            asked, code = dict(parse_qsl(address.query)), secrets.token_hex()
            self.asked[code] = asked
            answer = urlencode({"code": code, "state": asked["state"]})
            return 302, {"Location": f"{asked['redirect_uri']}?{answer}"}, b""
        answer = {
            "/.well-known/openid-configuration": self.description,
            "/token": lambda: self.tokens(dict(parse_qsl(body.decode())), request.headers),
            "/userinfo": lambda: {"sub": "7"} | self.claims,
        }.get(address.path, dict)()
        headers = {"Content-Type": "application/json"}
        return 200 if answer else 400, headers, json.dumps(answer).encode()

    def description(self):
        return {
            "issuer": self.url,
            "authorization_endpoint": f"{self.url}/authorize",
            "token_endpoint": f"{self.url}/token",
            "userinfo_endpoint": f"{self.url}/userinfo",
            "jwks_uri": f"{self.url}/keys",
        } | self.described

    def tokens(self, sent, headers):
        asked = self.asked.pop(sent["code"], {})
        digest = hashlib.sha256(sent["code_verifier"].encode()).digest()
        basic = base64.b64encode(f"{CLIENT_ID}:{CLIENT_SECRET}".encode()).decode()
        if not (
            asked.get("code_challenge") == base64.urlsafe_b64encode(digest).decode().rstrip("=")
            and asked["redirect_uri"] == sent["redirect_uri"]
            and (
                sent.get("client_secret") == CLIENT_SECRET
                or headers["Authorization"] == f"Basic {basic}"
            )
        ):
            return {}
        claims = {"iss": self.url, "aud": CLIENT_ID, "sub": "7", "exp": time.time() + 600}
        signed = jwt.encode(claims | self.claims, CLIENT_SECRET)
        return {"access_token": "opaque", "token_type": "Bearer", "id_token": signed}
