"""A daily email to each member who has something waiting."""

import datetime as dt
import logging
from smtplib import SMTPException

from django.core.mail import send_mail
from django.db.models import Count
from django.template.loader import render_to_string
from django.urls import reverse
from django_scopes import scope

from autopilot.workbench.filters import WAITING
from invoices.models import Bill, Question
from tenants.access import business_ids
from tenants.firms.current import absolute_url, current_firm
from tenants.models import Ability, Member, Role

logger = logging.getLogger(__name__)


def send_digests(today: dt.date) -> None:
    """At most one a day to each member, however often this runs."""
    due = Member.objects.filter(wants_digest=True, user__is_active=True).exclude(
        digest_sent_on=today
    )
    for member in due.select_related("user"):
        with scope(business=business_ids(member)):
            body = digest_for(member)
        if not due.filter(pk=member.pk).update(digest_sent_on=today) or not body:
            continue
        subject = " ".join(f"Waiting for you at {current_firm()}".split())
        try:
            send_mail(subject, body, None, [member.user.email])
        except (OSError, SMTPException):
            logger.exception("A digest could not be sent. It will be tried again.")
            Member.objects.filter(pk=member.pk).update(digest_sent_on=None)


def digest_for(member: Member) -> str | None:
    questions, queues = [], []
    if member.role == Role.CLIENT:
        questions = list(Question.objects.filter(closed_at=None))
    if member.may(Ability.REVIEW):
        waiting = Bill.objects.filter(state__in=WAITING).values_list("business__name")
        queues = list(waiting.annotate(Count("pk")).order_by("business__name"))
    if not questions and not queues:
        return None
    links = {"home": absolute_url(reverse("home")), "account": absolute_url(reverse("account"))}
    return render_to_string(
        "autopilot/digest.txt", {"questions": questions, "queues": queues, **links}
    )
