"""Where per-part work runs: in this process, or on a Dask cluster."""

import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

from goeswith.data import InputError, MissingExtraError

T = TypeVar("T")

_client: ContextVar[Any] = ContextVar("dask_client", default=None)


def map_parts(function: Callable[..., T], parts: Iterable[Any], *shared: Any) -> Iterator[T]:
    """Yield `function(part, *shared)` for each part, in order, on the cluster if one is in use.

    The function must be importable and free of side effects: a lost worker's parts run again.
    """
    client = _client.get()
    if client is None:
        yield from (function(part, *shared) for part in parts)
        return
    # A task, unlike scattered data, is rebuilt by the scheduler when its worker dies.
    common = client.submit(_Held.open, _Held(shared), pure=False)
    futures = [client.submit(_call, _Held((function, part)), common, pure=False) for part in parts]
    while futures:
        yield futures.pop(0).result()


def one_ahead(things: Iterator[T]) -> Iterator[T]:
    """Each next thing is made in a thread while the caller works on this one. None may be None."""
    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(next, things, None)
        while (thing := coming.result()) is not None:
            coming = thread.submit(next, things, None)
            yield thing


def in_runs(things: Any, length: int) -> Iterator[Any]:
    """Consecutive slices of a sequence or array; the last may be shorter."""
    return (things[start : start + length] for start in range(0, len(things), length))


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """More threads change how sums round, and on a busy machine they wait for each other."""
    # `ThreadpoolController.limit` would take a tenth of a cart's time.
    libraries = _blas("scipy.linalg" in sys.modules).lib_controllers
    before = [(library, library.get_num_threads()) for library in libraries]
    for library, _ in before:
        library.set_num_threads(1)
    try:
        yield
    finally:
        for library, threads in before:
            library.set_num_threads(threads)


@cache
def _blas(with_scipy: bool) -> ThreadpoolController:
    """SciPy has a BLAS of its own, which is found only once it is loaded."""
    return ThreadpoolController().select(user_api="blas")


class _Held:
    """Keeps Dask from searching values for tasks and keys."""

    def __init__(self, values: tuple[Any, ...]) -> None:
        self.values = values

    def open(self) -> tuple[Any, ...]:
        return self.values


def _call(job: _Held, shared: tuple[Any, ...]) -> Any:
    function, part = job.open()
    return function(part, *shared)


@contextmanager
def cluster(address: str | None) -> Iterator[None]:
    """Send `map_parts` to a Dask scheduler; "local" starts workers here, None changes nothing."""
    if address is None:
        yield
        return
    with _connect(address) as client, warnings.catch_warnings():
        # The orders have to reach the workers somehow; a user can do nothing about their size.
        warnings.filterwarnings("ignore", "Sending large graph")
        token = _client.set(client)
        try:
            yield
        finally:
            _client.reset(token)


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise MissingExtraError("Running on a cluster", "cluster") from None
    if address == "local":
        return Client(threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    try:
        return Client(address, timeout=10)
    except (OSError, ValueError):
        raise InputError(f"No Dask scheduler answers at {address!r}.") from None
