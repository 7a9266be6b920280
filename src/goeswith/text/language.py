"""Whether a shop writes its titles in English, and at which end of them it puts the noun."""

import re
from collections.abc import Iterable
from functools import cached_property

from goeswith.text.lexicon import nouns
from goeswith.text.words import DESCRIBING, LETTERS, readable, word_set

# Shops in any language borrow some English: "sandwich", "cookie", "mini".
ENGLISH_SHARE = 0.25
FEW_WORDS = 8
# Articles and prepositions of the commonest languages in Latin script (model-written).
FOREIGN_JOINERS = word_set("""
    de du des au aux à la le les et ou avec pour sans der die das und mit für aus ohne im vom zum
    el los las del con para sin y di da della alla al e ai com em do dos het een met voor van och
    med og för til z na ze ve ile dan dengan
""")
_WORD = re.compile(LETTERS)


class Language:
    def __init__(self, sample: Iterable[str]) -> None:
        split = (_WORD.findall(readable(title).lower()) for title in sample if title)
        self._titles = [[word for word in words if not word.isdigit()] for words in split]

    @cached_property
    def english(self) -> bool:
        """True also where there are too few words to tell."""
        words = [word for title in self._titles for word in title]
        foreign = sum(map(_is_foreign, words))
        english = sum(
            word in DESCRIBING or word in nouns() for word in words if not _is_foreign(word)
        )
        if english >= ENGLISH_SHARE * len(words):
            return english >= 2 * foreign
        hinted = english >= ENGLISH_SHARE / 3 * len(words) or len(set(words)) < FEW_WORDS
        return hinted and 50 * foreign <= len(words) and 4 * foreign <= english

    @cached_property
    def head_first(self) -> bool:
        """Whether the noun leads, as in "Tarte fraise": titles then start more alike than end."""
        titles = [words for words in self._titles if len(words) > 1]
        firsts, lasts = ({words[end] for words in titles} for end in (0, -1))
        return not self.english and len(firsts) <= len(lasts)


def _is_foreign(word: str) -> bool:
    noun = nouns().get(word)
    return noun.foreign if noun else word in FOREIGN_JOINERS or not word.isascii()
