"""Finds what a plan wants on a page, and checks what the page shows."""
