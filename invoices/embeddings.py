"""Turns wording into vectors with all-MiniLM-L6-v2, which is downloaded on first use."""

import logging
import os
import time
from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

logger = logging.getLogger(__name__)

MODEL = "Xenova/all-MiniLM-L6-v2"
# Other weights would not match the vectors that are stored.
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
DIMENSIONS = 384
# Vectors are whole numbers of about this length. Their products are then exact in any order of
# adding, so PostgreSQL and a replay find the very same neighbours.
LENGTH = 512
RETRY_SECONDS = 300

Vector = NDArray[np.float32]


class NoEmbeddings(Exception):
    pass


@lru_cache(maxsize=20_000)
def embed(text: str) -> Vector:
    """One at a time: in a batch, this model's rounding would depend on the other texts."""
    mean = _model()(text).mean(axis=0)
    return np.asarray(np.rint(mean * (LENGTH / np.linalg.norm(mean))), np.float32)


@cache
def _model() -> Callable[[str], Vector]:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(_fetch("tokenizer.json"))
    tokenizer.no_padding()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(_fetch("onnx/model_quantized.onnx"), options)

    def run(text: str) -> Vector:
        ids = np.array([tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
        tokens: Vector = session.run(None, inputs)[0][0]
        return tokens

    return run


def _fetch(name: str) -> str:
    from huggingface_hub import try_to_load_from_cache

    if isinstance(path := try_to_load_from_cache(MODEL, name, revision=REVISION), str):
        return path
    # Asking only so often keeps each bill from waiting on a network that is not there.
    if path := _download(name, time.monotonic() // RETRY_SECONDS):
        return path
    raise NoEmbeddings(f"{MODEL} could not be downloaded from Hugging Face.")


@lru_cache(maxsize=2)
def _download(name: str, period: float) -> str | None:
    from huggingface_hub import hf_hub_download

    try:
        return hf_hub_download(MODEL, name, revision=REVISION)
    except Exception:
        logger.warning("Downloading %s of %s failed", name, MODEL, exc_info=True)
        return None
