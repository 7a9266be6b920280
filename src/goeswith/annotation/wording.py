"""The wording patterns of intents, by part of speech (Table 1 of Sun et al.)."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from goeswith.annotation.study import Study
from goeswith.data import MissingExtraError
from goeswith.ingest.bundlerec import bundlerec_tables, is_bundlerec

try:
    from simplemma import lemmatize
    from textblob.en import lexicon, tag
except ImportError as error:
    raise MissingExtraError("Finding wording patterns", "labelling") from error

# By the start of their Penn tags, in the order in which a pattern lists them.
PARTS = {"VB": "verb", "RB": "adverb", "JJ": "adjective", "NN": "noun"}
# Every other part of speech is a stop word, and so are these verbs and adverbs.
STOP_WORDS = {"be", "have", "do", "not", "also", "very", "just", "etc"}
# The tagger calls "cooking" a noun. In an intent such a word is an activity, unless it is goods.
GOODS = {
    "bedding",
    "clothing",
    "dressing",
    "legging",
    "lighting",
    "packaging",
    "seasoning",
    "topping",
}
EXAMPLES = 3

_WORD = re.compile(r"[^\W\d_]{2,}")


@dataclass(frozen=True)
class Pattern:
    parts: str  # "verb, noun"
    intents: int
    examples: list[str]  # the commonest, as lemmas without stop words


def intents_in(folder: Path) -> list[str]:
    """The intent of each bundle in a data set, or of each accepted label in a study."""
    if is_bundlerec(folder):
        bundles = bundlerec_tables(folder)["bundles"].unique("bundle", maintain_order=True)
        return bundles["intent"].drop_nulls().to_list()
    with Study(folder) as study:
        answers = study.answers().values()
    return [label.intent for given in answers for answer in given for label in answer]


def tagged(intent: str) -> list[tuple[str, str]]:
    """The lemma and the part of speech of each word that is not a stop word."""
    words = _WORD.findall(intent.lower())
    tags = [penn for _, penn in tag(" ".join(words), tokenize=False)] if words else []
    found = []
    for word, penn, before, after in zip(words, tags, ["", *tags], [*tags[1:], ""], strict=False):
        part = _part(word, penn, before, after)
        if part and (lemma := _lemma(word)) not in STOP_WORDS:
            found.append((lemma, part))
    return found


def _lemma(word: str) -> str:
    lemma = lemmatize(word, "en").lower()
    if lemma == word or lemma in lexicon or not lemma.endswith("e"):
        return lemma
    # The lemmatiser can leave a stray e: "currie" and "lense" need a second pass, "mixe" a cut.
    return lemma[:-1] if lemma.endswith(("xe", "ye")) else lemmatize(lemma, "en").lower()


def _part(word: str, penn: str, before: str, after: str) -> str | None:
    """Intents are fragments, so a lexicon's commonest tag needs a little context."""
    if penn == "NN" and word.endswith("ing") and not after.startswith("NN"):
        has_past = len(word) > 5 and word.removesuffix("ing") + "ed" in lexicon
        return "verb" if has_past and word not in GOODS else "noun"
    if penn in ("VBN", "VBD"):  # "dried fruit", "earring set"
        return "adjective" if after.startswith(("NN", "JJ")) else "noun"
    if penn.startswith("VB") and penn != "VBG" and before.startswith(("NN", "JJ")):  # "tea mix"
        return "noun"
    return PARTS.get(penn[:2])


def wording_patterns(intents: Iterable[str]) -> list[Pattern]:
    """The parts of speech that intents are made of, the commonest pattern first."""
    wordings: dict[str, Counter[str]] = {}
    for intent, count in Counter(intents).items():
        if words := tagged(intent):
            used = {part for _, part in words}
            parts = ", ".join(part for part in PARTS.values() if part in used)
            wordings.setdefault(parts, Counter())[" ".join(lemma for lemma, _ in words)] += count
    patterns = [
        Pattern(parts, counts.total(), [text for text, _ in counts.most_common(EXAMPLES)])
        for parts, counts in wordings.items()
    ]
    return sorted(patterns, key=lambda pattern: (-pattern.intents, pattern.parts))
