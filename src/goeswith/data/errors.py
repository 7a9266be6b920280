"""Errors whose message is one sentence that a user can act on."""

from collections.abc import Mapping, Sequence


class GoeswithError(Exception):
    """The command prints these without a traceback.

    A message names no command-line option, as pages show it too. `options` holds those that would
    settle the matter, each with the values to choose from: {"dates": ["day-first", "month-first"]}.
    """

    def __init__(self, *args: object, options: Mapping[str, Sequence[str]] | None = None) -> None:
        super().__init__(*args)
        self.options = dict(options or {})


class InputError(GoeswithError, ValueError):
    """A file, folder, argument or setting cannot be used."""


class UnknownIdError(GoeswithError, LookupError):
    """The shop has no product or bundle with one of the given ids."""

    def __init__(self, what: str, ids: Sequence[str]) -> None:
        super().__init__(what, list(ids))
        self.what, self.ids = what, list(ids)

    def __str__(self) -> str:
        more = f" (or {len(self.ids) - 10} more)" if len(self.ids) > 10 else ""
        return f"This shop has no {self.what} {' or '.join(map(repr, self.ids[:10]))}{more}."


class MissingExtraError(GoeswithError, ImportError):
    """A feature needs packages that the base install leaves out."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(
            f"{feature} needs the '{extra}' extra: "
            f'run `pip install ".[{extra}]"` in the goeswith checkout.'
        )
