"""The files at the top of a result folder."""

import re
from pathlib import Path

from goeswith import store
from goeswith.policy import Proposals
from goeswith.report.page import page
from goeswith.report.sheet import sheet
from goeswith.signals import Signals

# Each with a pattern of its opening, by which it is told from somebody else's file of that name.
FILES = {
    "report.html": rb"<title>Bundles report</title>",
    "bundles.csv": rb"id\W+name\W+intent\W+kind\W+list\W+status",
    "bundles.json": rb'\A\{\s*"format": ',
}
_OPENING = 4096


def files(proposals: Proposals, signals: Signals) -> dict[str, bytes]:
    contents = page(proposals, signals).encode(), sheet(proposals), proposals.dumps()
    return dict(zip(FILES, contents, strict=True))


def is_ours(path: Path) -> bool:
    """Whether the file may be overwritten: goeswith wrote it, or it holds nothing."""
    if not path.is_file():
        return not path.exists()
    with path.open("rb") as file:
        opening = file.read(_OPENING)
    return not opening.strip(b"\0") or bool(re.search(FILES[path.name], opening))


def is_part_of_result(path: Path, folder: Path) -> bool:
    """Whether a run into the folder, or a decision made there, writes this path."""
    path, folder = path.resolve(), folder.resolve()
    top = path.relative_to(folder).parts[:1] if path.is_relative_to(folder) else ()
    return any(name.lower() in FILES or store.is_reserved(name) for name in top)
