"""A `State` on disk: one JSON file, with each array beside it in NumPy's own format."""

import json
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from goeswith.data import State

_INDEX = "state.json"


def write_state(folder: Path, state: State) -> None:
    numbers = count()

    def encode(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        if sparse.issparse(value):
            rows = value.tocsr()
            return {"$csr": [rows.data, rows.indices, rows.indptr], "$shape": rows.shape}
        number = next(numbers)
        np.save(folder / f"{number}.npy", value, allow_pickle=False)
        return {"$array": number}

    (folder / _INDEX).write_text(json.dumps(state, default=encode), encoding="utf-8")


def read_state(folder: Path) -> State:
    """Arrays are mapped, not read, so a question pays only for what it touches."""

    def decode(value: dict[str, Any]) -> Any:
        if value.keys() == {"$csr", "$shape"}:
            return sparse.csr_array(tuple(value["$csr"]), shape=tuple(value["$shape"]))
        if value.keys() == {"$array"} and isinstance(value["$array"], int):
            file = folder / f"{value['$array']}.npy"
            return np.asarray(np.load(file, mmap_mode="c", allow_pickle=False))
        return value

    return json.loads((folder / _INDEX).read_bytes(), object_hook=decode)
