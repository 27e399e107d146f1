"""The most that the reader takes on, and what it says when it refuses a file."""

from invoices.reading.values import Unreadable

FILE_BYTES = 50 * 1024 * 1024
PAGES = 200
LINES = 2000
PIXELS = 100_000_000
# Its decoder holds four copies of the picture.
WEBP_PIXELS = 30_000_000
ARCHIVE_FILES = 1000
ARCHIVE_BYTES = 500 * 1024 * 1024
ARCHIVE_DEPTH = 2
# Of a sheet, with the empty ones between.
CELLS = 20_000_000

TOO_LARGE = "The file is over the limit of 50 MB. Split it, or scan it smaller."
TOO_MANY_PIXELS = "The picture is over the limit of 100 megapixels. Send a smaller one."
TOO_MANY_FILES = "The archive holds more than the limit of 1,000 files. Send it in parts."
TOO_MANY_CELLS = f"A sheet is over the limit of {CELLS:,} cells. Clear any stray ones."
DAMAGED = "The file is damaged or was cut short. Ask for it to be sent again."
PROTECTED = "The file is protected by a password. Send a copy without one."


def check_size(size: int) -> None:
    if not size:
        raise Unreadable("The file is empty. Send it again.")
    if size > FILE_BYTES:
        raise Unreadable(TOO_LARGE)


def check_pages(count: int) -> None:
    if count > PAGES:
        raise Unreadable(f"The file has more than the limit of {PAGES} pages. Send it in parts.")


def check_lines(count: int) -> None:
    if count > LINES:
        raise Unreadable(
            f"The bill has {count:,} lines, over the limit of {LINES:,}. Enter it as a summary."
        )
