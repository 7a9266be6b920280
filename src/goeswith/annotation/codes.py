"""Completion codes. A finished task keeps its code, whatever the setting becomes."""

from goeswith.annotation.quality import FINISHED
from goeswith.annotation.study import Study


def task_codes(study: Study, where: str = "true", *parameters: object) -> dict[int, str]:
    """For each task, the code that its worker is shown and the owner pays by."""
    fixed, common = study.fact("codes") or {}, study.settings.completion_code
    rows = study.run(f"SELECT id, code FROM tasks WHERE {where}", *parameters)
    return {task: fixed.get(str(task)) or common or own for task, own in rows}


def fix_codes(study: Study) -> None:
    """Call this before the setting changes."""
    study.record("codes", task_codes(study, FINISHED))
