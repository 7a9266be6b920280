"""The completion task."""

from goeswith.completion.completer import BlendedCompleter
from goeswith.completion.protocol import Completer, Suggestion
from goeswith.completion.suggester import Suggester

__all__ = ["BlendedCompleter", "Completer", "Suggester", "Suggestion"]
