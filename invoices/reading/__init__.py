"""Turns the bytes of a document into readings. Nothing here uses Django."""
