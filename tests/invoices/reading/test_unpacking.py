import io
import zipfile

import pytest
from PIL import Image

from invoices.reading.unpacking import unpack
from invoices.reading.values import Unreadable
from tests.invoices.reading import papers
from tests.invoices.reading.papers import a_pdf, a_picture, a_zip, an_email, saved

LOGO = saved(Image.new("RGB", (400, 400), "navy"), "PNG")
BANNER = saved(Image.new("RGB", (1200, 200), "navy"), "PNG")


@pytest.fixture
def unpacked(tmp_path):
    def by_name(data):
        parts = unpack(data, tmp_path)
        return {part.name: part.refusal or part.path.read_bytes() for part in parts}

    return by_name


def test_an_archive_gives_its_documents_and_a_reason_for_each_other_file(unpacked):
    files = {"march/": b"", "march/a.pdf": a_pdf(), "__MACOSX/._a.pdf": b"x", "Thumbs.db": b"x"}
    assert unpacked(a_zip(files | {"b.pdf": b""})) == {
        "march/a.pdf": a_pdf(),
        "b.pdf": "The file is empty. Send it again.",
    }


def test_a_members_name_does_not_choose_where_it_is_written(tmp_path):
    (folder := tmp_path / "inner").mkdir()
    unpack(a_zip({"../a.pdf": a_pdf()}), folder)
    assert {path.parent for path in tmp_path.rglob("*") if path.is_file()} == {folder}


def test_archives_are_opened_two_levels_deep(unpacked):
    parts = unpacked(
        a_zip({"b.zip": a_zip({"a.pdf": a_pdf(), "c.zip": a_zip({"d.pdf": a_pdf()})})})
    )
    assert parts["b.zip/a.pdf"] == a_pdf()
    assert "two levels" in parts["b.zip/c.zip"]


def test_the_limit_on_files_counts_those_of_inner_archives(unpacked):
    inner = a_zip({f"{n}.pdf": b"%PDF-" for n in range(600)})
    with pytest.raises(Unreadable, match="1,000 files"):
        unpacked(a_zip({"a.zip": inner, "b.zip": inner}))


def an_archive_whose_first_file_claims(**claims):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("a.pdf", a_pdf())
        archive.writestr("b.pdf", a_pdf())
        for name, value in claims.items():
            setattr(archive.getinfo("a.pdf"), name, value)
    return file.getvalue()


def test_an_archive_that_would_unpack_past_the_limit_is_refused_unopened(unpacked, tmp_path):
    with pytest.raises(Unreadable, match="500 MB"):
        unpacked(an_archive_whose_first_file_claims(file_size=501 * 1024 * 1024))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("claims", "reason"),
    [({"flag_bits": 1}, "password"), ({"CRC": 1}, "damaged"), ({"file_size": 2**26}, "50 MB")],
)
def test_a_bad_member_fails_alone(unpacked, claims, reason):
    parts = unpacked(an_archive_whose_first_file_claims(**claims))
    assert reason in parts["a.pdf"]
    assert parts["b.pdf"] == a_pdf()


def test_an_emails_logos_are_not_documents_but_a_photo_in_its_body_is(unpacked):
    photo = saved(a_picture(), "JPEG")
    files = {"logo": LOGO, "image001.png": BANNER, "photo": photo, "smime.p7s": b"0"}
    message = an_email(files, html='<img src="cid:logo"><img src="cid:photo">')
    assert unpacked(message.as_bytes()) == {"photo": photo}


def test_a_forwarded_emails_archive_is_opened(unpacked):
    message = an_email()
    message.add_attachment(an_email({"März.zip": a_zip({"a.pdf": a_pdf()})}))
    assert unpacked(message.as_bytes()) == {"März.zip/a.pdf": a_pdf()}


def test_an_email_with_no_attachment_is_itself_the_document(unpacked):
    html = papers.a_web_page().replace("<body>", '<meta charset="iso-8859-1"><img src="cid:logo">')
    parts = unpacked(an_email({"logo": LOGO}, html=html).as_bytes())
    bill = papers.the_bill(parts["Your invoice.html"], quick=True)
    assert papers.key_values(bill) == papers.KEY_VALUES
    assert bill.evidence["currency"].printed.startswith("£")


def test_an_emailed_receipt_is_not_lost_behind_a_picture_that_it_shows(unpacked):
    html = papers.a_web_page().replace("<body>", '<body><img src="cid:map">')
    route = saved(Image.new("RGB", (900, 600), "green"), "PNG")
    assert list(unpacked(an_email({"map": route}, html=html).as_bytes())) == [
        "map",
        "Your invoice.html",
    ]


def test_an_outlook_message_gives_its_attachment_without_its_logo(unpacked):
    ((name, data),) = unpacked((papers.FILES / "invoice.msg").read_bytes()).items()
    assert (name, papers.the_bill(data, quick=True).number) == ("invoice.pdf", "HT-2041")
