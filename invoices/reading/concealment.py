"""Finds text that a PDF holds but a person cannot see."""

import numpy as np
from PIL import Image

from invoices.reading.values import Page, Word

LEAST_CONTRAST = 12
LEAST_POINTS = 2


def hidden_words(page: Page, picture: Image.Image) -> set[Word]:
    """Words that leave no mark on the upright picture: white on white, covered, or microscopic."""
    grey = np.asarray(picture)
    height, width = grey.shape

    def is_hidden(word: Word) -> bool:
        _, left, top, right, bottom = word.box
        rows = slice(max(int(top * height), 0), int(bottom * height) + 1)
        patch = grey[rows, max(int(left * width), 0) : int(right * width) + 1]
        # Contrast is taken along each row, so that a table's rule does not pass for letters.
        contrast = np.ptp(patch, axis=1).max() if patch.size else 0
        return contrast < LEAST_CONTRAST or (bottom - top) * page.height < LEAST_POINTS

    return {word for word in page.words if any(map(str.isalnum, word.text)) and is_hidden(word)}


def overprinted_words(page: Page) -> list[Word]:
    """Figures that share their place with other words of their size, as after a patch-up."""
    words = [word for word in page.words if any(map(str.isalnum, word.text))]
    if not words:
        return []
    left, top, right, bottom = np.array([word.box[1:] for word in words]).T
    widths, heights = right - left, bottom - top

    def is_overprinted(index: int, word: Word) -> bool:
        across = np.minimum(right, word.box.right) - np.maximum(left, word.box.left)
        down = np.minimum(bottom, word.box.bottom) - np.maximum(top, word.box.top)
        covers = across > 0.6 * np.minimum(widths, widths[index])
        covers &= down > 0.6 * np.maximum(heights, heights[index])
        # Bold is often made by printing a word twice.
        return any(words[other].text != word.text for other in np.flatnonzero(covers))

    return [
        word
        for index, word in enumerate(words)
        if any(map(str.isdigit, word.text)) and is_overprinted(index, word)
    ]
