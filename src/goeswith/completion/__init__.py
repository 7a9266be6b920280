"""The completion task."""

from goeswith.completion.completer import BlendedCompleter
from goeswith.completion.protocol import Completer, Suggestion

__all__ = ["BlendedCompleter", "Completer", "Suggestion"]
