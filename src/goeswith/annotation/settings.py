"""A study's settings."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from goeswith.data import InputError

TASK_SESSIONS = 5
THRESHOLDS = ("rushed_seconds", "reliable_seconds", "less_reliable_seconds")
# The published thresholds are for strangers who read the instructions and then type intents.
# Staff know the catalogue, and judging takes one key: each gets this share of the time.
QUICKER = 0.2


def complaint(error: ValidationError) -> str:
    """The first thing that pydantic refused, as part of a sentence."""
    first = error.errors()[0]
    where = ".".join(map(str, first["loc"]))
    return (f"{where}: " if where else "") + first["msg"][0].lower() + first["msg"][1:]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    kind: Literal["label", "judge"] = "label"
    staff: bool = False  # the profile and feedback are optional, and only a set code is shown
    seed: int = Field(default=0, ge=0)
    workers_per_session: int = Field(default=3, ge=1, le=9)
    idle_minutes: float = Field(default=30, gt=0)  # then a task's sessions return to the pool
    rushed_seconds: float = Field(default=50, ge=0)
    reliable_seconds: float = Field(default=100, ge=0)
    less_reliable_seconds: float = Field(default=500, ge=0)
    completion_code: str = Field(default="", max_length=64)  # empty: a different one for each task

    @property
    def shows_code(self) -> bool:
        return bool(self.completion_code) or not self.staff

    @classmethod
    def new(cls, **given: Any) -> Self:
        """Settings for a new study, with default thresholds that suit its kind and workers."""
        settings = cls().changed(**given)
        pace = QUICKER ** (settings.staff + (settings.kind == "judge"))
        paced = {name: round(getattr(cls(), name) * pace, 1) for name in THRESHOLDS}
        return settings.changed(**paced).changed(**given)

    def changed(self, **changes: Any) -> Self:
        """A checked copy. A change of None leaves that setting alone."""
        given = {name: value for name, value in changes.items() if value is not None}
        try:
            return self.model_validate(self.model_dump() | given)
        except ValidationError as error:
            raise InputError(f"Check the setting {complaint(error)}.") from None
