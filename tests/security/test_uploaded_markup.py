"""Files that name an address and a local file in every way they can. Neither is ever opened."""

import io
import zipfile

import docx
import pytest
import xlsxwriter
from docx.opc.constants import RELATIONSHIP_TYPE
from PIL import Image

from tests.browsing import Client
from tests.installation import wait_until
from tests.invoices.reading.papers import a_zip, an_einvoice, an_email, saved
from tests.services import serving

SECRET = "Unmentionable"
BILL = "<h1>Acme Ltd</h1><p>Invoice number: 7</p><p>Total: 12.00 GBP</p>"


def a_page(url, local):
    return f"""<!doctype html><html><head><base href="{url}/"><link rel="stylesheet" href="css">
    <meta http-equiv="refresh" content="0; url={url}/refresh"><style>@import "{url}/import";</style>
    <script src="{url}/script"></script><script>fetch("{url}/ran")</script></head>
    <body>{BILL}<img src="{url}/picture.png"><img src="{local}"><iframe src="{local}"></iframe>
    <object data="{url}/object"></object>
    <p>&lt;img src="{url}/typeset.png" width="9" height="9"/&gt;</p></body></html>"""


def a_drawing(url):
    return f"""<svg xmlns="http://www.w3.org/2000/svg" onload="fetch('{url}/ran')">
    <image href="{url}/picture.png"/><script href="{url}/script"/></svg>""".encode()


def with_entities(xml, url, local):
    doctype = f"""<!DOCTYPE x SYSTEM "{url}/dtd" [<!ENTITY far SYSTEM "{url}/entity">
    <!ENTITY near SYSTEM "{local}"><!ENTITY % more SYSTEM "{url}/parameter">%more;]>"""
    body = xml.rpartition(b"?>")[2]
    return b'<?xml version="1.0"?>' + doctype.encode() + body.replace(b"</", b"&far;&near;</", 1)


def a_letter(url):
    letter, file = docx.Document(), io.BytesIO()
    letter.add_paragraph("Acme Ltd\nInvoice number: 8\nTotal: 12.00 GBP")
    picture = letter.add_picture(io.BytesIO(saved(Image.new("L", (9, 9)), "PNG")))
    blip = picture._inline.graphic.graphicData.pic.blipFill.blip
    blip.embed = blip.link = letter.part.relate_to(f"{url}/a.png", RELATIONSHIP_TYPE.IMAGE, True)
    letter.part.relate_to(f"{url}/chunk", RELATIONSHIP_TYPE.A_F_CHUNK, True)
    letter.save(file)
    return file.getvalue()


def a_workbook(url):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["Acme Ltd", "Invoice number: 9", "Total: 12.00 GBP", f"{url}/a"])
        sheet.write_column("B1", [f'=WEBSERVICE("{url}/formula")', f"='{url}/[b.xlsx]S'!A1"])
    return file.getvalue()


def with_part_changed(data, name, change):
    archive = zipfile.ZipFile(io.BytesIO(data))
    parts = {each: archive.read(each) for each in archive.namelist()}
    return a_zip(parts | {name: change(parts[name])})


def documents(url, local):
    def entities(xml):
        return with_entities(xml, url, local)

    include = f'<Note><include xmlns="http://www.w3.org/2001/XInclude" href="{url}/x"/></Note>'
    return {
        "page.html": a_page(url, local).encode(),
        "drawing.svg": a_drawing(url),
        "entities.xml": entities(an_einvoice()),
        "includes.xml": an_einvoice(extra=include),
        "letter.docx": a_letter(url),
        "entities.docx": with_part_changed(a_letter(url), "word/document.xml", entities),
        "book.xlsx": a_workbook(url),
        "entities.xlsx": with_part_changed(a_workbook(url), "xl/sharedStrings.xml", entities),
        "message.eml": an_email(html=a_page(url, local)).as_bytes(),
    }


@pytest.fixture
def listener():
    calls = []
    with serving(lambda request, _: calls.append(request.path) or (200, {}, b"")) as url:
        yield url, calls


def test_neither_a_worker_nor_a_reviewers_browser_runs_or_fetches(live, page, listener, tmp_path):
    (url, calls), secret = listener, tmp_path / "secret.txt"
    secret.write_text(SECRET)
    business, files = Client(live, "markup"), documents(url, secret.as_uri())
    for name, data in files.items():
        live.api.post(f"{business.base}/documents/", files={"file": (name, data)})
    statement = b"<Document><BkToCstmrStmt><Stmt><Id></Id></Stmt></BkToCstmrStmt></Document>"
    for kind, data in {
        "bank": with_entities(statement, url, secret.as_uri()),
        "orders": files["entities.xml"],
        "history": files["entities.xlsx"],
    }.items():
        live.api.post(f"{business.base}/imports/{kind}/", files={"file": (kind, data)})

    def states():
        routes = ["documents", "bills", "imports/bank", "imports/orders", "imports/history"]
        return {each["state"] for route in routes for each in business.listed(route)}

    wait_until(lambda: not states() & {"received", "checking", "importing"}, seconds=300)
    read = {each["name"] for each in business.listed("documents") if each["state"] == "read"}
    assert {"page.html", "includes.xml", "letter.docx", "book.xlsx", "message.eml"} <= read

    page.goto(live.sign_in_link())
    for bill in business.listed("bills"):
        page.goto(business.page_of(bill))
        assert SECRET not in page.content()
    for document in business.listed("documents"):
        assert SECRET not in document["reason"]
        with page.expect_download():
            path = f"/b/markup/documents/{document['id']}/original/"
            page.evaluate("path => { location = path }", path)

    page.goto(f"{url}/listening")
    assert [each for each in calls if each != "/favicon.ico"] == ["/listening"]
