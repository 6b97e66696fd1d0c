"""Numbers that name things, such as those of invoices and phones. They measure nothing, so they cannot be predicted."""

import re

import numpy as np

from lexspace.arrays import Floats

_ALWAYS = set("phone telephone tel mobile fax zip zipcode postcode plz isbn issn ssn sku ean upc gtin iban".split())  # noqa: SIM905
_AT_THE_END = set("id no nr num number code key ref reference invoice account order serial".split())  # noqa: SIM905
_MOSTLY_DISTINCT = 0.5
_LONG = 9  # digits


def is_identifier(name: str, known: Floats, rows: int) -> bool:
    """By the column's name; or, if no two are equal, because they count up or are all long and of one length."""
    if not len(known) or (known < 0).any() or (known != np.floor(known)).any():
        return False
    words = re.findall(r"[a-z]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()) or [""]
    distinct = len(np.unique(known))
    if words[-1] in _ALWAYS or (words[0] in _ALWAYS and words[-1] in _AT_THE_END) or words[-1] == "id":
        return True
    if words[-1] in _AT_THE_END | {"#"}:
        return distinct > _MOSTLY_DISTINCT * len(known)
    lengths = np.floor(np.log10(np.maximum(known, 1))) + 1
    counts_up = np.ptp(known) <= 1.2 * rows and known.min() > 10 * rows
    return distinct == len(known) and bool(
        counts_up or (lengths.min() == lengths.max() >= _LONG and (known % 10).any())
    )
