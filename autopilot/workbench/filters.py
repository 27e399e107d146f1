"""Which bills a list shows, and in what order. The bill's page walks the same list."""

from typing import Any

from django import forms
from django.db.models import F, OrderBy, QuerySet
from django.http import QueryDict

from autopilot import search
from autopilot.router import Risk
from invoices.models import Bill
from matching.findings import Code
from tenants.models import Member

WAITING = [Bill.State.NEEDS_REVIEW, Bill.State.BLOCKED, Bill.State.PUBLISH_FAILED]
MOST_URGENT_FIRST: list[OrderBy] = [
    F("review__risk").desc(nulls_last=True),
    F("due_date").asc(nulls_last=True),
    F("review__concern").desc(),
    F("pk").asc(),
]


def _choice(label: str, *choices: tuple[Any, Any]) -> forms.ChoiceField:
    widget = forms.Select({"aria-label": label})
    return forms.ChoiceField(choices=choices, required=False, widget=widget)


class BillFilter(forms.Form):
    """A filter that is not understood is left out."""

    q = forms.CharField(required=False, max_length=200)
    state = _choice("State", ("", "Waiting"), ("all", "Every state"), *Bill.State.choices)
    risk = _choice("Risk", ("", "Any risk"), *((each.value, each.name.title()) for each in Risk))
    finding = _choice("Finding", ("", "Any finding"), *((each.value, each.label) for each in Code))
    assignee = _choice("Assigned to", ("", "Anyone's"), ("me", "Mine"), ("none", "Unassigned"))
    client = forms.SlugField(required=False)

    def __init__(self, query: QueryDict, member: Member) -> None:
        super().__init__(query)
        self.member = member
        self.is_valid()
        self.chosen = {name: value for name, value in self.cleaned_data.items() if value}

    @property
    def query(self) -> str:
        """What a link adds to its address to stay in this list."""
        query = QueryDict(mutable=True)
        query.update(self.chosen)
        return f"?{query.urlencode()}" if query else ""

    @property
    def is_queue(self) -> bool:
        return self.chosen.get("state", WAITING[0]) in WAITING

    def bills(self) -> QuerySet[Bill]:
        """Of every business that the member sees, whichever is in scope."""
        chosen, businesses = self.chosen, self.member.businesses
        if "client" in chosen:
            businesses = businesses.filter(slug=chosen["client"])
        bills = Bill.objects.with_scope(
            business=list(businesses.values_list("pk", flat=True))
        ).all()
        if chosen.get("state") != "all":
            bills = bills.filter(state__in=[chosen["state"]] if "state" in chosen else WAITING)
        if "risk" in chosen:
            bills = bills.filter(review__risk=chosen["risk"])
        if "finding" in chosen:
            bills = bills.filter(review__codes__contains=[chosen["finding"]])
        if "assignee" in chosen:
            bills = bills.filter(
                review__assignee=self.member if chosen["assignee"] == "me" else None
            )
        bills = search.matching(bills, chosen.get("q", ""))
        return bills.order_by(*MOST_URGENT_FIRST) if self.is_queue else bills.order_by("-pk")
