"""Opening later batches, steered towards sessions that hold complements."""

import json
from dataclasses import asdict, dataclass

import numpy as np

from goeswith.annotation.pairs import UNSTEERABLE, can_steer, pair_labels, pairs_of
from goeswith.annotation.study import Study, StudySession
from goeswith.data import InputError

BATCH_SIZE = 1000


@dataclass(frozen=True)
class Batch:
    number: int
    sessions: int
    among: int  # the sessions that were waiting
    flagged: int | None = None  # those of them with a predicted complementary pair
    tree: dict[str, float] | None = None  # the fields of `TreeFigures`

    def __str__(self) -> str:
        opened = f"Batch {self.number} has {self.sessions:,} of {self.among:,} waiting sessions"
        if self.tree is None:
            return f"{opened}, unsteered."
        return (
            "{opened}; the tree flagged {flagged:,}. Cross-validated on {pairs:,} balanced pairs: "
            "precision {precision:.2f}, recall {recall:.2f}, F1 {f1:.2f}, AUC {auc:.2f}."
        ).format(opened=opened, flagged=self.flagged, **self.tree)


def later_batches(study: Study) -> list[Batch]:
    """A stored study may also record batches that took no session, which are passed over."""
    recorded = {fields["number"]: Batch(**fields) for fields in study.fact("batches") or []}
    return [batch for number, batch in recorded.items() if number < next_batch(study)]


def next_batch(study: Study) -> int:
    return study.value("SELECT max(batch) + 1 FROM sessions")


def open_batch(
    study: Study, size: int = BATCH_SIZE, steer: bool = True, number: int | None = None
) -> Batch:
    """Offer more sessions: the flagged ones, likeliest first, and then others to fill the batch.

    Asking again for the same `number`, or twice at once, opens one batch.
    """
    with study.transaction():
        if opened := _recorded(study, number):
            return opened
        number, waiting = next_batch(study), study.sessions("batch IS NULL AND NOT honeypot")
    if not waiting:
        raise InputError("Every session of this study is already in a batch.")
    flagged, figures = _flag(study, waiting) if steer else ([], None)
    # The waiting sessions were drawn at random, so their own order is a random sample.
    chosen = list(dict.fromkeys(flagged + [session.id for session in waiting]))[:size]
    batch = Batch(number, len(chosen), len(waiting), len(flagged) if steer else None, figures)
    with study.transaction():
        if opened := _recorded(study, number):
            return opened
        study.record("batches", list(map(asdict, [*later_batches(study), batch])))
        study.run(
            "UPDATE sessions SET batch = ? WHERE id IN (SELECT value FROM json_each(?))",
            number,
            json.dumps(chosen),
        )
        study.recount("batch = ?", number)
    return batch


def _recorded(study: Study, number: int | None) -> Batch | None:
    return next((batch for batch in later_batches(study) if batch.number == number), None)


def _flag(study: Study, sessions: list[StudySession]) -> tuple[list[int], dict[str, float]]:
    if not can_steer(study):
        raise InputError(UNSTEERABLE, options={"unsteered": []})
    from goeswith.annotation.complements import ComplementTree, PairFeatures

    tree = ComplementTree(PairFeatures(study), pair_labels(study), study.settings.seed)
    pairs = [pairs_of(session.items) for session in sessions]
    chances = tree.chances([pair for group in pairs for pair in group])
    best = np.maximum.reduceat(chances, np.cumsum([0, *map(len, pairs[:-1])]))
    flagged = [sessions[n].id for n in np.argsort(-best, kind="stable") if best[n] > 0.5]
    return flagged, asdict(tree.figures)
