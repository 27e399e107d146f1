"""The ledger interface, and its implementations."""
