"""Odoo 17, 18 and 19, by API key."""
