"""QuickBooks Online, by its Accounting API."""
