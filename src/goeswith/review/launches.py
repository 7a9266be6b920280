"""Recording when bundles went on sale."""

from collections.abc import Sequence
from datetime import date

from goeswith.bundler import Bundler
from goeswith.policy.launches import Launch, launches_in
from goeswith.review.editing import edit
from goeswith.review.transaction import changing


def launch(run: Bundler, ids: Sequence[str], day: date | None = None) -> list[Launch]:
    """Record these bundles as on sale, with the slots and terms that they have. It approves them.

    Without a day, a launch that is already recorded stands, and the others are today's.
    """
    edit(run, ids, {"status": "approved"})
    with changing(run) as (model, log):
        launches = launches_in(model.policy.decisions)
        for id_ in dict.fromkeys(ids):
            if day or id_ not in launches:
                launches[id_] = Launch(day or date.today(), model.listing[id_])
                log.record(id_, {"launch": launches[id_].to_json()})
    return [launches[id_] for id_ in dict.fromkeys(ids)]


def undo_launch(run: Bundler, ids: Sequence[str]) -> None:
    """Forget launches that were recorded by mistake. The bundles stay approved."""
    with changing(run) as (model, log):
        launches = launches_in(model.policy.decisions)
        for entry in map(model.listing.__getitem__, ids):
            if entry.id in launches:
                log.record(entry.id, {"launch": None})
