import base64
import hashlib
import hmac
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django_scopes import scope
from django_tenants.utils import schema_context

from invoices.intake.email import address_of, deliver
from invoices.models import Bill, Document, Mailbox, StrayEmail
from tenants.models import Role
from tests.invoices.reading.papers import an_einvoice, an_email
from tests.making import OTHER_HOST, a_business, a_member, run_jobs, signed_in, signed_out

FORM = {"address": "bills@north.example", "port": 993, "security": "tls"}


@pytest.fixture
def mailbox(web):
    web.post("/email/", FORM | {"way": "postmark"})
    return Mailbox.objects.get()


def credentials(secret):
    return {"Authorization": "Basic " + base64.b64encode(f"ledgerlane:{secret}".encode()).decode()}


def from_postmark(address, secret, host="north.localhost"):
    # Larger than Django lets a form be.
    content = base64.b64encode(an_einvoice() + b" " * 3_000_000).decode()
    post = {
        "FromFull": {"Email": "sales@harbour.example", "Name": "Harbour"},
        "ToFull": [{"Email": "someone@else.example", "Name": ""}],
        "OriginalRecipient": address,
        "Subject": "Rechnung März",
        "TextBody": "Grüße",
        "Attachments": [{"Name": "a.xml", "ContentType": "application/xml", "Content": content}],
    }
    return signed_out(host).post(
        "/email/inbound/", post, "application/json", headers=credentials(secret)
    )


def test_a_post_from_postmark_becomes_a_bill_once(mailbox, business, web):
    for _ in range(2):
        assert (
            from_postmark(address_of(business, mailbox), mailbox.webhook_secret).status_code == 200
        )
    run_jobs()
    document = Bill.objects.get().document
    assert (document.parent.name, document.emailed_by) == (
        "Rechnung März.eml",
        "Harbour <sales@harbour.example>",
    )
    assert mailbox.webhook_secret in web.get("/email/").text


def test_a_post_needs_its_own_firms_secret(mailbox, business):
    address = address_of(business, mailbox)
    with schema_context("firm_south"):
        Mailbox.objects.create(address="bills@south.example", way="postmark")
    assert from_postmark(address, "guess").status_code == 401
    assert from_postmark(address, mailbox.webhook_secret, OTHER_HOST).status_code == 401
    assert not Document.objects.exists()


@pytest.mark.parametrize("body", ["{", "[]", '{"RecordType": "Bounce"}'])
def test_a_post_that_is_no_email_is_refused(mailbox, body):
    headers = credentials(mailbox.webhook_secret)
    assert (
        signed_out().post("/email/inbound/", body, "application/json", headers=headers).status_code
        == 400
    )


@pytest.mark.parametrize(
    ("key", "status", "bills"), [(b"signing key", 200, 1), (b"forged", 401, 0)]
)
def test_a_post_from_mailgun_must_be_signed(web, business, key, status, bills):
    web.post("/email/", FORM | {"way": "mailgun", "signing_key": "signing key"})
    mailbox = Mailbox.objects.get()
    post = {
        "timestamp": "1",
        "token": "t",
        "signature": hmac.new(key, b"1t", hashlib.sha256).hexdigest(),
        "recipient": address_of(business, mailbox),
        "message-headers": json.dumps([["From", "sales@harbour.example"], ["Subject", "Bill"]]),
        "attachment-count": "1",
        "attachment-1": SimpleUploadedFile("a.xml", an_einvoice(), "application/xml"),
    }
    response = signed_out().post(
        "/email/inbound/", post, headers=credentials(mailbox.webhook_secret)
    )
    run_jobs()
    assert (response.status_code, Bill.objects.count()) == (status, bills)


def test_an_email_reaches_only_the_businesses_that_it_names(mailbox, business):
    others = [a_business("garage"), a_business("florist")]
    with scope(business=others[0]):
        copied = address_of(others[0], mailbox)
    message = an_email(to=f"Café <{address_of(business, mailbox).upper()}>")
    message["Delivered-To"] = copied
    deliver(message.as_bytes())
    with scope(business=[each.pk for each in (business, *others)]):
        assert sorted(each.business.slug for each in Document.objects.all()) == ["cafe", "garage"]


def test_email_to_an_address_that_was_changed_waits_for_an_owner(mailbox, business, web):
    old = address_of(business, mailbox)
    web.post("/b/cafe/address/")
    for subject in ("<b>Wanted</b>", "Unwanted"):
        deliver(an_email({"a.xml": an_einvoice()}, to=old, subject=subject).as_bytes())
    assert not Document.objects.exists()
    assert "&lt;b&gt;Wanted" in web.get("/email/").text

    wanted, unwanted = StrayEmail.objects.order_by("pk")
    web.post(f"/email/stray/{wanted.pk}/", {"business": "cafe"})
    web.post(f"/email/stray/{unwanted.pk}/", {"discard": ""})
    run_jobs()
    assert (Bill.objects.count(), StrayEmail.objects.count()) == (1, 0)


def test_mangled_headers_do_not_stop_a_delivery(mailbox, business):
    to = address_of(business, mailbox).encode()
    deliver(
        b'From: "\xff\x00 <<a@\nSubject: =?nonsense?q?a?= \xc3\xa9/..\nTo: ' + to + b"\n\nHello"
    )
    assert "é" in Document.objects.get().name


NESTED = "".join(f"Content-Type: multipart/mixed; boundary={n}\n\n--{n}\n" for n in range(1100))


@pytest.mark.parametrize(
    "rest",
    ["Subject: =?utf-7?q?+2AA-?=\n\nHello", "Subject: =?a\0b?q?a?=\n\nHello", NESTED],
    ids=["half a letter", "a null character set", "endless parts"],
)
def test_an_email_that_defeats_the_parser_is_still_listed(mailbox, business, rest):
    deliver(f"From: a@example.com\nTo: {address_of(business, mailbox)}\n{rest}".encode())
    assert Document.objects.get().emailed_by == "a@example.com"


def test_a_client_sees_their_address_but_not_the_mailbox(mailbox, business):
    client = signed_in(a_member(Role.CLIENT, business))
    assert address_of(business, mailbox) in client.get("/b/cafe/").text
    assert client.get("/email/").status_code == 403
