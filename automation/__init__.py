"""Ledgers: the outbox, the purchase register and its exports."""
