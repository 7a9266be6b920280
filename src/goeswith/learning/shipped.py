"""Weights that ship with goeswith, stamped with what they were trained on."""

import json
from collections.abc import Mapping
from functools import cache
from hashlib import blake2b
from importlib.resources import files
from pathlib import Path

from goeswith.learning.trees import Trees

FOLDER = Path(__file__).with_name("weights")


def nouns_stamp() -> str:
    """Types read from titles depend on the noun list, and so do the weights."""
    nouns = files("goeswith.text").joinpath("nouns.txt").read_text("utf-8")
    return blake2b(nouns.encode(), digest_size=8).hexdigest()


@cache
def shipped(name: str) -> dict[str, Trees]:
    models = json.loads((FOLDER / f"{name}.json").read_bytes())["models"]
    return {role: Trees(**state) for role, state in models.items()}


def ship(name: str, models: Mapping[str, Trees]) -> Path:
    """Each model names its features."""
    file = FOLDER / f"{name}.json"
    states = {role: trees.state() for role, trees in models.items()}
    text = json.dumps({"nouns": nouns_stamp(), "models": states}, separators=(",", ":"))
    file.write_text(text + "\n", encoding="utf-8")
    return file
