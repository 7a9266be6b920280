"""The completion task."""

from goeswith.completion.protocol import Completer, Suggestion

__all__ = ["Completer", "Suggestion"]
