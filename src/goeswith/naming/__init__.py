"""The naming task."""

from goeswith.naming.protocol import Namer

__all__ = ["Namer"]
