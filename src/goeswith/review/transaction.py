"""Every change to a result folder's decisions is one transaction, against the latest of them."""

from collections.abc import Iterator
from contextlib import contextmanager

from goeswith import store
from goeswith.bundler import Bundler, load
from goeswith.bundler.saving import Origin, rewrite_files
from goeswith.data import InputError
from goeswith.policy import DecisionLog


def origin_of(run: Bundler) -> Origin:
    if run.origin is None:
        raise InputError("Decisions are kept in a result folder: save this model, and load it.")
    return run.origin


def latest(run: Bundler, log: DecisionLog | None = None) -> Bundler:
    """A loaded result under its folder's decisions as they are now."""
    decisions = origin_of(run).refreshed(log).decisions
    model = run.under(decisions)
    model.stored = decisions
    return model


@contextmanager
def changing(run: Bundler) -> Iterator[tuple[Bundler, DecisionLog]]:
    """Yield the result as it stands, and its log. The folder's files then follow the change."""
    origin = origin_of(run)
    with DecisionLog.open(origin.folder, write=True, expected=origin.has_decisions) as log:
        if store.stamp(origin.folder) != origin.stamp:
            run = load(origin.folder)
        yield latest(run, log), log
        rewrite_files(latest(run, log), origin.folder, log)
