"""The facade: one fitted shop, and every question that can be asked of it."""

from goeswith.bundler.bundler import Bundler, load

__all__ = ["Bundler", "load"]
