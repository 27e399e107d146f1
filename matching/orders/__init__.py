"""Purchase orders, goods receipts, and what bills take from them."""
