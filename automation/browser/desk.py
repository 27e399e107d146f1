"""One connection's browser context, with its gate, its tabs and its passwords."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Self
from urllib.parse import urlsplit

from playwright.async_api import Browser, BrowserContext, Error

from automation.browser.gate import Gate, Site
from automation.browser.passwords import Passwords, masking_script
from automation.browser.tabs import Tabs
from automation.browser.wire import HEIGHT, WIDTH

MOST_TYPED_PASSWORDS = 50


@dataclass(frozen=True)
class Tenancy:
    """Whose desk it is. A desk serves again only if all of this is the same."""

    firm: str
    connection: int
    sign_in: str
    ledger: Site
    sites: frozenset[Site]
    password: str = field(repr=False)


@dataclass
class Desk:
    tenancy: Tenancy
    context: BrowserContext
    gate: Gate
    tabs: Tabs
    passwords: Passwords
    has_signed_in: bool = False
    typed: int = 0

    @classmethod
    async def set_up(cls, browser: Browser, tenancy: Tenancy) -> Self:
        gate = Gate(tenancy.sites)
        # Without this rule, Chromium goes round a proxy to reach this machine.
        proxy: Any = {"server": await gate.open(), "bypass": "<-loopback>"}
        try:
            context = await browser.new_context(
                proxy=proxy, viewport={"width": WIDTH, "height": HEIGHT}, accept_downloads=False
            )
            desk = cls(tenancy, context, gate, Tabs(context), Passwords(tenancy.password))
            await context.expose_binding("ledgerlanePassword", desk._learn)
            known = [tenancy.password] if tenancy.password else []
            await context.add_init_script(masking_script(tenancy.ledger.host, known))
        except BaseException:
            gate.shut()
            raise
        return desk

    async def clear_away(self) -> None:
        # First, because a ledger may save a half-filled form as its page closes.
        self.gate.shut()
        with suppress(Error):
            await self.context.close()

    async def _learn(self, source: dict[str, Any], password: object) -> None:
        """A password that a person typed is hidden from then on, as the connection's own is."""
        is_new = isinstance(password, str) and password not in self.passwords
        if is_new and self.typed < MOST_TYPED_PASSWORDS:
            self.typed += 1
            self.passwords.add(text := str(password)[:500])
            host = urlsplit(source["frame"].url).hostname or ""
            await self.context.add_init_script(masking_script(host, [text]))
