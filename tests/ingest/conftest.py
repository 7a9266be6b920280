from itertools import count
from textwrap import dedent

import pytest

from goeswith.ingest import read


@pytest.fixture
def file(tmp_path):
    """Write text, less its indent and first line break, or bytes, to a new file."""
    numbers = count(1)

    def write(content, name=None):
        path = tmp_path / (name or f"export-{next(numbers)}.csv")
        path.parent.mkdir(exist_ok=True)
        if isinstance(content, str):
            content = dedent(content).removeprefix("\n").encode()
        path.write_bytes(content)
        return path

    return write


@pytest.fixture
def shop_of(file):
    return lambda content, **options: read(file(content), **options)
