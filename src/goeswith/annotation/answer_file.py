"""Answers gathered elsewhere: one JSON object a line."""

from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from goeswith.annotation.labels import Answer, Label
from goeswith.annotation.quality import Verdict, time_filter
from goeswith.annotation.settings import Settings, complaint
from goeswith.data import InputError

MAX_BUNDLES_PER_SESSION = 500


class _Entry(BaseModel):
    # Other tools add fields of their own, so unknown ones are let through.
    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)


class _Bundle(_Entry):
    items: list[str]
    intent: str | None = None


class _Line(_Entry):
    session: str
    worker: str
    bundles: list[_Bundle]
    seconds: float | None = Field(None, ge=0)
    reliable: bool | None = None


@dataclass
class Gathered:
    sessions: dict[str, list[Answer]] = field(default_factory=dict)  # in the file's order
    rejected: int = 0  # answers that failed the time filter
    too_small: int = 0  # bundles of fewer than two products


def read_answers(path: Path, settings: Settings) -> Gathered:
    """Read every session's answers. Those that give their `seconds` must pass the time filter."""
    gathered = Gathered()
    for line in _distinct_lines(path):
        answers = gathered.sessions.setdefault(line.session, [])
        if line.seconds is not None and (
            time_filter(line.reliable, line.seconds, settings) != Verdict.ACCEPTED
        ):
            gathered.rejected += 1
            continue
        labels = [
            Label(tuple(dict.fromkeys(bundle.items)), " ".join((bundle.intent or "").split()))
            for bundle in line.bundles
        ]
        answers.append([label for label in labels if len(label.items) >= 2])
        gathered.too_small += len(labels) - len(answers[-1])
        if sum(map(len, answers)) > MAX_BUNDLES_PER_SESSION:
            raise InputError(
                f"Session {line.session!r} in {path.name} has more than "
                f"{MAX_BUNDLES_PER_SESSION} bundles among its answers."
            )
    return gathered


def _distinct_lines(path: Path) -> list[_Line]:
    if path.is_dir() or not path.exists():
        raise InputError(f"There is no file of answers at {path}.")
    try:
        texts = path.read_text("utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise InputError(f"{path.name} is not UTF-8 text, which JSON Lines must be.") from None
    seen: dict[tuple[str, str], tuple[int, _Line]] = {}
    for number, text in enumerate(texts, 1):
        if not text.strip():
            continue
        try:
            line = _Line.model_validate_json(text)
        except ValidationError as error:
            raise InputError(
                f'Line {number} of {path.name} is not {{"session", "worker", "bundles": '
                f'[{{"items", "intent"}}]}} ({complaint(error)}).'
            ) from None
        first, earlier = seen.setdefault((line.session, line.worker), (number, line))
        if earlier != line:
            raise InputError(
                f"Lines {first} and {number} of {path.name} are different answers by one worker "
                f"to session {line.session!r}: keep one, with all of that worker's bundles."
            )
    return [line for _, line in seen.values()]
