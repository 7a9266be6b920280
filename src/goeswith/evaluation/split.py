"""What a method learns from, and what it is then asked."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self, TypeAlias, runtime_checkable

from goeswith.data import InputError, Shop
from goeswith.evaluation.scores import Scores
from goeswith.signals import Signals

TASKS = ("detection", "completion", "ranking", "explanation", "naming")

Validate: TypeAlias = Callable[[Any], dict[str, float]]


class Exam(Protocol):
    def __len__(self) -> int:
        """The number of sessions, bundles, orders or customers that are judged."""

    def __call__(self, method: Any) -> Scores:
        """Put every question to a fitted method."""


@runtime_checkable
class Tunable(Protocol):
    def tune(self, signals: Signals, validate: Validate) -> Self:
        """Like `fit`, with a function that gives a fitted method's metrics on validation data."""


@dataclass(frozen=True, kw_only=True)
class Plan:
    task: str
    protocol: str = "strict"
    seed: int = 0
    validation: bool = False  # score the validation part, and leave the test part untouched


@dataclass(frozen=True, eq=False, kw_only=True)
class Split:
    shop: Shop
    exam: Exam
    valid: Exam | None = None  # for methods that stop early or choose settings
    teachers: Sequence[Shop] = ()  # other domains to learn from, where `shop` has no labels
    notes: Sequence[str] = ()  # how it was split, and what was left out
    # False where goeswith's shipped weights may have met the test data in training.
    shipped: bool = True


def require_protocol(plan: Plan, layout: str, known: Iterable[str]) -> None:
    if plan.protocol not in (known := list(known)):
        raise InputError(
            f"{plan.task.capitalize()} on {layout} has no protocol {plan.protocol!r}: "
            f"choose {' or '.join(known)}."
        )
