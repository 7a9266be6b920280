"""Names from a language model, held to the same checks as any other."""

import logging
import re
from functools import lru_cache
from typing import Self

from goeswith.data import GoeswithError, Indices
from goeswith.naming.checks import LONGEST_NAME
from goeswith.naming.templates import TemplateNamer
from goeswith.signals import Signals

MOST_TITLES = 20
LONGEST_TITLE = 200
MOST_LINES = 20
# After this many failures in a row, the rest of the run does not wait for the model.
MOST_FAILURES = 2

_log = logging.getLogger(__name__)
_DECORATION = re.compile(r"^[\W\d_]+|[^\w!]+$")  # bullets, numbers, quotes and full stops
_INSTRUCTIONS = (
    "You name product bundles for a shop. Given the products' titles, write five names for the "
    f"bundle, one a line, best first, and nothing else. A name has at most {LONGEST_NAME} "
    "characters, no numbers or codes, and says only what the titles support."
)
# Small models follow an example far better than a rule.
_EXAMPLE = {
    "user": "Products:\n- Ridge Tent 2 Person\n- Ridge Sleeping Bag, Green\n- Ridge Stove RS-40",
    "assistant": "Ridge Camping Kit\nRidge Tent, Sleeping Bag & Stove\nCamping Essentials\n"
    "Camping Time Bundle\nRidge Collection",
}


class LanguageModelNamer:
    """Sends titles, and nothing else, to an OpenAI-compatible address.

    Template names follow the model's good ones, and stand in with a logged warning if it fails.
    """

    def __init__(self, url: str, model: str, api_key: str | None = None) -> None:
        from goeswith.naming.chat import Chat  # httpx2 is slow to import

        self._chat = Chat(url, model, api_key)
        self._templates = TemplateNamer()
        self._failures = 0
        self._lines = lru_cache(maxsize=4096)(self._ask)

    def fit(self, signals: Signals) -> Self:
        self._catalogue = signals.shop.catalogue
        self._templates.fit(signals)
        return self

    def names(self, items: Indices, intent: str, n: int) -> list[str]:
        spaced = (" ".join(self._catalogue.titles[item].split()) for item in items)
        titles = sorted(title[:LONGEST_TITLE] for title in spaced if title)[:MOST_TITLES]
        lines = self._lines(tuple(titles)) if titles else []
        written = (_DECORATION.sub("", line).replace("’", "'") for line in lines)
        return self._templates.passing(items, intent, n, first=written)

    def _ask(self, titles: tuple[str, ...]) -> list[str]:
        if self._failures >= MOST_FAILURES:
            return []
        question = "\n- ".join(["Products:", *titles])
        turns = [("system", _INSTRUCTIONS), *_EXAMPLE.items(), ("user", question)]
        try:
            answer = self._chat.ask([{"role": role, "content": text} for role, text in turns])
        except GoeswithError as error:
            self._failures += 1
            _log.warning("%s, so names come from templates.", error)
            return []
        self._failures = 0
        return [line for line in answer.splitlines()[:MOST_LINES] if len(line) <= 2 * LONGEST_NAME]
