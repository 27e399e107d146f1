"""Keeping the books here in step with a connected ledger."""
