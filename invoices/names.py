"""The forms in which names and numbers are compared."""

import re
import unicodedata

LEGAL_FORMS = re.compile(r"\b(ltd|limited|plc|llp|llc|inc|gmbh|pty|bv|sarl|sas)\b")


def name_key(name: str) -> str:
    """`Acme Ltd.` and `ACME LIMITED` have one key."""
    plain = unicodedata.normalize("NFKC", name).casefold().replace(".", "")
    return re.sub(r"[\W_]", "", LEGAL_FORMS.sub("", plain)) or plain


def number_key(number: str) -> str:
    """`INV-003411` and `inv 3411` have one key."""
    unpadded = re.sub(r"(?<!\d)0+(?=\d)", "", unicodedata.normalize("NFKC", number).casefold())
    return re.sub(r"[\W_]", "", unpadded)
