"""Bringing a catalogue's images into a study."""

from hashlib import blake2b
from pathlib import Path

SUFFIXES = {".avif", ".gif", ".jpeg", ".jpg", ".png", ".webp"}
MAX_BYTES = 20 * 2**20


def adopt_image(image: str, source: Path | None, target: Path) -> str:
    """What the study keeps for a catalogue's image: its web address, a copy's name, or nothing.

    Workers will see the copy, so only a picture inside `source` is taken.
    """
    if image.lower().startswith(("https://", "http://")):
        return image
    if not image or source is None:
        return ""
    try:
        file = (source / image.replace("\\", "/")).resolve(strict=True)
        if not _is_picture_in(source, file):
            return ""
        content = file.read_bytes()
    except (OSError, ValueError):
        return ""
    name = blake2b(content, digest_size=12).hexdigest() + file.suffix.lower()
    target.mkdir(exist_ok=True)
    (target / name).write_bytes(content)
    return name


def _is_picture_in(folder: Path, file: Path) -> bool:
    return (
        file.is_relative_to(folder.resolve())
        and file.suffix.lower() in SUFFIXES
        and file.is_file()
        and file.stat().st_size <= MAX_BYTES
    )
