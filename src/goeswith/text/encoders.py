"""Choosing a title encoder."""

import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Protocol

from goeswith.data import Floats, InputError

DEFAULT = "minilm"
LEXICAL = "lexical"


class Encoder(Protocol):
    name: str  # what `open_encoder` takes to open it again

    def encode(self, texts: Sequence[str]) -> Floats:
        """A float32 unit vector for each text, or zeros for an empty one."""


def open_encoder(name: str | Path | None = None) -> Encoder:
    """Open "minilm", "lexical" or a model folder. Nothing is loaded until a text is encoded."""
    return _open(str(name or os.environ.get("GOESWITH_ENCODER") or DEFAULT))


@cache
def _open(name: str) -> Encoder:
    from goeswith.text.lexical import LexicalEncoder
    from goeswith.text.sentence import SentenceEncoder

    if name == LEXICAL:
        return LexicalEncoder(name)
    if name == DEFAULT:
        return SentenceEncoder(name, folder=None)
    folder = Path(name).expanduser().resolve()
    if not folder.is_dir():
        raise InputError(f"The encoder {name!r} is not '{DEFAULT}', '{LEXICAL}' or a folder.")
    return SentenceEncoder(str(folder), folder)
