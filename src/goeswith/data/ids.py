"""The shop's own ids outside, dense integers inside."""

import secrets
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from goeswith.data.arrays import Indices
from goeswith.data.errors import UnknownIdError

GUEST = -1


class Vocabulary:
    """Distinct text ids, numbered in the order given. An alias stands for another id."""

    def __init__(
        self, ids: Iterable[str], what: str = "product", aliases: Mapping[str, str] | None = None
    ) -> None:
        self._ids = list(ids)
        self._what = what
        self._numbers = {id_: number for number, id_ in enumerate(self._ids)}
        for alias, id_ in (aliases or {}).items():
            self._numbers.setdefault(alias, self._numbers[id_])

    def __len__(self) -> int:
        return len(self._ids)

    def __iter__(self) -> Iterator[str]:
        return iter(self._ids)

    def __contains__(self, id_: object) -> bool:
        return id_ in self._numbers

    def __getitem__(self, number: int | np.integer) -> str:
        return self._ids[number]

    def number(self, id_: str) -> int:
        if id_ not in self._numbers:
            raise UnknownIdError(self._what, [id_])
        return self._numbers[id_]

    def numbers(self, ids: Iterable[str]) -> Indices:
        """The number of each id, in order. Raises `UnknownIdError` naming any that are unknown."""
        ids = list(ids)
        if unknown := [id_ for id_ in ids if id_ not in self._numbers]:
            raise UnknownIdError(self._what, unknown)
        return np.array([self._numbers[id_] for id_ in ids], dtype=np.int32)

    def texts(self, numbers: Iterable[int] | Indices) -> tuple[str, ...]:
        return tuple(self._ids[number] for number in numbers)


@dataclass(frozen=True, eq=False)
class Customers:
    """Customers under keyed hashes: an id can be looked up, but never read back."""

    key: bytes = field(repr=False)
    digests: NDArray[np.uint64] = field(repr=False)

    @classmethod
    def from_ids(cls, ids: Iterable[str] = ()) -> "Customers":
        """Number distinct ids in the order given, under a new random key."""
        return cls(secrets.token_bytes(32), np.empty(0, "<u8")).joined_by(ids)[0]

    def joined_by(self, ids: Iterable[str]) -> tuple["Customers", Indices]:
        """With those of these distinct ids that are new at the end, and the number of each id."""
        digests = np.frombuffer(b"".join(_digest(self.key, id_) for id_ in ids), "<u8")
        everyone = np.concatenate([self.digests, digests[~np.isin(digests, self.digests)]])
        by_digest = everyone.argsort()
        numbers = by_digest[np.searchsorted(everyone, digests, sorter=by_digest)]
        return Customers(self.key, everyone), numbers.astype(np.int32)

    def __len__(self) -> int:
        return len(self.digests)

    def find(self, id_: str) -> int | None:
        return self._numbers.get(int.from_bytes(_digest(self.key, id_), "little"))

    @cached_property
    def _numbers(self) -> dict[int, int]:
        return {digest: number for number, digest in enumerate(self.digests.tolist())}


def _digest(key: bytes, id_: str) -> bytes:
    # E-mail addresses are typed in any letter case; other ids may depend on it.
    spelled = id_.strip().lower() if "@" in id_ else id_.strip()
    return blake2b(spelled.encode(errors="replace"), key=key, digest_size=8).digest()
