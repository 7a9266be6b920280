"""What the owner has said about types."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from goeswith.data import Vocabulary
from goeswith.signals.types.table import SOURCES, UNKNOWN, Assignment, TypeTable, spelling_key


@dataclass(frozen=True)
class Corrections:
    """Plain JSON: `asdict` writes it, and `Corrections(**saved)` reads it."""

    products: Mapping[str, str] = field(default_factory=dict)  # product id: its type's name
    # An inferred type's name: the owner's. Two under one name are merged. It covers new products.
    names: Mapping[str, str] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.products or self.names)

    def applied_to(self, table: TypeTable, ids: Vocabulary) -> TypeTable:
        """Ids and names that the shop no longer has are passed over."""
        renamed = {spelling_key(old): new for old, new in self.names.items()}
        siblings = np.bincount(table.parents)
        kinds: dict[tuple[int, int], Assignment | None] = {(UNKNOWN, 0): None}
        cells = list(zip(table.numbers.tolist(), table.sources.tolist(), strict=True))
        for number, source in set(cells) - set(kinds):
            label, parent = table.labels[number], table.parents[number]
            wider = table.group_labels[parent] if siblings[parent] > 1 else ""
            name = renamed.get(spelling_key(label))
            kinds[number, source] = Assignment(
                name or label,
                "owner" if name else SOURCES[source],
                renamed.get(spelling_key(wider), wider),
            )
        products = [kinds[cell] for cell in cells]
        known = [id_ for id_ in self.products if id_ in ids]
        for id_, item in zip(known, ids.numbers(known).tolist(), strict=True):
            products[item] = Assignment(self.products[id_], "owner")
        return TypeTable.of(products)
