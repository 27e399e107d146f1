"""The verbs that connect a ledger, look after the connection and end it."""

from collections.abc import Collection, Mapping
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from django.db import transaction
from django.utils import timezone
from django.utils.module_loading import import_string

from automation import remedies
from automation.jobs import call_worker, dispatch, revoke, try_password
from automation.ledgers import http
from automation.ledgers.kinds import ways_into
from automation.ledgers.oauth import App
from automation.models import Connection, Grant, Obstacle, OutboxEntry, SavedSignIn
from automation.publishing import outcomes
from invoices.models import Account
from tenants import audit, live
from tenants.addresses import allowed_address, check_url
from tenants.businesses import take_turn
from tenants.models import Business, Member
from tenants.refusals import Conflict, Refusal

State = Connection.State
SIGN_IN = ("kind", "login", "secret", "grant")


def connect_by_key(*, business: Business, kind: str, by: Member, **sign_in: str) -> Connection:
    """`sign_in` has the address, database, login and secret."""
    _require_private(sign_in["address"], "key")
    return _begin(Connection(business=business, kind=kind, **sign_in), by)


@transaction.atomic
def connect_by_password(*, business: Business, kind: str, by: Member, **sign_in: str) -> Connection:
    """Takes the same as `connect_by_key`. A browser then tries it, where a person can watch."""
    _require_private(sign_in["address"], "password")
    Connection.objects.filter(state=State.CHOOSING).delete()
    connection = Connection.objects.create(business=business, kind=kind, **sign_in)
    try_password.enqueue(business, connection.pk, by.pk)
    return connection


def try_sign_in(connection_id: int, *, by: Member) -> None:
    """A refusal is left on the connection, for whoever is waiting. The password is not."""
    waiting = Connection.objects.filter(pk=connection_id, state=State.CHOOSING, problem="")
    if connection := waiting.first():
        try:
            _begin(connection, by)
        except Refusal as refusal:
            waiting.update(problem=str(refusal), secret="")
            SavedSignIn.objects.filter(connection=connection_id).delete()
        live.announce("ledger", connection.business_id)


def _require_private(address: str, secret: str) -> None:
    check_url(address)
    parts = urlsplit(address)
    if parts.scheme == "http" and ip_address(allowed_address(parts.hostname or "")).is_global:
        raise Refusal(f"Over http:// anyone on the way could read the {secret}. Use https://.")


def connect_by_consent(
    *, business: Business, kind: str, answer: Mapping[str, Any], back_to: str, by: Member
) -> Connection:
    """`answer` is the query with which the vendor sent the user back."""
    connection = Connection(business=business, kind=kind)
    with http.client() as client:
        form = {"grant_type": "authorization_code", "code": answer["code"], "redirect_uri": back_to}
        tokens = App.of(kind).tokens(client, **form)
    holder = import_string(f"{connection.ledger.module}.holder")(tokens["access_token"], answer)
    connection.grant, _ = Grant.objects.update_or_create(kind=kind, holder=holder, defaults=tokens)
    return _begin(connection, by)


def _begin(connection: Connection, by: Member) -> Connection:
    """Goes straight on if there is only one company to choose, or the one already connected."""
    connection.companies = import_string(f"{connection.ledger.module}.companies")(connection)
    if not connection.companies:
        raise Refusal(f"That sign-in can open no company in {connection}.")
    current = Connection.objects.current().first()
    with transaction.atomic():
        others = Connection.objects.filter(state=State.CHOOSING).exclude(pk=connection.pk or 0)
        others.delete()
        connection.save(force_update=bool(connection.pk))
        if current or len(connection.companies) == 1:
            company = current.company if current else next(iter(connection.companies))
            return choose_company(connection, company, by=by)
    return connection


@transaction.atomic
def choose_company(chosen: Connection, company: str, *, by: Member) -> Connection:
    """The same books as before take up their old connection, with all its links."""
    take_turn(chosen.business)
    books = {
        "kind__in": ways_into(chosen.kind),
        "address": chosen.address,
        "database": chosen.database,
        "company": company,
    }
    connection = Connection.objects.filter(**books).exclude(pk=chosen.pk).first() or chosen
    if other := Connection.objects.current().exclude(pk=connection.pk).first():
        raise Conflict(
            f"{chosen.business} is connected to {other.company_name}. Disconnect it first."
        )
    if company not in chosen.companies:
        raise Refusal("That sign-in cannot open this company.")
    # Xero lists every organisation that the person has ever connected, for whichever client.
    elsewhere = Connection._base_manager.exclude(business=chosen.business)
    if taken := elsewhere.filter(**books, state__in=Connection.CURRENT).first():
        raise Conflict(
            f"{taken.company_name} is already connected as the books of {taken.business}. "
            f"Choose the company of {chosen.business}, or disconnect it there first."
        )
    connection.store(
        **{name: getattr(chosen, name) for name in SIGN_IN},
        company=company,
        company_name=chosen.companies[company],
        companies={},
        state=State.CONNECTED if connection.synced_at else State.IMPORTING,
        signed_out=False,
    )
    if connection.pk != chosen.pk:
        SavedSignIn.objects.filter(connection=connection).delete()
        SavedSignIn.objects.filter(connection=chosen).update(connection=connection)
    Connection.objects.filter(state=State.CHOOSING).delete()
    audit.record("connected", connection, by=by, after={"company": connection.company_name})
    sync_now(connection)
    return connection


@transaction.atomic
def sync_now(connection: Connection) -> None:
    connection.store(sync_due_at=timezone.now(), paused_until=None, problem="", failures=0)
    call_worker(connection)
    live.announce("ledger", connection.business_id)


@transaction.atomic
def configure(
    connection: Connection,
    *,
    as_drafts: bool,
    accounts: Mapping[str, Account | None],
    order_sheet: str = "",
    by: Member,
) -> None:
    def in_words() -> dict[str, object]:
        chosen = {f"account for {each}": connection.account_for(each) for each in accounts}
        sheet = {"spreadsheet of orders": connection.order_sheet}
        return {"publish as drafts": connection.as_drafts, **sheet, **chosen}

    if order_sheet:
        check_url(order_sheet)
    take_turn(connection.business)
    before = in_words()
    connection.store(
        as_drafts=as_drafts and connection.ledger.has_drafts,
        order_sheet=order_sheet,
        accounts={purpose: each.pk for purpose, each in accounts.items() if each},
    )
    audit.record("changed the settings of", connection, by=by, before=before, after=in_words())
    remedies.retry_all(connection, obstacle=Obstacle.UNMAPPED)


@transaction.atomic
def send_from_register(connection: Connection, entry_ids: Collection[int], *, by: Member) -> int:
    """A bill's adjustments go with it. Returns how many entries set off."""
    take_turn(connection.business)
    register = OutboxEntry.objects.in_register()
    chosen = register.filter(pk__in=entry_ids)
    entries = list((chosen | register.filter(bill__in=chosen.values("bill"))).order_by("pk"))
    for entry in entries:
        dispatch(entry, connection)
    audit.record("sent the register to", connection, by=by, after={"entries": len(entries)})
    call_worker(connection)
    return len(entries)


@transaction.atomic
def disconnect(connection: Connection, *, by: Member) -> None:
    """What is known not to be in the ledger goes to the register. The rest waits for its return."""
    take_turn(connection.business)
    for entry in OutboxEntry.objects.unsent().filter(connection=connection).select_for_update():
        if entry.may_be_in_ledger or entry.kind == OutboxEntry.Kind.AMENDMENT:
            outcomes.failed(entry, f"{connection} was disconnected. Connect it again, and retry.")
        elif entry.state == OutboxEntry.State.SENDING:
            outcomes.registered(entry)
    if connection.grant_id:
        revoke.enqueue(connection.business, connection.grant_id)
    connection.store(state=State.ENDED, secret="", grant=None, problem="")
    SavedSignIn.objects.filter(connection=connection).delete()
    audit.record("disconnected", connection, by=by)
