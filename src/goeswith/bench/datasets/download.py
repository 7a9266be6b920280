"""Downloading a data set: whole and checked, or not at all."""

from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from pickle import UnpicklingError
from tempfile import TemporaryDirectory
from zipfile import BadZipFile

import httpx2

from goeswith.bench.datasets.known import LARGEST_FILE, Dataset, Files
from goeswith.data import GoeswithError, InputError

SOURCE = "SOURCE.txt"


def fetch(
    dataset: Dataset,
    out: Path,
    mirror: str | None = None,
    announce: Callable[[str], None] = lambda step: None,
) -> Path:
    """The data set's folder under `out`. A mirror serves each file at MIRROR/host/path."""
    folder = out / dataset.name
    if folder.exists():
        if not (folder / SOURCE).is_file():
            raise InputError(
                f"{folder} already exists and is something else: choose another --out."
            )
        return folder
    address = dataset.address
    if mirror:
        address = f"{mirror.rstrip('/')}/{address.partition('://')[2]}"
    published = {}
    with httpx2.Client(timeout=60, follow_redirects=True) as client:
        for number, name in enumerate(dataset.published, 1):
            announce(f"Downloading {name} ({number} of {len(dataset.published)})")
            published[name] = _download(client, f"{address}/{name}")
    source = f"{dataset.about}.\n{dataset.credit}\n{dataset.licence}\nFrom {dataset.address}\n"
    _write(folder, {**_checked(dataset, published), SOURCE: source.encode()})
    return folder


def _download(client: httpx2.Client, url: str) -> bytes:
    content = bytearray()
    try:
        with client.stream("GET", url) as response:
            if not response.is_success:
                raise GoeswithError(f"{url} answered {response.status_code}.")
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > LARGEST_FILE:
                    raise GoeswithError(f"{url} is far larger than the published file.")
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise GoeswithError(f"{url} could not be downloaded: {error}") from None
    return bytes(content)


def _checked(dataset: Dataset, published: Files) -> Files:
    try:
        files = dataset.convert(published)
    except (
        UnpicklingError,
        BadZipFile,
        EOFError,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
    ) as error:
        raise GoeswithError(f"The download of {dataset.name} was refused: {error}.") from None
    for name, digest in dataset.checksums.items():
        if sha256(files[name]).hexdigest() != digest:
            raise GoeswithError(f"{name} is not the published file: its checksum differs.")
    return files


def _write(folder: Path, files: Files) -> None:
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent, prefix=".download-") as scratch:
        draft = Path(scratch) / folder.name
        for name, content in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(content)
        draft.rename(folder)
