"""The learned model: a small network that scores every candidate for every role."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from invoices.reading.fields.candidates import Role
from invoices.reading.fields.features import Features, Floats

MODEL_FILE = Path(__file__).with_name("ranker.npz")
ROLE_FORMS = np.array([role.form for role in Role])
IMPOSSIBLE = -30.0


@dataclass(frozen=True, slots=True)
class Ranker:
    """Each text becomes the sum of its cues' vectors. Those and the measures feed the layers."""

    cue_numbers: Mapping[str, int]
    vectors: Floats
    weights: Sequence[Floats]
    biases: Sequence[Floats]

    def activations(self, inputs: Floats) -> list[Floats]:
        """The inputs, each hidden layer, and last the log-odds."""
        layers = [inputs]
        for weights, bias in zip(self.weights, self.biases, strict=True):
            layer = layers[-1] @ weights + bias
            layers.append(layer if bias is self.biases[-1] else np.maximum(layer, 0, out=layer))
        return layers

    def log_odds(self, features: Features) -> Floats:
        """A row for each candidate and a column for each role."""
        # The first vector is zero, and stands for a cue that training never met.
        numbers = [self.cue_numbers.get(cue, 0) for bag in features.bags for cue in bag]
        sizes = np.array([len(bag) for bag in features.bags])
        texts = np.add.reduceat(self.vectors[numbers], np.cumsum(sizes) - sizes)
        texts /= np.sqrt(sizes, dtype=np.float32)[:, None]
        around = texts[features.slots].reshape(len(features.slots), -1)
        scores = self.activations(np.hstack([around, features.measures]))[-1]
        forms = np.array([each.form for each in features.candidates])
        scores[forms[:, None] & ROLE_FORMS == 0] = IMPOSSIBLE
        return np.clip(scores, IMPOSSIBLE, -IMPOSSIBLE)

    def save(self, path: Path) -> None:
        arrays = [self.vectors, *self.weights, *self.biases]
        names = np.frombuffer("\n".join(self.cue_numbers).encode(), np.uint8)
        np.savez(path, names, *(array.astype(np.float16) for array in arrays))


@cache
def shipped_ranker() -> Ranker:
    with np.load(MODEL_FILE) as file:
        names, *arrays = (file[name] for name in file.files)
    vectors, *layers = (array.astype(np.float32) for array in arrays)
    cue_numbers = {cue: n for n, cue in enumerate(names.tobytes().decode().split("\n"))}
    return Ranker(cue_numbers, vectors, layers[: len(layers) // 2], layers[len(layers) // 2 :])
