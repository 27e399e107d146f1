"""The `orders` and `receipts` import kinds."""
