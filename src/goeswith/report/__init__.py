"""What people read of a result: report.html and bundles.csv."""

from goeswith.report.page import page
from goeswith.report.sheet import sheet

__all__ = ["page", "sheet"]
