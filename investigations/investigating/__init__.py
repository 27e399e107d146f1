"""Explaining the lines that are left. Only the runner touches the database."""
