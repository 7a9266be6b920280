"""Names, intents and product types from a language model, held to the same checks as any other."""

import logging
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Self

from goeswith.data import GoeswithError, Indices
from goeswith.naming.batches import Batches
from goeswith.naming.checks import LONGEST_NAME, Checker, is_type_of
from goeswith.naming.templates import TemplateNamer
from goeswith.signals import Signals

MOST_TITLES = 20
LONGEST_TITLE = 200
MOST_LINES = 20
NAME_TOKENS = 100
TYPES_PER_REQUEST = 100
BUNDLES_PER_REQUEST = 25
# After this many failures in a row, the rest of the run does not wait for the model.
MOST_FAILURES = 2

_log = logging.getLogger(__name__)
_DECORATION = re.compile(r"^[\W\d_]+|[^\w!\u0900-\u0eff]+$")  # bullets, numbers, quotes, full stops
_A_NAME = (
    f"A name has at most {LONGEST_NAME} characters, no numbers or codes, is in the titles' "
    "language, and says only what the titles support."
)
_FOR_NAMES = (
    "You name product bundles for a shop. Given the products' titles, write five names for the "
    f"bundle, one a line, best first, and nothing else. {_A_NAME}"
)
# Small models follow an example far better than a rule.
_EXAMPLE = {
    "user": "Products:\n- Ridge Tent 2 Person\n- Ridge Sleeping Bag, Green\n- Ridge Stove RS-40",
    "assistant": "Ridge Camping Kit\nRidge Tent, Sleeping Bag & Stove\nCamping Essentials\n"
    "Camping Time Bundle\nRidge Collection",
}
_FOR_BUNDLES = (
    "Each numbered line has the titles of one bundle's products. For each, write one line with its "
    "number, what its buyer is doing, and three names for it, and nothing else, as in\n"
    f"1. going camping | Ridge Camping Kit | Ridge Tent & Stove | Camping Essentials\n{_A_NAME}"
)
_FOR_TYPES = (
    "Each numbered line is a product of one shop. For each, write one line with its number and "
    "the sort of thing that it is, and nothing else, as in\n1. Tent\n"
    "Use one or two common words in the singular, in the titles' language, and the same words for "
    "products between which a shopper would choose. Never give a brand, design, flavour or size."
)


class LanguageModelNamer:
    """Sends titles, and nothing else, to an OpenAI-compatible address.

    What goeswith makes offline follows the model's good answers, and stands in with a logged
    warning if it fails.
    """

    def __init__(self, url: str, model: str, api_key: str | None = None) -> None:
        from goeswith.naming.chat import Chat  # httpx2 is slow to import

        self._chat = Chat(url, model, api_key)
        self._batches = Batches(self._ask, self._chat.identity)
        self._templates = TemplateNamer()
        self._failures = 0
        self._batched: dict[tuple[str, ...], list[str]] = {}
        self._asked_alone = lru_cache(maxsize=4096)(self._ask_for_names)

    def fit(self, signals: Signals) -> Self:
        self._signals = signals
        self._templates.fit(signals)
        signals.types.consult(self.types)
        return self

    def types(self, titles: Sequence[str]) -> list[str]:
        """A type for each title; empty where the model gave none that passes."""
        sent = [_as_sent(title) for title in titles]
        answers = self._batches.answers(_FOR_TYPES, sorted(sent), TYPES_PER_REQUEST)
        labels = (_tidy(answers.get(title, "")) for title in sent)
        return [label * is_type_of(label, t) for label, t in zip(labels, titles, strict=True)]

    def intents(self, sets: Sequence[Indices]) -> list[str]:
        """An intent for each set, or an empty one. Their names come in the same requests."""
        each = [self._titles(items) for items in sets]
        questions = ["; ".join(titles) for titles in each]
        answers = self._batches.answers(
            _FOR_BUNDLES, [*filter(None, questions)], BUNDLES_PER_REQUEST
        )
        found = []
        for items, titles, question in zip(sets, each, questions, strict=True):
            intent, *names = map(_tidy, answers.get(question, "").split("|"))
            if names:
                self._batched[titles] = names
            alike = self._signals.types.compare(items)
            passes = names and Checker(alike).is_intent(intent)
            found.append(alike.speller.prose(intent.lower()) if passes else "")
        return found

    def names(self, items: Indices, intent: str, n: int) -> list[str]:
        titles = self._titles(items)
        written = self._batched.get(titles) or (self._asked_alone(titles) if titles else [])
        return self._templates.passing(items, intent, n, first=written)

    def _titles(self, items: Indices) -> tuple[str, ...]:
        titles = (_as_sent(self._signals.shop.catalogue.titles[item]) for item in items)
        return tuple(sorted(filter(None, titles))[:MOST_TITLES])

    def _ask_for_names(self, titles: tuple[str, ...]) -> list[str]:
        question = "\n- ".join(["Products:", *titles])
        lines = self._ask(_FOR_NAMES, question, NAME_TOKENS, _EXAMPLE.items()).splitlines()
        return [_tidy(line) for line in lines[:MOST_LINES] if len(line) <= 2 * LONGEST_NAME]

    def _ask(
        self, instructions: str, question: str, tokens: int, example: Iterable[tuple[str, str]] = ()
    ) -> str:
        if self._failures >= MOST_FAILURES:
            return ""
        turns = [("system", instructions), *example, ("user", question)]
        try:
            answer = self._chat.ask(
                [{"role": role, "content": text} for role, text in turns], tokens
            )
        except GoeswithError as error:
            self._failures += 1
            _log.warning("%s, so goeswith goes on without its answer.", error)
            return ""
        self._failures = 0
        return answer


def _as_sent(title: str) -> str:
    return " ".join(title.split())[:LONGEST_TITLE]


def _tidy(line: str) -> str:
    return _DECORATION.sub("", line[: 4 * LONGEST_NAME]).replace("’", "'")
