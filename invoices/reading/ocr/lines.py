"""Finds the lines of text in a picture, and cuts each out level."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from invoices.reading.ocr.networks import STRIP_HEIGHT, Grey, text_map

# The detector's memory grows with its input, so a larger picture is searched in bands.
BAND_PIXELS = 640_000
BAND_OVERLAP = 64
WIDEST_BAND = 2400
MOST_PIXELS = 4_000_000
MOST_LINES = 2000
LONGEST_STRIP = 3200


class TextLine(NamedTuple):
    """A slanted rectangle in pixels, by its middle. It is read along `angle`, clockwise degrees."""

    x: float
    y: float
    length: float
    height: float
    angle: float

    def at(self, along: float) -> tuple[float, float]:
        """The point on its middle line, from 0 where it starts to 1 where it ends."""
        reach, angle = (along - 0.5) * self.length, math.radians(self.angle)
        return self.x + reach * math.cos(angle), self.y + reach * math.sin(angle)

    def facing(self, angle: float) -> "TextLine":
        """The same rectangle, read in whichever of its four directions is nearest to `angle`."""
        quarters = round((angle - self.angle) / 90)
        length, height = (self.height, self.length) if quarters % 2 else (self.length, self.height)
        return TextLine(self.x, self.y, length, height, self.angle + 90 * quarters)


def find_lines(picture: Grey, *, pixels: int, least_height: int) -> list[TextLine]:
    """Search a copy of about `pixels`, and a larger one if the lines are under `least_height`."""
    left, top, width, height = _inked_area(picture)
    area = picture[top : top + height, left : left + width]
    scale = min(math.sqrt(pixels / area.size), 2)
    lines = list(_lines(area, scale))
    usual = np.median([min(line.length, line.height) for line in lines]) * scale if lines else 0
    if usual < least_height:
        wanted = scale * min(1.25 * least_height / max(usual, 1), 2)
        lines = list(_lines(area, min(wanted, math.sqrt(MOST_PIXELS / area.size))))
    return [line._replace(x=line.x + left, y=line.y + top) for line in lines[:MOST_LINES]]


def strip(picture: Grey, line: TextLine, *, stretch: float = 1.0) -> Grey:
    """The line alone, level, at the height that the networks take."""
    size = (max(round(line.length), 1), max(round(line.height), 1))
    move = cv2.getRotationMatrix2D((line.x, line.y), line.angle, 1)
    move[:, 2] += np.array([(size[0] - 1) / 2 - line.x, (size[1] - 1) / 2 - line.y])
    level = cv2.warpAffine(picture, move, size, borderMode=cv2.BORDER_REPLICATE)
    width = round(stretch * STRIP_HEIGHT * size[0] / size[1] / 8) * 8
    return resized(level, min(max(width, 16), LONGEST_STRIP), STRIP_HEIGHT)


def resized(picture: Grey, width: int, height: int) -> Grey:
    method = cv2.INTER_AREA if height < picture.shape[0] else cv2.INTER_CUBIC
    return cv2.resize(picture, (width, height), interpolation=method)


def _inked_area(picture: Grey) -> tuple[int, int, int, int]:
    """Leave out blank margins, such as the rest of the glass around a scanned till receipt."""
    height, width = picture.shape
    step = max(max(height, width) // 600, 1)
    small = resized(picture, max(width // step, 1), max(height // step, 1))
    edges = cv2.morphologyEx(small, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > 20
    inked = cv2.blur(edges.astype(np.float32), (9, 9)) > 0.4
    x, y, across, down = cv2.boundingRect(inked.astype(np.uint8))
    if not across:
        return 0, 0, width, height
    left, top = max(x - 12, 0) * step, max(y - 12, 0) * step
    right, bottom = min((x + across + 12) * step, width), min((y + down + 12) * step, height)
    return left, top, right - left, bottom - top


def _lines(area: Grey, scale: float) -> Iterator[TextLine]:
    scale = min(scale, WIDEST_BAND / area.shape[1])
    height, width = (max(round(side * scale), 1) for side in area.shape)
    small = resized(area, width, height)
    padded = cv2.copyMakeBorder(small, 0, -height % 32, 0, -width % 32, cv2.BORDER_REPLICATE)
    chances = _text_map_in_bands(padded)
    cores = cv2.dilate((chances > 0.3).astype(np.uint8), np.ones((2, 2), np.uint8))
    for outline in cv2.findContours(cores, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        (x, y), (length, thickness), angle = cv2.minAreaRect(outline)
        left, top, across, down = cv2.boundingRect(outline)
        near = np.s_[top : top + down, left : left + across]
        if min(length, thickness) < 2 or chances[near][cores[near] > 0].mean() < 0.5:
            continue
        # The network marks a shrunken core. This is the margin that it was trained to leave out.
        margin = 1.6 * length * thickness / (length + thickness)
        yield TextLine(
            x / scale, y / scale, (length + margin) / scale, (thickness + margin) / scale, angle
        )


def _text_map_in_bands(picture: Grey) -> Grey:
    if picture.size <= BAND_PIXELS:
        return text_map(picture)
    rows = BAND_PIXELS // picture.shape[1] // 32 * 32 - 2 * BAND_OVERLAP
    bands = []
    for top in range(0, len(picture), rows):
        start = max(top - BAND_OVERLAP, 0)
        band = text_map(picture[start : top + rows + BAND_OVERLAP])
        bands.append(band[top - start :][:rows])
    return np.vstack(bands)
