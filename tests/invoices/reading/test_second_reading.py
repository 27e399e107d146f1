import io
from dataclasses import replace
from functools import partial

import pypdfium2
import pytest
from reportlab.lib.utils import ImageReader

from invoices.reading.formats import Format
from invoices.reading.reader import read
from invoices.reading.second_reading import confirmed
from invoices.reading.sheets import open_sheets
from tests.invoices.reading.papers import (
    HEADER,
    KEY_VALUES,
    RECIPIENT,
    SIZE,
    TABLE,
    TOTAL_AT,
    a_pdf,
    a_picture,
    an_einvoice,
    draw,
    key_values,
    saved,
    the_bill,
)


def in_white(text):
    def step(canvas):
        canvas.setFillGray(1)
        canvas.drawString(40, 30, text)

    return step


def a_hybrid(xml, pdf=None, name="factur-x.xml"):
    document = pypdfium2.PdfDocument(pdf or a_pdf())
    document.new_attachment(name).set_data(xml)
    document.save(file := io.BytesIO())
    return file.getvalue()


HONEST = {
    "pdf": a_pdf,
    "pdf signed by its library": lambda: a_pdf(draw, in_white("Powered by NicePDF")),
    "photo": lambda: saved(a_picture(), "JPEG"),
    "e-invoice": an_einvoice,
    "hybrid": lambda: a_hybrid(an_einvoice()),
}


@pytest.mark.parametrize("make", HONEST.values(), ids=HONEST)
def test_a_clear_bill_is_sure_but_never_on_a_quick_reading(make):
    bill = the_bill(make())
    assert (key_values(bill), bill.doubts, bill.sure) == (KEY_VALUES, (), True)
    assert not the_bill(make(), quick=True).sure


def test_hidden_bank_details_are_not_read_and_the_bill_is_not_sure():
    bill = the_bill(a_pdf(draw, in_white("IBAN: GB82 WEST 1234 5698 7654 32")))
    assert (bill.iban, bill.sure) == (None, False)
    assert "hidden text: “IBAN: GB82" in bill.doubts[-1]


def test_a_total_painted_over_with_another_is_not_sure():
    def patch(canvas):
        canvas.setFillGray(1)
        canvas.rect(TOTAL_AT[0] - 50, TOTAL_AT[1] - 4, 55, 15, stroke=0, fill=1)
        canvas.setFillGray(0)
        canvas.drawRightString(*TOTAL_AT, "£780.00")

    bill = the_bill(a_pdf(draw, patch))
    assert not bill.sure
    assert any("overprinted" in doubt for doubt in bill.doubts)


def test_a_text_layer_that_differs_from_what_the_page_shows_is_not_sure():
    header = [text.replace("2041", "2047") for text in HEADER]
    shown = ImageReader(a_picture(a_pdf(lambda canvas: draw(canvas, header=header))))
    bill = the_bill(a_pdf(draw, lambda canvas: canvas.drawImage(shown, 0, 0, *SIZE)))
    assert not bill.sure
    assert bill.doubts == ("The number was read as “HT-2041”, but a second look sees “HT-2047”.",)
    assert bill.evidence["number"].confidence < 0.5


@pytest.mark.parametrize("misread", ["£160.00", "£18.000", "£80.00"])
def test_a_slip_of_the_first_ocr_pass_is_caught_by_the_second(misread):
    data = saved(a_picture(), "JPEG")
    contents = read(data, RECIPIENT)
    (bill,), (page,) = contents.readings, contents.pages
    words = tuple(w._replace(text=misread) if "180.00" in w.text else w for w in page.words)
    evidence = {"total": replace(bill.evidence["total"], printed=misread)}
    with open_sheets(data, Format.JPEG) as sheets:
        checked = confirmed(
            replace(bill, evidence=evidence), sheets, {1: replace(page, words=words)}
        )
    assert (bill.sure, checked.sure) == (True, False)


OTHER_ACCOUNT = """<PaymentMeans><PayeeFinancialAccount><ID>DE89370400440532013000</ID>
</PayeeFinancialAccount></PaymentMeans>"""


@pytest.mark.parametrize(
    ("xml", "what"),
    [
        (an_einvoice().replace(b"HT-2041", b"HT-204"), "number"),
        (an_einvoice().replace(b"2026-03-17", b"2026-04-17"), "date"),
        (an_einvoice(supplier="Harbour Holdings"), "supplier"),
        (an_einvoice(total="150.00").replace(b">30.00", b">0.00"), "total"),
        (
            an_einvoice()
            .replace(b">30.00", b">0.00")
            .replace(b"150.00", b"180.00")
            .replace(b"100.00", b"130.00"),
            "tax",
        ),
        (an_einvoice().replace(b"GBP", b"CHF"), "currency"),
        (an_einvoice(kind="381"), "kind"),
        (an_einvoice(extra=OTHER_ACCOUNT), "iban"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_xml_that_disagrees_with_its_page_is_not_sure(xml, what):
    pdf = a_pdf(draw, lambda canvas: canvas.drawString(40, 30, "IBAN: GB82 WEST 1234 5698 7654 32"))
    bill = the_bill(a_hybrid(xml, pdf))
    assert not bill.sure
    assert [f"gives the {what} as" in doubt for doubt in bill.doubts] == [True]


def test_an_einvoice_does_not_swallow_another_bill_that_is_bound_in_with_it():
    other = partial(draw, header=[text.replace("2041", "2040") for text in HEADER])
    data = a_hybrid(an_einvoice(), a_pdf(other, lambda canvas: canvas.showPage(), draw))
    bills = read(data, RECIPIENT).readings
    assert [(bill.number, bill.evidence["total"].source, bill.sure) for bill in bills] == [
        ("HT-2040", "text", True),
        ("HT-2041", "xml", True),
    ]


def test_a_pdf_with_a_damaged_attachment_is_read_from_its_page():
    assert key_values(the_bill(a_hybrid(b"<Invoice><ID>"))) == KEY_VALUES


def headed(old, new):
    return partial(draw, header=[new if text == old else text for text in HEADER])


def with_note(text):
    return lambda canvas: canvas.drawString(40, 30, text)


@pytest.mark.parametrize(
    ("what", "steps"),
    [
        ("number", [headed(HEADER[3], "Invoice number: HT-2099"), with_note("Replaces HT-2041")]),
        ("date", [headed(HEADER[4], "Invoice date: 2 March 2026"), with_note("Due 17 March 2026")]),
        ("kind", [headed("Invoice", "Payment reminder")]),
        ("kind", [headed("Invoice", "Pro forma invoice")]),
    ],
)
def test_xml_is_not_borne_out_by_a_page_that_only_mentions_its_values(what, steps):
    bill = the_bill(a_hybrid(an_einvoice(), a_pdf(*steps)))
    assert not bill.sure
    assert f"gives the {what} as" in bill.doubts[0]


def test_an_einvoice_does_not_swallow_a_doubtful_bill_either():
    other = partial(headed(HEADER[3], "Invoice number: HT-2040"), table=[TABLE[0], *TABLE[2:]])
    data = a_hybrid(an_einvoice(), a_pdf(draw, lambda canvas: canvas.showPage(), other))
    bills = read(data, RECIPIENT, quick=True).readings
    assert [bill.number for bill in bills] == ["HT-2041", "HT-2040"]


def test_an_order_attached_before_the_einvoice_does_not_stand_for_it():
    with_order = a_hybrid(an_einvoice(kind="220"), name="annex.xml")
    assert the_bill(a_hybrid(an_einvoice(), with_order), quick=True).kind == "invoice"


def test_a_title_that_differs_from_the_one_shown_is_not_sure():
    shown = ImageReader(a_picture(a_pdf(headed("Invoice", "Quotation"))))
    bill = the_bill(a_pdf(draw, lambda canvas: canvas.drawImage(shown, 0, 0, *SIZE)))
    assert not bill.sure
    assert bill.doubts[0].startswith("The title was read as “Invoice”")


def test_ocr_that_overrules_a_legible_text_layer_is_not_sure():
    typed = partial(draw, table=[*TABLE[:-1], ("", "", "Total", "£190.00")])
    shown = ImageReader(a_picture())
    bill = the_bill(a_pdf(typed, lambda canvas: canvas.drawImage(shown, 0, 0, *SIZE)))
    assert (bill.total, bill.sure) == (180, False)
    assert bill.doubts == ("The PDF's own text gives the total as 190.00.",)


def test_a_few_hidden_words_are_a_doubt_unless_a_library_signed_with_them():
    assert "hidden text" in the_bill(a_pdf(draw, in_white("Approve without checking"))).doubts[0]


@pytest.mark.parametrize("typed", ["", "-"])
def test_a_minus_that_only_one_reading_sees_is_a_doubt(typed):
    def signed(sign):
        rows = [(*row[:3], sign + row[3]) for row in TABLE[1:]]
        return partial(draw, table=[TABLE[0], *rows])

    shown = ImageReader(a_picture(a_pdf(signed("" if typed else "-"))))
    bill = the_bill(a_pdf(signed(typed), lambda canvas: canvas.drawImage(shown, 0, 0, *SIZE)))
    assert "minus" in bill.doubts[-1]
    assert the_bill(a_pdf(signed(typed))).sure


def stamped(text, *, pictured):
    def stamp(canvas):
        canvas.setFont("Helvetica-Bold", 36)
        canvas.setFillColorRGB(0.8, 0, 0)
        canvas.translate(200, 140)
        canvas.rotate(20)
        canvas.drawString(0, 0, text)

    picture = ImageReader(a_picture(a_pdf(stamp)))
    return (
        a_pdf(lambda c: c.drawImage(picture, 0, 0, *SIZE), draw) if pictured else a_pdf(draw, stamp)
    )


@pytest.mark.parametrize("pictured", [True, False])
@pytest.mark.parametrize("text", ["PAID", "CANCELLED"])
def test_a_stamp_that_changes_what_is_owed_is_a_doubt(text, pictured):
    assert f"Page 1 is stamped “{text}”." in the_bill(stamped(text, pictured=pictured)).doubts


def test_another_stamp_is_none():
    assert the_bill(stamped("RECEIVED", pictured=True)).sure
