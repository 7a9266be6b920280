"""Amounts and words as people type them."""

import re

from goeswith.data import InputError

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_AMOUNT = re.compile(
    r"(?P<whole>\d*|[1-9]\d{0,2}(?P<group>[.,' ])(?:\d{2,3}(?P=group))*\d{3})"
    r"(?:(?P<mark>[.,])(?P<cents>\d{1,2}))?"
)


def amount(typed: str) -> float:
    """9,99 and 9.99 are the same. 4.555 is refused: its mark could part thousands or decimals."""
    text = re.sub(r"^[^\d.,-]+(\. )?|\D+$", "", " ".join(typed.split()))
    found = _AMOUNT.fullmatch(text) if text else None
    if found and found["group"] in (".", ",") and not found["mark"]:
        found = found if text.count(found["group"]) > 1 else None
    if not found or (found["mark"] and found["mark"] == found["group"]):
        raise InputError(f"“{typed[:40]}” is not a clear amount: write it like 9.99 or 1299.")
    return float(f"{re.sub(r'[^0-9]', '', found['whole']) or 0}.{found['cents'] or 0}")


def line(name: str, text: str, longest: int) -> str:
    text = " ".join(text.split())
    if not 0 < len(text) <= longest or _UNPRINTABLE.search(text):
        raise InputError(f"The {name} must be from 1 to {longest} printable characters.")
    return text
