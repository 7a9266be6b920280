"""Where every row went."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import Enum

import numpy as np

from goeswith.data import Dropped, Indices, Mask


class Reason(Enum):
    """As shown to the owner, in this order."""

    OWNER = "products you dropped"
    FEE = "fees, postage and gift cards"
    ADD_ON = "add-ons and services"
    FREE = "gifts, samples and kit parts at no price"
    ONE_OFF = "one-off lines without a SKU"
    PLACEHOLDER = "placeholders"
    STOCK_NOTE = "stock notes"
    CANCELLED = "cancelled or failed"
    UNPAID = "not paid for"
    REFUNDED = "refunded or returned in full"
    RETURN = "returns and credit notes"
    NO_QUANTITY = "quantity of zero"
    EVENT = "events other than a purchase"
    CHILD = "parts of another line"
    REPEAT = "repeats of lines already read"
    NO_ORDER = "no order number"
    NO_CUSTOMER = "no customer or date"
    DETAILS = "order details without a product"
    NO_PRODUCT = "no product"
    NOT_A_LINE = "totals and headings"
    OVERLONG = "more cells than the header"
    CUT_OFF = "cut-off last row"
    EMPTY = "empty rows"


_NUMBERS = {reason: number for number, reason in enumerate(Reason, 1)}
# An owner must see what was judged not to be a product. Other rows may hold anything at all.
_EXAMPLES = {
    **dict.fromkeys((Reason.OWNER, Reason.FEE, Reason.ADD_ON, Reason.FREE, Reason.PLACEHOLDER), 25),
    **dict.fromkeys((Reason.STOCK_NOTE, Reason.CANCELLED, Reason.REFUNDED, Reason.RETURN), 3),
    **dict.fromkeys((Reason.NO_QUANTITY, Reason.EVENT, Reason.CHILD, Reason.REPEAT), 3),
}


class Ledger:
    """Each row is live, or was dropped for the first reason that applied."""

    def __init__(self, rows: int) -> None:
        self.live: Mask = np.ones(rows, bool)
        self.notes: list[str] = []
        self._why = np.zeros(rows, np.uint8)

    def drop(self, rows: Mask, reason: Reason) -> None:
        gone = np.flatnonzero(rows & self.live)
        self._why[gone] = _NUMBERS[reason]
        self.live[gone] = False

    @contextmanager
    def sparing(self, rows: Mask) -> Iterator[None]:
        """Nothing in the block sees or drops these rows."""
        spared = np.flatnonzero(rows & self.live)
        self.live[spared] = False
        yield
        self.live[spared] = True

    def dropped_as(self, *reasons: Reason) -> Mask:
        return np.isin(self._why, [_NUMBERS[reason] for reason in reasons], kind="table")

    def account(
        self, items: Indices, label: Callable[[int], str], private: Mask
    ) -> tuple[Dropped, ...]:
        """The rows dropped for each reason, with their commonest items that are not private."""
        gone = np.flatnonzero(self._why)
        why, items = self._why[gone], items[gone]
        account = []
        for reason, number in _NUMBERS.items():
            if len(dropped := items[why == number]):
                codes, counts = np.unique(
                    dropped[(dropped > 0) & ~private[dropped]], return_counts=True
                )
                top = codes[np.argsort(-counts, kind="stable")[: _EXAMPLES.get(reason, 0)]]
                account.append(Dropped(reason.value, len(dropped), tuple(map(label, top.tolist()))))
        return tuple(account)
