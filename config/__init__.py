"""Wiring: settings, URLs, ASGI, the command line and the embedded servers."""
