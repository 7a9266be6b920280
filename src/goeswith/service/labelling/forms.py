"""Reading what people send from the pages."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from starlette.datastructures import FormData

from goeswith.annotation.labels import Answer, Label
from goeswith.annotation.questions import Choice
from goeswith.data import InputError

BUNDLE_LETTERS = "ABCDEFGH"
MAX_LINE = 200
MAX_COMMENT = 2000


def typed(form: FormData, name: str) -> str:
    value = form.get(name)
    return " ".join(value.split()) if isinstance(value, str) else ""


def within(text: str, limit: int, what: str) -> str:
    if len(text) > limit:
        raise InputError(f"Please keep {what} to {limit:,} characters.")
    return text


def chosen(form: FormData, choices: Sequence[Choice], required: bool) -> dict[str, str]:
    """The replies to these questions, by name."""
    replies = {}
    for choice in choices:
        reply = within(typed(form, choice.name), MAX_LINE, "each reply")
        if reply and (reply in choice.options or not choice.options):
            replies[choice.name] = reply
        elif reply or (required and choice.options):
            raise InputError(f"Please choose a reply to “{choice.text}”.")
    return replies


@dataclass(frozen=True)
class Subset:
    numbers: frozenset[str] = frozenset()  # as shown beside the products, from "1"
    intent: str = ""


@dataclass(frozen=True)
class AnswerForm:
    """The two questions as they were filled in, which may not amount to an answer yet."""

    whole: str = ""  # "yes" or "no": do all the products serve one intent?
    intent: str = ""
    some: str = ""  # "yes" or "no": does a subset?
    subsets: dict[str, Subset] = field(default_factory=dict)  # by letter

    @classmethod
    def sent(cls, form: FormData) -> Self:
        subsets = {
            letter: Subset(
                frozenset(map(str, form.getlist(f"items-{letter}"))),
                typed(form, f"intent-{letter}"),
            )
            for letter in BUNDLE_LETTERS
        }
        begun = {letter: subset for letter, subset in subsets.items() if subset != Subset()}
        return cls(typed(form, "whole"), typed(form, "intent"), typed(form, "some"), begun)

    @classmethod
    def showing(cls, answer: Answer | None, items: Sequence[str]) -> Self:
        if answer is None:
            return cls()
        if len(answer) == 1 and len(answer[0].items) == len(items):
            return cls("yes", answer[0].intent)
        subsets = {
            letter: Subset(frozenset(str(items.index(i) + 1) for i in label.items), label.intent)
            for letter, label in zip(BUNDLE_LETTERS, answer, strict=False)
        }
        return cls("no", some="yes" if answer else "no", subsets=subsets)

    def answer(self, items: Sequence[str], judging: bool) -> Answer:
        """The answer, or an `InputError` that tells the worker what is missing."""
        if self.whole == "yes":
            return [Label(tuple(items), "" if judging else _intent(self.intent, "the bundle"))]
        if self.whole != "no":
            raise InputError("Please say whether all of these products belong together.")
        if judging or len(items) == 2 or self.some == "no":
            return []
        if self.some != "yes":
            raise InputError("Please say whether some of the products belong together.")
        labels: dict[tuple[str, ...], Label] = {}
        for letter, subset in (self.subsets or {BUNDLE_LETTERS[0]: Subset()}).items():
            members = tuple(i for n, i in enumerate(items, 1) if str(n) in subset.numbers)
            if len(members) < 2 or len(members) < len(subset.numbers):
                raise InputError(f"Please pick at least two of the products for bundle {letter}.")
            if members in labels:
                raise InputError(f"Bundle {letter} has the same products as another: remove one.")
            labels[members] = Label(members, _intent(subset.intent, f"bundle {letter}"))
        return list(labels.values())


def _intent(text: str, bundle: str) -> str:
    if not text:
        raise InputError(f"Please say in a few words what {bundle} is for.")
    return within(text, MAX_LINE, "an intent")
