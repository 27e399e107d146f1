"""Linking bank lines to bills: pure functions on frozen values."""
