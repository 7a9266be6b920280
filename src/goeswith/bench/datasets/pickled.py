"""The generation set is published as pickled NumPy files. They are read without running them."""

import csv
import io
import json
import pickle
from collections.abc import Mapping
from typing import Any

import numpy as np

_DOMAINS = ("electronic", "clothing", "food")
_NAMES = (
    "training_set",
    "test_set",
    "session_items",
    "session_bundles_deduplication",
    "item_titles",
)
GENERATION_FILES = tuple(f"{domain}/{name}.npy" for domain in _DOMAINS for name in _NAMES)


class _Inert:
    """Stands in for NumPy's arrays and types, and only keeps what it is given."""

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state


def _scalar(kind: _Inert, raw: bytes) -> Any:
    # `frombuffer` refuses to make objects, so only numbers and text come out.
    return np.frombuffer(raw, kind.arguments[0]).item() if raw else ""


_STAND_INS: dict[str, Any] = {
    "numpy.ndarray": _Inert,
    "numpy.dtype": _Inert,
    "numpy.core.multiarray._reconstruct": _Inert,
    "numpy.core.multiarray.scalar": _scalar,
    "collections.defaultdict": lambda _factory=None: {},
    "builtins.list": _Inert,  # as the factory of a defaultdict
}


class _Restricted(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        path = f"{module}.{name}".replace("._core.", ".core.")
        if path not in _STAND_INS:
            raise pickle.UnpicklingError(f"it asks to run {path}")
        return _STAND_INS[path]


def read_dictionary(content: bytes) -> dict[str, Any]:
    """The dictionary that `numpy.save` wrote, with its keys as text."""
    file = io.BytesIO(content)
    np.lib.format.read_magic(file)
    np.lib.format.read_array_header_1_0(file)
    (dictionary,) = _Restricted(file).load().state[-1]
    return {str(key): value for key, value in dictionary.items()}


def generation_layout(published: Mapping[str, bytes]) -> dict[str, bytes]:
    """Sessions that are in neither the training set nor the test set become the validation part."""
    files = {}
    for domain in _DOMAINS:
        train, test, items, bundles, titles = (
            read_dictionary(published[f"{domain}/{name}.npy"]) for name in _NAMES
        )
        valid = [session for session in bundles if session not in train and session not in test]
        for part, sessions in (("train", train), ("valid", valid), ("test", test)):
            lines = (_line(session, items[session], bundles[session]) for session in sessions)
            files[f"{domain}/{part}.jsonl"] = "".join(lines).encode()
        table = io.StringIO()
        csv.writer(table).writerows([("item", "title"), *titles.items()])
        files[f"{domain}/titles.csv"] = table.getvalue().encode()
    return files


def _line(session: str, items: str, bundles: list[Any]) -> str:
    labels = [{"items": bundle[-1].split(","), "intent": bundle[0]} for bundle in bundles]
    return json.dumps({"session": session, "items": items.split(","), "bundles": labels}) + "\n"
