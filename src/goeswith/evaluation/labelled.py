"""Shops whose orders are labelled sessions, as in the research data sets."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from goeswith.data import Bundle, Catalogue, Orders, Session, Shop
from goeswith.evaluation.sets import Labelled


@dataclass(frozen=True)
class LabelledSession:
    items: tuple[str, ...]
    bundles: tuple[Bundle, ...]

    def numbered(self, catalogue: Catalogue) -> Labelled:
        items, *bundles = (
            tuple(catalogue.ids.numbers(ids).tolist())
            for ids in (self.items, *(bundle.items for bundle in self.bundles))
        )
        return Labelled(items, bundles)


def bundles_of(sessions: Iterable[LabelledSession]) -> list[Bundle]:
    return [bundle for session in sessions for bundle in session.bundles]


def labelled_shop(catalogue: Catalogue, sessions: Sequence[LabelledSession]) -> Shop:
    """A shop that knows the whole catalogue, but only these sessions and their bundles."""
    numbered, first = [], 0
    for session in sessions:
        bundles = range(first, first := first + len(session.bundles))
        numbered.append(Session(session.numbered(catalogue).items, tuple(bundles)))
    return Shop(
        catalogue=catalogue,
        orders=Orders.of((session.items for session in numbered), len(catalogue)),
        bundles=bundles_of(sessions),
        sessions=numbered,
    )
