"""Setting up the firm's mailbox."""

from typing import Any

from django import forms
from django.db import transaction

from invoices.intake.imap import start_from_now
from invoices.models import Mailbox
from tenants import audit
from tenants.forms import secret_for
from tenants.models import Member
from tenants.refusals import Refusal

NEEDED = {
    Mailbox.Way.IMAP: ("host", "username", "password"),
    Mailbox.Way.POSTMARK: (),
    Mailbox.Way.MAILGUN: ("signing_key",),
}
IDENTITY = {"way", "host", "username"}


class MailboxForm(forms.ModelForm[Mailbox]):
    port = forms.IntegerField(min_value=1, max_value=65535, initial=993)

    class Meta:
        model = Mailbox
        fields = [
            "address",
            "way",
            "host",
            "port",
            "security",
            "username",
            "password",
            "signing_key",
        ]
        widgets = {
            name: forms.PasswordInput({"autocomplete": "new-password"})
            for name in ("password", "signing_key")
        }
        help_texts = dict.fromkeys(widgets, "Leave it empty to keep the one that is saved.")

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        values["signing_key"] = values.get("signing_key") or self.instance.signing_key
        values["password"] = secret_for(self, "password", sent_to="host")
        for name in NEEDED.get(values.get("way", ""), ()):
            if not values.get(name):
                self.add_error(name, "This is needed for mail to arrive that way.")
        if not values.get("signing_key", "").isascii():
            self.add_error("signing_key", "Copy the key exactly as Mailgun shows it.")
        return values


def set_up(form: MailboxForm, *, by: Member) -> bool:
    """Saves settings only if they work. Otherwise the form says why not."""
    mailbox, before = form.instance, Mailbox.objects.first()
    if not form.is_valid():
        return False
    if mailbox.way == Mailbox.Way.IMAP:
        try:
            start_from_now(mailbox)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
            return False
        if before and not IDENTITY & set(form.changed_data):
            # Mail that came while the old password did not work is still to be collected.
            mailbox.uid_validity, mailbox.last_uid = before.uid_validity, before.last_uid
    mailbox.problem = ""
    with transaction.atomic():
        mailbox.save()
        was = audit.values_of(before) if before else {}
        audit.record("set up email at", mailbox, by=by, before=was, after=audit.values_of(mailbox))
    return True
