"""Tells the customer's account, which a direct debit is taken from, from the supplier's."""

import re
from enum import Enum, auto

from invoices.reading.fields.terms import fold


class Holder(Enum):
    SUPPLIER = auto()
    CUSTOMER = auto()
    EITHER = auto()


# Bare "direct debit" is in neither list: it is as often one of several ways to pay.
_TAKEN = (
    r"debited|collected|debit from|abgebucht|eingezogen|(?:buchen|ziehen) wir|wir (?:buchen|ziehen)"
    r"|lastschrift vo[mn]|prelevee?s?|prelevement sur|afgeschreven|geincasseerd|incasso van"
    r"|cargara|cuenta de cargo|domiciliado"
    r"|(?:manda+t\w*|machtiging\w*|rum)(?=[^\d\n]{0,16}\d)"
)
_YOURS = r"your (?:bank )?(?:account|iban)|(?:ihre[mrs]?|votre|uw|su) (?:iban|konto|bankverbindung"
_YOURS += r"|compte|rekening\w*|cuenta)"
_PAID_IN = (
    r"transfer\w*|wire|bacs|remit\w*|pay(?:able|ments?)? (?:in)?to|our (?:new )?(?:bank|account)\w*"
    r"|(?<!debited )(?<!charged )to (?:iban|account|sort code)|ue?berweis\w*|auf (?:die )?iban"
    r"|unser\w* (?:neue\w* )?(?:konto|bank\w*)|virement|notre (?:compte|banque)|overmaken"
    r"|overschrijving|over te maken|naar (?:iban|rekening\w*)|onze (?:bank|rekening)\w*|ingres\w*"
    r"|nuestra cuenta|(?:our|unsere|notre|ons|onze|nuestro) iban"
)
_HEADING = (
    r"(?:^|(?<=  )|(?<=\. ))(?:bank details|payment details|bankverbindung|coordonnees bancaires"
    r"|domiciliation|bankgegevens|datos bancarios)"
)
_CUE = re.compile(rf"(?m)\b(?:(?P<taken>{_TAKEN})|(?P<yours>{_YOURS})|{_PAID_IN}|{_HEADING})\b")
_LABEL = re.compile(r"[\W_]*(?:(?:iban|account|number|no|nr|sort|code)[\W_]*)*")
_DENIAL = re.compile(r"\b(?:not|no|nicht|kein\w*|pas|plus|niet|geen)\W+(?:\w+\W+){0,2}$")
_CHANGE = re.compile(r"\b(?:new|use|pay|instead|neue\w*|nouve\w+|nieuw\w*|nuev\w+)\b")
_FULL_STOP = re.compile(r"(?<=\w{3})[.!?](?:\s|$)")
MOST_WORDS_BETWEEN = 7


def holder(before: str, after: str) -> Holder:
    """Of an account that stands between these words, some of which speak of a direct debit."""
    before, after = fold(before), _FULL_STOP.split(fold(after))[0]
    cues = list(_CUE.finditer(before))
    if not cues:
        # German and Dutch put the verb last.
        is_taken = re.match(
            r"\W*(?:\w+ ){0,3}(?:abgebucht|eingezogen|afgeschreven|geincasseerd)", after
        )
        return Holder.CUSTOMER if is_taken else Holder.EITHER
    last = cues[-1]
    if not last.lastgroup:
        return Holder.SUPPLIER
    between = before[last.end() :]
    if _DENIAL.search(before[: last.start()][-40:]) or _CHANGE.search(between):
        return Holder.EITHER
    if last["yours"] and not any(cue["taken"] for cue in cues):
        is_theirs = bool(_LABEL.fullmatch(between)) and all(cue.lastgroup for cue in cues)
    else:
        words = re.findall(r"\b[a-z]{2,}\b", between)
        is_theirs = len(words) <= MOST_WORDS_BETWEEN and not _FULL_STOP.search(between)
    return Holder.CUSTOMER if is_theirs else Holder.EITHER
