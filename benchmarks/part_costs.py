"""How reading and counting divide between per-part work and the calling machine.

python -m benchmarks.part_costs ORDERS [PRODUCTS]
"""

import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import goeswith
from goeswith import workers

seconds: Counter[str] = Counter()
parts: Counter[str] = Counter()


def timed_parts(function: Callable[..., Any], given: Iterable[Any], *shared: Any) -> Iterator[Any]:
    for part in given:
        start = time.process_time()
        result = function(part, *shared)
        seconds[function.__name__] += time.process_time() - start
        parts[function.__name__] += 1
        yield result


if __name__ == "__main__":
    workers.map_parts = timed_parts  # before the packages that use it are imported
    model = goeswith.Bundler().fit(goeswith.read(*sys.argv[1:]))
    model.discover()
    for name, spent in seconds.items():
        print(f"{name}: {parts[name]} parts, {spent:.1f} CPU s")
    print(f"outside the parts: {time.process_time() - seconds.total():.1f} CPU s")
