from anymail.exceptions import AnymailConfigurationError, AnymailWebhookValidationFailure
from anymail.webhooks.mailgun import MailgunInboundWebhookView
from anymail.webhooks.postmark import PostmarkInboundWebhookView
from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from invoices.intake.email import address_of, change_address, deliver, settle_stray
from invoices.intake.mailbox import MailboxForm, set_up
from invoices.models import Mailbox, StrayEmail
from tenants.access import MemberRequest, requires
from tenants.firms.current import absolute_url
from tenants.models import Ability, Business
from tenants.pages import page_of
from tenants.refusals import Refusal

WEBHOOK_USER = "ledgerlane"
# Postmark takes 35 MB of attachments, and posts them in base64.
LARGEST_POST = 80 * 1024 * 1024


class StrayForm(forms.Form):
    business = forms.ModelChoiceField(Business.objects.all(), to_field_name="slug")


@never_cache
@requires(Ability.MANAGE)
def email(request: MemberRequest) -> HttpResponse:
    form = MailboxForm(request.POST or None, instance=Mailbox.objects.first())
    if form.is_bound and set_up(form, by=request.member):
        messages.success(request, "Saved. Email to the addresses below will be read.")
        return redirect("email")
    context = {"form": form, "strays": page_of(request, StrayEmail.objects.order_by("-pk"))}
    if mailbox := Mailbox.objects.first():
        url = absolute_url(reverse("email-webhook"))
        context |= {
            "mailbox": mailbox,
            "webhook": url.replace("://", f"://{WEBHOOK_USER}:{mailbox.webhook_secret}@"),
            "addresses": [(each, address_of(each, mailbox)) for each in request.member.businesses],
        }
    return render(request, "invoices/email.html", context)


@require_POST
@requires(Ability.MANAGE)
def new_address(request: MemberRequest, business: Business) -> HttpResponse:
    change_address(business=business, by=request.member)
    messages.success(request, f"{business} has a new address. Email to the old one will wait here.")
    return redirect("email")


@require_POST
@requires(Ability.MANAGE)
def stray(request: MemberRequest, pk: int) -> HttpResponse:
    form, is_discarded = StrayForm(request.POST), "discard" in request.POST
    if not form.is_valid() and not is_discarded:
        raise Refusal("Choose the business that the email is for.")
    business = None if is_discarded else form.cleaned_data["business"]
    settle_stray(email_id=pk, business=business, by=request.member)
    return redirect("email")


@csrf_exempt
@require_POST
def webhook(request: HttpRequest) -> HttpResponse:
    """Anymail checks and parses the post. It is answered only once the email is stored."""
    mailbox = get_object_or_404(Mailbox.objects.exclude(way=Mailbox.Way.IMAP))
    secret = f"{WEBHOOK_USER}:{mailbox.webhook_secret}"
    provider = (
        MailgunInboundWebhookView(webhook_secret=secret, webhook_signing_key=mailbox.signing_key)
        if mailbox.way == Mailbox.Way.MAILGUN
        else PostmarkInboundWebhookView(webhook_secret=secret)
    )
    try:
        provider.run_validators(request)
        if request.content_type == "application/json":
            # Django's own limit on a body is meant for forms, and this sender is now known.
            request._body = request.read(LARGEST_POST)
        events = provider.parse_events(request)
    except AnymailWebhookValidationFailure:
        return HttpResponse(status=401, headers={"WWW-Authenticate": 'Basic realm="email"'})
    except (AnymailConfigurationError, AttributeError, KeyError, TypeError, ValueError):
        return HttpResponseBadRequest("This is not an inbound email.")
    for event in events:
        deliver(event.message.as_bytes(), recipient=event.message.envelope_recipient or "")
    Mailbox.objects.update(checked_at=timezone.now())
    return HttpResponse()
