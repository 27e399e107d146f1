"""Tells a file's format by its content. Its name and declared type are not trusted."""

import io
import re
from enum import StrEnum

from invoices.reading import limits
from invoices.reading.values import Unreadable


class Format(StrEnum):
    PDF = "application/pdf"
    JPEG = "image/jpeg"
    PNG = "image/png"
    GIF = "image/gif"
    HEIC = "image/heic"
    WEBP = "image/webp"
    TIFF = "image/tiff"
    XML = "application/xml"
    HTML = "text/html"
    DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
    XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
    ZIP = "application/zip"
    EML = "message/rfc822"
    MSG = "application/vnd.ms-outlook"

    @property
    def is_picture(self) -> bool:
        return self.startswith("image/")

    @property
    def holds_files(self) -> bool:
        return self in (Format.ZIP, Format.EML, Format.MSG)


SIGNATURES = {
    Format.PDF: rb"%PDF-",
    Format.JPEG: rb"\xff\xd8\xff",
    Format.PNG: rb"\x89PNG",
    Format.GIF: rb"GIF8[79]a",
    Format.HEIC: rb".{4}ftyp(hei[cxms]|hev[cx]|m[is]f1)",
    Format.WEBP: rb"RIFF.{4}WEBP",
    Format.TIFF: rb"II[*+]\x00|MM\x00[*+]",
}
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
EMAIL_HEADERS = re.compile(rb"(From .*\n)?([!-9;-~]+:.*\n([ \t].*\n)*){2}")
HTML_TAG = re.compile(r"(?i)<(!doctype html|(html|head|body|meta|style|table|div|p|h1)[\s>])")


def format_of(data: bytes) -> Format:
    limits.check_size(len(data))
    for candidate, signature in SIGNATURES.items():
        if re.match(signature, data, re.DOTALL):
            return candidate
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _zipped_format(data)
    if data.startswith(COMPOUND_FILE):
        return _compound_format(data)
    head = data[:65536]
    if EMAIL_HEADERS.match(head) and re.search(rb"(?im)^(from|subject):", head):
        return Format.EML
    # A web server or a printer may leave its own words in front of a PDF.
    if re.search(rb"%PDF-\d\.\d", head):
        return Format.PDF
    is_wide = head.startswith((b"\xff\xfe", b"\xfe\xff"))
    text = head.decode("utf-16" if is_wide else "utf-8-sig", "replace").lstrip()
    if text.startswith("<"):
        is_xml = text.startswith("<?xml") and "<html" not in text[:1000]
        return Format.HTML if HTML_TAG.search(text) and not is_xml else Format.XML
    raise Unreadable(
        "This kind of file cannot be read. "
        "Send a PDF, a picture, an e-invoice, or a Word or Excel file."
    )


def _zipped_format(data: bytes) -> Format:
    # Listing so many would itself take hundreds of megabytes. Folders and litter count here too.
    if data.count(b"PK\x01\x02") > 100 * limits.ARCHIVE_FILES:
        raise Unreadable(limits.TOO_MANY_FILES)
    import zipfile

    try:
        names = zipfile.ZipFile(io.BytesIO(data)).namelist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise Unreadable(limits.DAMAGED) from error
    if "word/document.xml" in names:
        return Format.DOCX
    return Format.XLSX if "xl/workbook.xml" in names else Format.ZIP


def _compound_format(data: bytes) -> Format:
    """Outlook, old Office and password-protected Office files differ in their streams' names."""
    if "__substg1.0_".encode("utf-16-le") in data:
        return Format.MSG
    if "EncryptedPackage".encode("utf-16-le") in data:
        raise Unreadable(limits.PROTECTED)
    raise Unreadable("This is an old kind of Office file. Save it as PDF, DOCX or XLSX.")
