"""What one person says about one session."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias


@dataclass(frozen=True)
class Label:
    """Two or more products, and the intent that they share."""

    items: tuple[str, ...]
    intent: str = ""

    def as_json(self) -> dict[str, Any]:
        return {"items": list(self.items), "intent": self.intent}


# The bundles found in a session. An empty answer says that there are none.
Answer: TypeAlias = Sequence[Label]


def item_sets(answer: Answer) -> set[frozenset[str]]:
    return {frozenset(label.items) for label in answer}


def jaccard(first: frozenset[str], second: frozenset[str]) -> float:
    return len(first & second) / len(first | second)


def dump_answer(answer: Iterable[Label]) -> str:
    return json.dumps([label.as_json() for label in answer])


def load_answer(text: str) -> Answer:
    return [Label(tuple(label["items"]), label["intent"]) for label in json.loads(text)]
