"""Ledgers: connections, sync, the outbox, the purchase register and its exports."""
