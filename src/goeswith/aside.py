"""One piece of work in a second process, while this one goes on."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

T = TypeVar("T")

# Not `multiprocessing`, which would run the caller's script again.
_CHILD = """
import gc, pickle, sys, {modules}
gc.disable()
pickle.dump(pickle.load(sys.stdin.buffer)(), sys.stdout.buffer)
"""


@contextmanager
def aside(*modules: str) -> Iterator[Callable[[Callable[[], T]], Callable[[], T]]]:
    """Start a process that imports the modules at once. Hand it work, and get a call that waits.

    If the process is lost, as for want of memory, that call does the work itself.
    """
    command = [sys.executable, "-P", "-c", _CHILD.format(modules=", ".join(modules))]
    env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OMP_NUM_THREADS": "1"}
    pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=env, **pipes) as child, ThreadPoolExecutor(1) as thread:

        def hand(work: Callable[[], T]) -> Callable[[], T]:
            reply = thread.submit(child.communicate, pickle.dumps(work, pickle.HIGHEST_PROTOCOL))

            def wait() -> T:
                answer, _ = reply.result()
                return work() if child.returncode else pickle.loads(answer)

            return wait

        try:
            yield hand
        finally:
            child.kill()
