"""Reads one known place on an upright page."""

import cv2
import numpy as np

from invoices.reading.ocr.lines import TextLine, strip
from invoices.reading.ocr.networks import Grey, letters
from invoices.reading.values import Box


def reread(picture: Grey, box: Box) -> str:
    """The letters in the box.

    It is cut, stretched and toned otherwise than a page's lines are, so that a letter which the
    first pass only guessed is likely to come out differently.
    """
    height, width = picture.shape
    size, length = (box.bottom - box.top) * height, (box.right - box.left) * width
    middle = ((box.left + box.right) / 2 * width, (box.top + box.bottom) / 2 * height)
    line = TextLine(*middle, length + 1.6 * size, 1.2 * size, 0)
    cut = strip(picture, line, stretch=1.25).astype(np.float32)
    sharp = cv2.addWeighted(cut, 1.6, cv2.GaussianBlur(cut, (0, 0), 3), -0.6, 0)
    dark, light = np.percentile(sharp, (2, 98))
    toned = np.clip((sharp - dark) * 255 / max(light - dark, 40), 0, 255)
    # The margin shows the network whole letters, but what stands in it belongs to a neighbour.
    reach = (length / 2 + 0.2 * size) / max(line.length, 1)
    return "".join(each.text for each in letters(toned) if abs(each.place - 0.5) <= reach).strip()
