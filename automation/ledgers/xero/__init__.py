"""Xero, by its Accounting API."""
