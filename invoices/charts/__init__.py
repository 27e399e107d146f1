"""Starting charts of accounts and tax codes, as plain values."""
