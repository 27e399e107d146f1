"""Calling Odoo's models: by JSON-2 on 19, and by JSON-RPC before that."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import httpx2
from django.core.cache import cache

from automation.ledgers import http
from automation.ledgers.http import Json
from automation.ledgers.interface import Declined, Fault, NoAnswer, SignedOut, Unavailable
from automation.models import Connection

OLDEST, JSON_2 = 17, 19
KEY_REFUSED = "Odoo does not accept this API key. Make a new one, and connect again."
# These are raised on purpose, with a message for the user, and roll the call back.
DECLINING = ("UserError", "ValidationError", "AccessError", "MissingError", "RedirectWarning")


class Rpc(ABC):
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.address = connection.address.rstrip("/")
        self.known: dict[str, Json] = {}
        self.context: dict[str, Any] = {"active_test": False}
        if connection.company:
            self.context["allowed_company_ids"] = [int(connection.company)]

    @cached_property
    def version(self) -> int:
        def ask() -> int:
            info = self._rpc("/web/webclient/version_info", {})["server_version_info"]
            return int(str(info[0]).removeprefix("saas~"))

        version: int = self.remembered("version", ask)
        if version < OLDEST:
            raise Declined(f"This is Odoo {version}. Ledgerlane needs Odoo {OLDEST} or later.")
        return version

    def has(self, model: str, field: str) -> bool:
        """Fields come and go with Odoo's version, its installed apps and the user's rights."""
        fields = self.remembered(
            model, lambda: [*self.call(model, "fields_get", attributes=["type"])]
        )
        return field in fields

    def remembered(self, name: str, ask: Callable[[], Json]) -> Json:
        """For what hardly ever changes. It is asked for once in ten minutes."""
        if name not in self.known:
            whose = f"{self.address} {self.connection.database} {self.connection.login}"
            whose += f" {self.connection.secret}"
            key = f"odoo:{hashlib.sha256(whose.encode()).hexdigest()}:{name}"
            self.known[name] = cache.get_or_set(key, ask, 600)
        return self.known[name]

    @property
    def user(self) -> int:
        return int(self.remembered("user", lambda: self.call("res.users", "context_get")["uid"]))

    def is_in(self, group: str) -> bool:
        """Not remembered, since someone who has just been told to change it will retry at once."""
        return bool(self.call("res.users", "has_group", [self.user], group_ext_id=group))

    @abstractmethod
    def call(self, model: str, method: str, ids: Sequence[int] = (), /, **named: Any) -> Json: ...

    @abstractmethod
    def _post(self, path: str, body: Json) -> Json: ...

    def create(self, model: str, values: dict[str, Any], **context: Any) -> int:
        return int(self.call(model, "create", vals_list=[values], context=context)[0])

    def find(self, model: str, domain: list[Any], fields: dict[str, Any], limit: int = 0) -> Json:
        """Records in the order of their ids. `fields` is as `spec` makes it."""
        query = {"domain": domain, "specification": fields, "order": "id", "limit": limit or None}
        return self.call(model, "web_search_read", **query, count_limit=1)["records"]

    def _rpc(self, path: str, parameters: dict[str, Any]) -> Json:
        body = {"jsonrpc": "2.0", "method": "call", "id": 1, "params": parameters}
        answer = self._post(path, body)
        if "jsonrpc" not in answer:
            raise NoAnswer("That address answered, but it is not Odoo's.")
        if "error" in answer:
            raise _error(answer["error"].get("data", {}))
        return answer.get("result")


class KeyRpc(Rpc):
    def __init__(self, client: httpx2.Client, connection: Connection) -> None:
        super().__init__(connection)
        self.client = client

    def call(self, model: str, method: str, ids: Sequence[int] = (), /, **named: Any) -> Json:
        named["context"] = self.context | named.get("context", {})
        if self.version >= JSON_2:
            return self._json_2(model, method, named | ({"ids": ids} if ids else {}))
        # The older door takes ids, and the values to create, only by position.
        on_records = bool(ids) or method == "web_save"
        by_position = (
            [ids] if on_records else [named.pop("vals_list")] if method == "create" else []
        )
        sign_in = [self.connection.database, self._user, self.connection.secret]
        arguments = [*sign_in, model, method, by_position, named]
        return self._rpc(
            "/jsonrpc", {"service": "object", "method": "execute_kw", "args": arguments}
        )

    @cached_property
    def _user(self) -> int:
        arguments = [self.connection.database, self.connection.login, self.connection.secret, {}]
        user = self._rpc(
            "/jsonrpc", {"service": "common", "method": "authenticate", "args": arguments}
        )
        if not user:
            raise SignedOut(
                "Odoo does not accept this login and API key. Check both, and connect again."
            )
        return int(user)

    def _json_2(self, model: str, method: str, body: dict[str, Any]) -> Json:
        database = self.connection.database
        headers = {"Authorization": f"Bearer {self.connection.secret}", "X-Odoo-Database": database}
        url = f"{self.address}/json/2/{model}/{method}"
        response = http.send(self.client, "Odoo", "POST", url, json=body, headers=headers)
        if response.status_code == 401:
            raise SignedOut(KEY_REFUSED)
        if response.status_code == 404 and "json" not in response.headers.get("Content-Type", ""):
            raise Unavailable(f"Odoo has no database called {database} that it will open.")
        answer = http.decoded(response, "Odoo")
        if not response.is_success:
            raise _error(answer)
        return answer

    def _post(self, path: str, body: Json) -> Json:
        response = http.send(self.client, "Odoo", "POST", self.address + path, json=body)
        return http.decoded(response, "Odoo")


def _error(details: Json) -> Exception:
    name = str(details.get("name")).rpartition(".")[2]
    message = " ".join(str(details.get("message")).split())[:500]
    if name == "AccessDenied":
        return SignedOut(KEY_REFUSED)
    if name in DECLINING:
        return Declined(f"Odoo declined: {message}")
    return Fault(f"Odoo had a fault of its own: {message}")


def spec(names: str, **related: dict[str, Any]) -> dict[str, Any]:
    """The fields to read. A relation in `names` comes as its id, and one in `related` in full."""
    return {name: {} for name in names.split()} | {k: {"fields": v} for k, v in related.items()}
