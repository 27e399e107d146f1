"""The forms in which names and numbers are compared."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

# Each legal form, and the ways in which it is written.
_LEGAL_FORMS = {
    "ltd": "ltd, limited, co ltd, co limited, company ltd, company limited",
    "plc": "plc, public limited company",
    "llp": "llp, limited liability partnership",
    "llc": "llc, limited liability company",
    "inc": "inc, incorporated, corp, corporation, co inc",
    "pty": "pty, pty ltd, pty limited",
    "pte": "pte, pte ltd",
    "pvt": "pvt ltd, private limited",
    "cic": "cic, community interest company",
    "kg": "gmbh and co kg, kg",
    **{form: form for form in ("gmbh", "ag", "bv", "nv", "sarl", "sas", "sa", "sl", "srl", "ab")},
    "bhd": "sdn bhd, bhd",
}
_FORM_OF = {way: form for form, ways in _LEGAL_FORMS.items() for way in ways.split(", ")}
_ENDING = re.compile(rf"(?<!\band) ({'|'.join(_FORM_OF)})$")
# Only Latin accents are dropped. In other scripts a mark can make another word.
_ACCENTS = re.compile("[\u0300-\u036f]")
_SMUDGE = re.compile(r"\b[OIlSB]+\d[\dOoIlSB]*|\d[\dOoIlSB]*\d[OIlSB]*|\d[OISB]+\b")
_AS_DIGITS = str.maketrans("OoIlSB", "001158")


def name_words(name: str) -> tuple[list[str], str]:
    """The words of a name, and its legal form: `The Acme Co. Ltd` is (["acme"], "ltd")."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", name.casefold()))
    plain = re.sub(r"[.'’`]", "", plain).replace("&", " and ").replace("+", " and ")
    plain = "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in plain)
    plain = " ".join(plain.split()).removeprefix("the ")
    ending = _ENDING.search(plain)
    return (plain[: ending.start()].split(), _FORM_OF[ending[1]]) if ending else (plain.split(), "")


def name_key(name: str) -> str:
    """`Acme Ltd.` and `ACME LIMITED` have one key."""
    return "".join(name_words(name)[0]) or name.casefold().strip()


def same_name(one: str, other: str) -> bool:
    """`Acme` may be `Acme Ltd`, but `Acme Ltd` and `Acme GmbH` are two companies."""
    forms = {name_words(one)[1], name_words(other)[1]} - {""}
    return len(forms) < 2 and name_key(one) == name_key(other) != ""


def company_keys(names: Iterable[str]) -> dict[str, tuple[str, str]]:
    """Each name's key, and its legal form where the list has that key in several."""
    parts = {name: (name_key(name), name_words(name)[1]) for name in dict.fromkeys(names)}
    forms = Counter(key for key, form in set(parts.values()) if form)
    return {name: (key, form if forms[key] > 1 else "") for name, (key, form) in parts.items()}


def tax_key(tax_number: str) -> str:
    """`GB 123 4567 89` and `123456789` have one key. What is too short to be one has none."""
    plain = re.sub(r"[\W_]", "", tax_number).upper()
    key = re.sub(r"^(VAT|ABN|EIN)?([A-Z]{2})?|(MWST|TVA|IVA)$", "", plain)
    return key if len(set(key)) > 1 and sum(map(str.isdigit, key)) >= 6 else ""


def number_key(number: str) -> str:
    """`INV-003411` and `inv 3411` have one key."""
    unpadded = re.sub(r"(?<!\d)0+(?=\d)", "", unicodedata.normalize("NFKC", number).casefold())
    return re.sub(r"[\W_]", "", unpadded)


def unsmudged(text: str) -> str:
    """`PO-1O0l` was probably `PO-1001` before a camera saw it."""
    return _SMUDGE.sub(lambda found: found[0].translate(_AS_DIGITS), text)


def digits_of(number: str) -> str:
    """`PO-01001` and `1001` have the same."""
    return re.sub(r"\D", "", number_key(number))
