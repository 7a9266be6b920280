"""Approved bundles as files that a shop's platform or a spreadsheet can import."""

from goeswith.export.outgoing import Outgoing
from goeswith.export.targets import TARGETS, Export, Target, export, write

__all__ = ["TARGETS", "Export", "Outgoing", "Target", "export", "write"]
