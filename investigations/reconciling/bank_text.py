"""What can be made of the text on a bank line."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

from invoices.names import number_key

_NOISE = (
    "ach atm bacs bank bill bills bgc bp card cd chaps chq cheque check ccd co com corp credit dd "
    "ddr deb debit direct eft eref faster for fp fpo fps from gb gbp gbr inc inv invs invoice "
    "invoices limited llc llp ltd mandate no nr on online order out outgoing paid pay payee "
    "payment payments pmt plc pos ppd purchase pymt ref reference remi sepa so standing sto tfr "
    "the to transfer trf uk us usa usd eur via visa vis wire www xfer gmbh bv pty name benm "
    "überweisung uberweisung lastschrift rechnung rg re virement vir prlv facture factuur "
    "incasso overboeking factura transferencia recibo of and less part partial balance final "
    "deposit instalment installment account acct intl international swift supplier "
    "jan feb mar apr may jun jul aug sep oct nov dec"
)
NOISE = frozenset(_NOISE.split())
_WORD = re.compile(r"[^\W\d_]+|\d+")
_SEPARATORS = re.compile(r"[\s,;+&*()]+")
_JOINERS = re.compile(r"[/:#]")
_NOT_A_NUMBER = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}|[\d,.]*\d[.,]\d\d|\d\d?:\d\d(:\d\d)?")
_NAMES_A_BILL = re.compile(
    r"(?i)\b(?:inv|invoice|rechnung|facture|factuur|factura)\W*(?:n[or]\W*)?\w*\d"
)
_FEE = re.compile(
    r"(?i)\b(fees?|charges?|chgs?|commission|gebühr(en)?|entgelte?|frais|kosten|comisi[oó]n)\b"
)
_BANKING = re.compile(
    r"(?i)\b(bank|account|service|monthly|quarterly|maintenance|overdraft|wire|chaps|swift|atm"
    r"|transfer|transaction|sterling|foreign|card|unpaid|returned|konto\w*|bancaires?)\b"
)


def words(text: str) -> list[str]:
    if not text.isascii():
        parts = unicodedata.normalize("NFKD", text)
        text = "".join(each for each in parts if not unicodedata.combining(each))
    return _WORD.findall(text.casefold().replace("'", "").replace("’", ""))


def payee(text: str) -> str:
    """The words that are left without numbers and banking terms. A cut name stays cut."""
    unnumbered = " ".join(each for each in text.split() if not re.search(r"\d{3}", each))
    return " ".join(each for each in words(unnumbered) if each.isalpha() and each not in NOISE)


def references(text: str) -> list[str]:
    """The key of everything that could be a bill's number: `INV 0042/43` has inv42, 42 and 43."""
    tokens = [each for each in _SEPARATORS.split(text) if not _NOT_A_NUMBER.fullmatch(each)]
    parts = [part for each in tokens for part in _JOINERS.split(each)]
    pairs = [" ".join(pair) for pair in pairwise(parts) if pair[1][:1].isdigit()]
    numbered = (each for each in (*tokens, *parts, *pairs) if re.search(r"\d", each))
    return list(dict.fromkeys(map(_key, numbered)))


def core(key: str) -> str:
    """The serial number, which is often all that a payer types."""
    digits = max(reversed(re.findall(r"\d+", key)), key=len, default="")
    return digits if len(digits) >= 3 else ""


def shape(key: str) -> str:
    return re.sub(r"\d", "9", key)


def names_a_bill(text: str) -> bool:
    return bool(_NAMES_A_BILL.search(text))


def mentions_a_fee(text: str) -> bool:
    return bool(_FEE.search(text))


def is_a_banks_charge(text: str) -> bool:
    """`MONTHLY ACCOUNT FEE` is, and `SCHOOL FEES` is not."""
    others = payee(_BANKING.sub(" ", _FEE.sub(" ", text))).split()
    return mentions_a_fee(text) and len(others) <= bool(_BANKING.search(text))


_key = lru_cache(maxsize=65_536)(number_key)
