"""What people read of a result: report.html, bundles.csv and bundles.json."""

from goeswith.report.files import FILES, files, is_ours, is_part_of_result
from goeswith.report.page import page
from goeswith.report.sheet import sheet

__all__ = ["FILES", "files", "is_ours", "is_part_of_result", "page", "sheet"]
