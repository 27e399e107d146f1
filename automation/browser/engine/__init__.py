"""Performs a plan in a browser."""
