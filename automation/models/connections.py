from typing import ClassVar

from django.db import models
from django.urls import reverse
from django.utils import timezone

from automation.ledgers.kinds import KINDS, LedgerKind
from invoices.content import PaidWith
from invoices.models import Account
from tenants.models import BusinessManager, BusinessRecord
from tenants.secrets import EncryptedTextField


class SharedRecord(BusinessRecord):
    """A row of which a worker and a person may each be changing different fields."""

    class Meta:
        abstract = True

    def store(self, **values: object) -> None:
        for name, value in values.items():
            setattr(self, name, value)
        self.save(update_fields=list(values))


class Purpose(models.TextChoices):
    """What a connection needs an account for. The first four are `PaidWith`."""

    BANK = "bank", "Paid by bank"
    CARD = "card", "Paid by card"
    CASH = "cash", "Paid in cash"
    OWNER = "owner", "Paid by the owner"
    FEE = "fee", "Bank fees"
    EXCHANGE = "exchange", "Exchange differences"
    WRITE_OFF = "write_off", "Discounts and write-offs"
    OVERPAID = "overpaid", "Overpayments to recover"

    @property
    def is_paid_from(self) -> bool:
        return self.value in set(PaidWith)


class GrantQuerySet(models.QuerySet["Grant"]):
    def unused(self) -> "GrantQuerySet":
        """By any business of the firm, whichever are in scope."""
        return self.exclude(pk__in=Connection._base_manager.exclude(grant=None).values("grant"))


class Grant(models.Model):
    """OAuth tokens. Xero keeps one set for a person, however many businesses they connect."""

    kind = models.CharField(max_length=20)
    # The vendor's id for whoever, or whatever, the tokens belong to.
    holder = models.CharField(max_length=100)
    access_token = EncryptedTextField()
    refresh_token = EncryptedTextField()
    expires_at = models.DateTimeField()

    objects = GrantQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "holder"], name="one_grant")]

    def __str__(self) -> str:
        return f"{self.kind} grant"


class ConnectionQuerySet(models.QuerySet["Connection"]):
    def current(self) -> "ConnectionQuerySet":
        return self.filter(state__in=Connection.CURRENT)


ConnectionManager = BusinessManager.from_queryset(ConnectionQuerySet)


class Connection(SharedRecord):
    """A business's way into its ledger."""

    class State(models.TextChoices):
        CHOOSING = "choosing", "Waiting for a choice of company"
        IMPORTING = "importing", "Bringing in the books"
        CONNECTED = "connected"
        ENDED = "ended", "Disconnected"

    CURRENT = (State.IMPORTING, State.CONNECTED)

    kind = models.CharField(max_length=20)
    state = models.CharField(max_length=10, choices=State, default=State.CHOOSING)
    # The company, organisation or realm: the ledger's id for it, and its name.
    company = models.CharField(max_length=100, blank=True)
    company_name = models.TextField(blank=True)
    # While choosing: the name of each company that the sign-in can open, by its id.
    companies = models.JSONField(default=dict, editable=False)

    address = models.URLField(blank=True)
    database = models.CharField(max_length=100, blank=True)
    login = models.CharField(max_length=200, blank=True)
    # A sign-in is this key or password, or else a grant.
    secret = EncryptedTextField(blank=True)
    grant = models.ForeignKey(Grant, models.SET_NULL, null=True, editable=False, related_name="+")

    # A spreadsheet on the web, in which the browser agent looks up each bill's order.
    order_sheet = models.URLField(max_length=500, blank=True)
    as_drafts = models.BooleanField("publish as drafts", default=False)
    # An account's id for each `Purpose`.
    accounts = models.JSONField(default=dict, editable=False)

    # How far each feed has been read, and the feeds that this round of sync has still to read.
    cursors = models.JSONField(default=dict, editable=False)
    unread_feeds = models.JSONField(default=list, editable=False)
    sync_due_at = models.DateTimeField(default=timezone.now, editable=False)
    synced_at = models.DateTimeField(null=True, editable=False)
    sync_problem = models.TextField(blank=True, editable=False)

    # Why the ledger is being left alone, until when, and after how many failures in a row.
    problem = models.TextField(blank=True, editable=False)
    paused_until = models.DateTimeField(null=True, editable=False)
    failures = models.PositiveIntegerField(default=0, editable=False)
    signed_out = models.BooleanField(default=False, editable=False)
    # Counts the calls for a worker. Only the latest is answered.
    shift = models.PositiveBigIntegerField(default=0, editable=False)

    objects: ClassVar[ConnectionManager["Connection"]] = ConnectionManager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["business"],
                condition=models.Q(state__in=["importing", "connected"]),
                name="one_ledger",
            )
        ]

    def __str__(self) -> str:
        return self.ledger.title

    def get_absolute_url(self) -> str:
        return reverse("ledger", args=[self.business.slug])

    @property
    def ledger(self) -> LedgerKind:
        return KINDS[self.kind]

    @property
    def is_signing_in(self) -> bool:
        """A browser has yet to try the password or, with a `problem`, has failed to get in."""
        return self.state == self.State.CHOOSING and (not self.companies or bool(self.problem))

    def ledger_id(self, ref: str) -> str:
        """A ref as orders and payments keep it, distinct from any earlier ledger's."""
        return f"{self.pk}:{ref}"

    def ref_in(self, ledger_id: str) -> str:
        return ledger_id.partition(":")[2] if ledger_id.startswith(self.ledger_id("")) else ""

    def account_for(self, purpose: str) -> Account | None:
        return Account.objects.filter(pk=self.accounts.get(purpose), archived=False).first()


class Link(BusinessRecord):
    """Says that one of our records is this one in the ledger."""

    class Kind(models.TextChoices):
        ACCOUNT = "account"
        TAX_CODE = "tax_code"
        TRACKING = "tracking"
        SUPPLIER = "supplier"
        BILL = "bill"

    connection = models.ForeignKey(Connection, models.CASCADE, related_name="links", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind)
    record_id = models.BigIntegerField()
    ref = models.CharField(max_length=200)
    # A person mapped our record onto this ref, which already has a record of its own.
    is_alias = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["connection", "kind", "record_id"], name="link_record"),
            models.UniqueConstraint(
                fields=["connection", "kind", "ref"],
                condition=models.Q(is_alias=False),
                name="link_ref",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.ref}"
