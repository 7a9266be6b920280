"""How fast the service answers, from one client and from sixteen.

python -m benchmarks.http_load DIR [--task complete] [--requests 3000]

It starts `goeswith serve DIR` on a free loopback port, and sends it carts of one to five products
drawn from the shop's own orders. Each client keeps its connection and waits for each answer.
"""

import argparse
import asyncio
import json
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

import goeswith
from goeswith.cli.terminal import print_table
from goeswith.data import row_of

CLIENTS = (1, 16)
WARM_UP = 100
TASKS = ("complete", "detect", "rank", "explain", "name")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--task", choices=TASKS, nargs="+", default=["complete"])
    parser.add_argument("--requests", type=int, default=3000)
    options = parser.parse_args()
    rows = []
    with serving(options.folder) as port:
        for task in options.task:
            asyncio.run(load(port, requests(options.folder, task, WARM_UP, seed=0), 1))
            for clients in CLIENTS:
                sent = requests(options.folder, task, options.requests, seed=clients)
                start = time.perf_counter()
                answers = asyncio.run(load(port, sent, clients))
                rate = len(answers) / (time.perf_counter() - start)
                waits = np.percentile([seconds * 1000 for seconds, _ in answers], [50, 99])
                errors = sum(not ok for _, ok in answers)
                rows.append((task, clients, *(f"{ms:.1f}" for ms in waits), f"{rate:.0f}", errors))
    print_table(["Task", "Clients", "Median ms", "99% ms", "Requests a second", "Errors"], rows)


@contextmanager
def serving(folder: str) -> Iterator[int]:
    """Run the service, and yield its port."""
    command = [sys.executable, "-m", "goeswith", "serve", folder, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            line = server.stderr.readline()
            port = re.search(r"127\.0\.0\.1:(\d+)", line) or sys.exit(line)
            yield int(port[1])
        finally:
            server.terminate()


def requests(folder: str, task: str, count: int, seed: int) -> list[bytes]:
    shop, random = goeswith.load(folder).shop, np.random.default_rng(seed)
    made = []
    for order in random.integers(len(shop.orders), size=count):
        items = random.permutation(row_of(shop.orders.baskets, order))[: random.integers(1, 6)]
        body = json.dumps({"items": shop.catalogue.ids.texts(items)})
        head = f"POST /v1/{task} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json"
        made.append(f"{head}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
    return made


async def load(port: int, sent: list[bytes], clients: int) -> list[tuple[float, bool]]:
    """Each request's seconds, and whether it succeeded."""
    waiting, answers = iter(sent), []

    # Bare sockets, because an HTTP library would take much of the processor that is measured.
    async def client() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for request in waiting:
            start = time.perf_counter()
            writer.write(request)
            head = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
            answers.append((time.perf_counter() - start, head.startswith(b"HTTP/1.1 200")))
        writer.close()

    await asyncio.gather(*(client() for _ in range(clients)))
    return answers


if __name__ == "__main__":
    main()
