"""Options that several commands take together."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Any, TypeAlias

Command: TypeAlias = Callable[..., None]


def with_group(group: Callable[..., object]) -> Callable[[Command], Command]:
    """Give a command the parameters of `group`, whose result becomes its first argument."""
    options = signature(group).parameters

    def decorate(command: Command) -> Command:
        shown = [*list(signature(command).parameters.values())[1:], *options.values()]

        @wraps(command)
        def run(*arguments: Any, **given: Any) -> None:
            command(group(**{name: given.pop(name) for name in options}), *arguments, **given)

        # Typer builds its options from these two.
        run.__signature__ = signature(command).replace(parameters=shown)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in shown}
        return run

    return decorate
