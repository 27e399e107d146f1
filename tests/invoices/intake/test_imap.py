import pytest

from invoices import tasks
from invoices.intake.email import address_of
from invoices.intake.imap import collect
from invoices.models import Bill, Document, Mailbox, StrayEmail
from invoices.reading import limits
from tenants.models import AuditEvent
from tests.invoices.intake import dovecot
from tests.invoices.reading.papers import an_einvoice, an_email
from tests.making import run_jobs

pytestmark = pytest.mark.skipif(
    not dovecot.PROGRAM, reason="Debian's dovecot-imapd is not installed"
)


@pytest.fixture(scope="module")
def server():
    with dovecot.running() as server:
        server.add(an_email(subject="From before the mailbox was set up"))
        yield server


@pytest.fixture
def form(server, settings, monkeypatch):
    settings.ALLOWED_NETWORKS = ["127.0.0.1"]
    monkeypatch.setenv("SSL_CERT_FILE", str(server.certificate))
    return {
        "address": "bills@north.example",
        "way": "imap",
        "host": "127.0.0.1",
        "port": server.tls_port,
        "security": "tls",
        "username": dovecot.USERNAME,
        "password": dovecot.PASSWORD,
    }


def send(server, business, subject="Your invoice"):
    address = address_of(business, Mailbox.objects.get())
    server.add(an_email({"a.xml": an_einvoice()}, to=address, subject=subject))


@pytest.mark.parametrize("security", ["tls", "starttls"])
def test_new_mail_becomes_a_bill_once_and_is_left_unread(server, form, web, business, security):
    web.post("/email/", form | {"security": security, "port": getattr(server, f"{security}_port")})
    send(server, business)
    for _ in range(2):
        tasks.collect_email("firm_north")
    run_jobs()

    assert [(bill.number, bill.document.parent.name) for bill in Bill.objects.all()] == [
        ("HT-2041", "Your invoice.eml")
    ]
    assert not StrayEmail.objects.exists()
    with server.client() as client:
        client.select(readonly=True)
        assert client.search(None, "SEEN")[1] == [b""]


def test_a_renumbered_folder_gives_nothing_twice(server, form, web, business):
    web.post("/email/", form)
    send(server, business, "First")
    collect()
    Mailbox.objects.update(uid_validity=1, last_uid=9999)
    send(server, business, "Second")
    collect()
    assert sorted(each.name for each in Document.objects.all()) == ["First.eml", "Second.eml"]


def test_an_outage_is_shown_and_its_mail_is_collected_afterwards(server, form, web, business):
    web.post("/email/", form)
    Mailbox.objects.update(password="expired")
    send(server, business)
    collect()
    assert "refused the username or password" in web.get("/email/").text

    web.post("/email/", form)
    collect()
    assert (Document.objects.count(), Mailbox.objects.get().problem) == (1, "")


def test_an_oversized_email_is_listed_with_its_reason(server, form, web, business, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 1000)
    web.post("/email/", form)
    send(server, business)
    collect()
    assert [(each.state, each.reason) for each in Document.objects.all()] == [
        ("failed", limits.TOO_LARGE)
    ]


def test_settings_that_do_not_work_are_not_saved(server, form, web, settings, monkeypatch):
    assert "refused the username" in web.post("/email/", form | {"password": "wrong"}).text
    assert "Check the server" in web.post("/email/", form | {"port": server.starttls_port}).text
    monkeypatch.delenv("SSL_CERT_FILE")
    assert "is not trusted" in web.post("/email/", form).text
    settings.ALLOWED_NETWORKS = []
    assert "private network" in web.post("/email/", form).text
    assert not Mailbox.objects.exists()


def test_the_password_is_shown_nowhere_and_never_goes_to_another_server(form, web):
    web.post("/email/", form)
    assert web.post("/email/", form | {"password": ""}).status_code == 302
    moved = web.post("/email/", form | {"password": "", "host": "localhost"})
    assert list(moved.context["form"].errors) == ["password"]
    assert "ss word" not in web.get("/email/").text + str(list(AuditEvent.objects.values()))
