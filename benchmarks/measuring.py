"""Timing a call in this process, or a whole process with its peak memory."""

import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from statistics import median
from typing import Any

# Taken now, since a Dask cluster leaves settings in it that slow every later process.
_ENVIRONMENT = dict(os.environ)


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: str


def run_python(*arguments: object, env: Mapping[str, str] | None = None, repeats: int = 1) -> Run:
    """Run Python with these arguments, and give the run that took the median time."""
    runs = [_run([sys.executable, *map(str, arguments)], env or {}) for _ in range(repeats)]
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def _run(command: list[str], env: Mapping[str, str]) -> Run:
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=out, stderr=errors, env={**_ENVIRONMENT, **env})
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        out.seek(0)
        errors.seek(0)
        if status:
            sys.exit(f"{' '.join(command)} failed:\n{errors.read()}")
        unit = 1e6 if sys.platform == "darwin" else 1e6 / 1024
        return Run(seconds, usage.ru_maxrss / unit, out.read())


def median_ms(call: Callable[[Any], object], inputs: Iterable[Any]) -> float:
    times = []
    for given in inputs:
        start = time.perf_counter()
        call(given)
        times.append(time.perf_counter() - start)
    return median(times) * 1000


def machine() -> str:
    return f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}"
