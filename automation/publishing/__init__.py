"""Getting outbox entries into a connected ledger, once each."""
