"""Takes secrets out of text that is about to be logged or stored."""

import re

HIDDEN = [
    # A password in an address.
    (re.compile(r"(?<=://)[^/\s@]+@"), "[hidden]@"),
    # A query, which may hold a ledger's code or what someone searched for.
    (re.compile(r"(?<=[\w/])\?[\w.%-]+=[^\s'\"]*"), "?[hidden]"),
    # The token in a sign-in link, an invitation or a password reset.
    (re.compile(r"(?<=/)[\w-]{32,}(?![\w.-])"), "[hidden]"),
    (re.compile(r"\b(Bearer|Basic) [\w.~+/=-]{8,}"), r"\1 [hidden]"),
]


def redacted(text: str) -> str:
    for pattern, instead in HIDDEN:
        text = pattern.sub(instead, text)
    return text
