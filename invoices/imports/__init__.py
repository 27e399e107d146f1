"""Uploaded tables: previewing them, and storing their rows."""
