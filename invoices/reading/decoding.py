"""Keeps a worker under a gigabyte while it decodes a large picture."""

from invoices.reading import limits
from invoices.reading.isolation import make_room
from invoices.reading.values import Unreadable

LARGE_PIXELS = 25_000_000
HUGE_PIXELS = 50_000_000


def check_pixels(count: int) -> None:
    if count > limits.PIXELS:
        raise Unreadable(limits.TOO_MANY_PIXELS)


def prepare_to_decode(pixels: int) -> None:
    check_pixels(pixels)
    if pixels > HUGE_PIXELS:
        make_room()
    if pixels > LARGE_PIXELS:
        from invoices.reading.ocr.networks import release_networks

        # Decoded, it is as large as OCR's networks, and a worker has no room for both.
        release_networks()
