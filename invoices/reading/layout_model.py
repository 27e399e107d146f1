"""Docling's model pipelines, which come with the `layout` extra."""

import io
import logging
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from docling.datamodel.base_models import InputFormat
from docling.datamodel.pipeline_options import (
    PdfPipelineOptions,
    RapidOcrOptions,
    VlmConvertOptions,
    VlmPipelineOptions,
)
from docling.document_converter import DocumentConverter, ImageFormatOption
from docling.pipeline.vlm_pipeline import VlmPipeline
from docling_core.types.io import DocumentStream

from invoices.reading.fields import read_as_one_bill
from invoices.reading.formats import Format
from invoices.reading.isolation import STEP_SECONDS, begin_step
from invoices.reading.office import pdf_of
from invoices.reading.pictures import PIXELS, upright
from invoices.reading.sheets import Sheets, open_sheets
from invoices.reading.values import Page, Reading, Recipient

SECONDS_A_PAGE = 400
# The model can fall to repeating itself. A full page of an invoice takes fewer than this.
MOST_TOKENS = 2000

logger = logging.getLogger(__name__)


def layout_reading(sheets: Sheets, pages: Sequence[Page], recipient: Recipient) -> Reading | None:
    """The models find the tables and the reading order. Set out plainly, those are read anew."""
    first, *rest = (upright(sheets, page, pixels=PIXELS) for page in pages)
    file = io.BytesIO()
    first.save(file, "TIFF", save_all=True, append_images=rest, dpi=(160, 160))
    file.seek(0)
    seconds = SECONDS_A_PAGE * len(pages)
    begin_step(seconds + STEP_SECONDS)
    # On a thread, so that it can be given up on. The child is replaced afterwards, for its size.
    converting = ThreadPoolExecutor(1).submit(
        _converter().convert, DocumentStream(name="pages.tiff", stream=file)
    )
    try:
        document = converting.result(seconds).document
    except Exception:
        # Its weights may be out of reach or too slow, and the reading so far still stands.
        logger.exception("Docling's models could not read the document")
        return None
    with open_sheets(pdf_of(document), Format.PDF) as plain:
        texts = [page for index in range(len(plain)) if (page := plain.text(index + 1))]
    return read_as_one_bill(texts, recipient) if texts else None


@cache
def _converter() -> DocumentConverter:
    if os.environ.get("LEDGERLANE_LAYOUT_MODEL") == "granite-docling":
        model = VlmConvertOptions.from_preset("granite_docling")
        model.model_spec.max_new_tokens = MOST_TOKENS
        options = VlmPipelineOptions(vlm_options=model)
        option = ImageFormatOption(pipeline_cls=VlmPipeline, pipeline_options=options)
    else:
        option = ImageFormatOption(
            pipeline_options=PdfPipelineOptions(ocr_options=RapidOcrOptions())
        )
    return DocumentConverter([InputFormat.IMAGE], {InputFormat.IMAGE: option})
