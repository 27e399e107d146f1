"""Makes supplier documents, for the samples, the tests and the reader's training."""

from invoices.generator.rendering import pdf, photo

__all__ = ["pdf", "photo"]
