"""Approved bundles as files that a shop's platform or a spreadsheet can import."""

from goeswith.export.targets import TARGETS, Export, Target, export

__all__ = ["TARGETS", "Export", "Target", "export"]
