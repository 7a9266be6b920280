"""A study's progress in lines of text."""

from collections.abc import Iterator, Mapping

from goeswith.annotation.progress import Progress
from goeswith.annotation.quality import Verdict

BAR_WIDTH = 30
COMMENTS = 5
EXAMPLES = 3


def summary_lines(now: Progress) -> Iterator[str]:
    yield f"Sessions complete: {now.complete:,} of {now.sessions:,}, and {now.waiting:,} waiting."
    yield f"Answers accepted: {now.answers:,} of {now.answers_needed:,}. Workers: {now.workers:,}."
    yield f"Honeypots labelled: {now.honeypots_labelled} of {now.honeypots}."
    if now.untitled:
        yield untitled_line(now)
    if any(now.pairs.values()):
        yield "Pairs labelled: {complementary:,} complementary, {other:,} not.".format(**now.pairs)
    if now.judged:
        yield sensible_line(now)
    yield from map(str, now.batches)
    yield from caveats(now)
    yield from _chart("Sessions by accepted answers", now.by_answers)
    yield from _chart("Tasks", now.verdicts)
    for group, bands in now.scores_by_time.items():
        yield from _chart(f"Mean honeypot score of {group} workers, by time spent", bands)
    alpha = now.agreement.alpha
    measure = "" if alpha is None else f" (Krippendorff's alpha {alpha:.2f})"
    yield from _chart(f"Agreement{measure}", now.agreement.sessions)
    for question, counts in now.feedback.items():
        yield from _chart(question, counts)
    if commented := [task for task in now.tasks if task.comment][:COMMENTS]:
        yield from ("", "Latest comments", *(f"  {t.worker}: {t.comment}" for t in commented))


def sensible_line(now: Progress) -> str:
    return f"Judged sensible: {now.sensible:,} of {now.judged:,} ({now.sensible / now.judged:.1%})."


def untitled_line(now: Progress) -> str:
    count, examples = len(now.untitled), ", ".join(now.untitled[:EXAMPLES])
    return f"Products with no title, which workers see as ids: {count:,} (e.g. {examples})."


def caveats(now: Progress) -> Iterator[str]:
    """What makes the accepted answers less than the study set out to get."""
    accepted = [task for task in now.tasks if task.verdict == Verdict.ACCEPTED]
    if unchecked := sum(task.group == "unchecked" for task in accepted):
        yield f"Tasks accepted on their time alone, with no labelled honeypot: {unchecked:,}."
    if rejected := now.verdicts[Verdict.RUSHED] + now.verdicts[Verdict.TOO_QUICK]:
        yield (
            f"Tasks rejected by the time filter: {rejected:,}. They are kept, "
            "and `goeswith annotate settings` changes the thresholds."
        )
    if partial := sum(list(now.by_answers.values())[1:-1]):
        yield f"Sessions that have some of their answers, but not all: {partial:,}."


def _chart(title: str, values: Mapping[str, float]) -> Iterator[str]:
    if not any(values.values()):
        return
    yield from ("", title)
    width, most = max(map(len, values)), max(map(abs, values.values()))
    for label, value in values.items():
        bar = "#" * round(BAR_WIDTH * value / most)
        yield f"  {label:<{width}} {value:>6,.0f} {bar}".rstrip()
