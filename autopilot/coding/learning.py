"""Keeps a business's precedents and its ranker in step with its books."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from django.db import transaction
from django.db.models import Exists, OuterRef

from autopilot.backtest.replay import Answer, Replay, lines_when_due
from autopilot.coding import books, ranker
from autopilot.coding.entries import Booked
from autopilot.coding.grounds import Origin
from autopilot.coding.history import past_lines
from autopilot.coding.stored import as_text
from autopilot.models import Phrase, Precedent, Study, Trial
from autopilot.models.coding import CONFIRMED
from autopilot.policy.versions import policy_for
from invoices.imports.storing import analyse, copy_rows
from invoices.models import Account, Bill, BillLine
from tenants.businesses import take_turn
from tenants.models import Business

# Few enough that no bill waits long for its turn behind an import.
BILLS_AT_ONCE = 300
COPIED = (
    *("account_id", "bill_id", "position", "line_count", "supplier_id", "net", "wording"),
    *("reference", "bill_net", "quantity", "tax_code_id", "origin"),
)


@transaction.atomic
def remember(business: Business, bill_ids: Sequence[int]) -> None:
    """Makes these bills' precedents what the bills now say, or none if they cannot teach."""
    take_turn(business)
    old = Precedent.objects.filter(business=business, bill__in=bill_ids)
    old_phrases = list(old.values_list("phrase", flat=True))
    old.delete()
    bills = list(books.booked(books.teaching(business).filter(pk__in=bill_ids)))
    phrase_ids = _phrases(business, (each for each in bills if each.origin != Origin.AUTOPILOT))
    rows = [
        (
            *(getattr(line, name) for name in COPIED),
            *(list(line.tracking_ids), bill.entry.date),
            None if bill.origin == Origin.AUTOPILOT else phrase_ids[phrase],
        )
        for bill in bills
        for line, phrase in zip(past_lines(bill), bill.entry.phrases, strict=True)
    ]
    copy_rows(
        Precedent, [*COPIED, "tracking_ids", "date", "phrase_id"], rows, business_id=business.pk
    )
    in_use = Exists(Precedent.objects.filter(phrase=OuterRef("pk")))
    Phrase.objects.filter(pk__in=old_phrases).exclude(in_use).delete()


def catch_up(business: Business) -> int:
    """After bills were written in bulk. Returns how many it had to look at again."""
    # Compared here, as the database plans a join badly on rows that it has only just been given.
    published = books.published(business).order_by("date", "pk")
    bill_ids = dict.fromkeys(published.values_list("pk", flat=True))
    compared = ("bill", "position", "account", "tax_code")
    lines = set(BillLine.objects.filter(business=business).values_list(*compared))
    teaching = bill_ids.keys() - {bill for bill, _, account, _ in lines if account is None}
    learned = set(Precedent.objects.filter(business=business).values_list(*compared))
    stale = {line[0] for line in learned ^ {line for line in lines if line[0] in teaching}}
    ids = [*(stale - bill_ids.keys()), *(pk for pk in bill_ids if pk in stale)]
    for batch, at in enumerate(range(0, len(ids), BILLS_AT_ONCE), 1):
        # Each time that it has doubled, or the queries would be planned for empty tables.
        if len(ids) > BILLS_AT_ONCE and batch.bit_count() == 1:
            analyse(Precedent, Phrase, *((Bill, BillLine) if batch == 1 else ()))
        remember(business, ids[at : at + BILLS_AT_ONCE])
    return len(ids)


def claim_study(business: Business) -> bool:
    """Whether the history has grown enough to learn the ranker afresh. It says so only once."""
    take_turn(business)
    study, _ = Study.objects.defer("trees").get_or_create(
        business=business, defaults={"version": ranker.VERSION}
    )
    lines = Precedent.objects.filter(CONFIRMED, business=business).count()
    if lines < study.lines_when_due and study.version == ranker.VERSION:
        return False
    cleared = {} if study.version == ranker.VERSION else {"slopes": [], "trees": b"", "lines": 0}
    Study.objects.filter(pk=study.pk).update(
        version=ranker.VERSION, lines_when_due=lines_when_due(lines), **cleared
    )
    return True


def replay_of(business: Business, *, strict: bool = False) -> Replay:
    names = dict(Account.objects.filter(business=business).values_list("pk", "name"))
    return Replay(names, policy_for(business).policy, strict=strict)


def study(
    business: Business, bills: Sequence[Booked], on_bill: Callable[[], None] = lambda: None
) -> list[Answer]:
    """Replays the confirmed bills, and keeps the ranker and the record that this ends with."""
    replay, answers = replay_of(business), []
    for answer in replay.play(bills):
        answers.append(answer)
        on_bill()
    learned = replay.ranker
    kept = {
        "version": ranker.VERSION,
        "slopes": list(learned.slopes),
        "trees": learned.trees,
        "examples": learned.examples,
        "lines": replay.lines_when_learned,
        "lines_when_due": lines_when_due(replay.lines_when_learned),
    }
    with transaction.atomic():
        take_turn(business)
        Study.objects.update_or_create(business=business, defaults=kept)
        _keep_trials(business, answers)
    if len(answers) > BILLS_AT_ONCE:
        analyse(Trial)
    return answers


def _keep_trials(business: Business, answers: Sequence[Answer]) -> None:
    """A bill that was really proposed on keeps that trial."""
    untried = Bill.objects.filter(business=business, trial=None)
    revisions = dict(untried.values_list("pk", "revision"))
    trials = (
        Trial(
            business=business,
            bill_id=entry.id,
            date=entry.date,
            supplier_id=entry.supplier_id,
            stored_codings=each.codings,
            score=each.score,
            passed=each.watched,
            wrong=not each.right,
            revision=revisions[entry.id],
        )
        for each in answers
        if (entry := each.bill.entry).id in revisions
    )
    while batch := list(islice(trials, 2000)):
        Trial.objects.bulk_create(batch)


def _phrases(business: Business, bills: Iterable[Booked]) -> dict[str, int]:
    texts = list(dict.fromkeys(phrase for bill in bills for phrase in bill.entry.phrases))
    known = Phrase.objects.filter(business=business, text__in=texts).values_list("text", "pk")
    ids = dict(known)
    if new := [(text, as_text(text)) for text in texts if text not in ids]:
        copy_rows(Phrase, ["text", "embedding"], new, business_id=business.pk)
        ids = dict(known.all())
    return ids
