"""A ledger that is worked through its pages."""
