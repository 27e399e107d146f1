"""The three networks: where text is, whether it is upside down, and what it says.

They are run directly, because RapidOCR's own pipeline pads every line to the longest of its batch
and finds text at a fixed size, which costs most of its time.
"""

import os
from functools import cache
from importlib.metadata import distribution
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

Grey = NDArray[Any]
STRIP_HEIGHT = 48
DETECTOR = "PP-OCRv6_det_small"
RECOGNISER = "PP-OCRv6_rec_small"
CLASSIFIER = "ch_ppocr_mobile_v2.0_cls_mobile"


class Letter(NamedTuple):
    text: str
    # The middle of the letter, as a fraction of the strip's width.
    place: float
    confidence: float


def text_map(picture: Grey) -> NDArray[np.float32]:
    """For each pixel, the chance that it is in a line's core. Sides must be multiples of 32."""
    chances: NDArray[np.float32] = _run(DETECTOR, picture[None])[0, 0]
    return chances


def chance_upside_down(strips: list[Grey]) -> float:
    starts = [cv2.resize(strip[:, :192], (192, STRIP_HEIGHT)) for strip in strips]
    return float(_run(CLASSIFIER, np.stack(starts))[:, 1].mean())


def letters(strip: Grey) -> list[Letter]:
    chances = _run(RECOGNISER, strip[None])[0]
    best = chances.argmax(axis=1)
    # The network repeats a letter for as long as it sees it, and answers 0 between letters.
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    ends = [*starts[1:], len(best)]
    alphabet = _alphabet()
    return [
        Letter(
            alphabet[best[start]],
            float(start + end) / 2 / len(best),
            float(chances[start:end, best[start]].max()),
        )
        for start, end in zip(starts, ends, strict=True)
        if best[start]
    ]


def release_networks() -> None:
    """Gives back their memory. They are loaded again when next needed."""
    _session.cache_clear()


def _run(name: str, pictures: Grey) -> NDArray[np.float32]:
    scaled = pictures.astype(np.float32)[:, None] / 127.5 - 1
    output: NDArray[np.float32] = _session(name).run(None, {"x": scaled.repeat(3, axis=1)})[0]
    return output


@cache
def _alphabet() -> list[str]:
    listed = _session(RECOGNISER).get_modelmeta().custom_metadata_map["character"]
    return ["", *listed.splitlines(), " "]


@cache
def _session(name: str) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # It is read on import.
    import onnxruntime

    # Files are read side by side, which uses the cores better than threads within one file.
    cv2.setNumThreads(1)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # Every input has another size, so a plan of memory for each would only pile up.
    options.enable_mem_pattern = False
    path = distribution("rapidocr").locate_file(f"rapidocr/models/{name}.onnx")
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
