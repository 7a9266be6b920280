"""From a shop's evidence to the completer's state."""

from collections.abc import Iterator, Sequence

import numpy as np

from goeswith.completion.analogy import Analogy
from goeswith.completion.blend import Blend
from goeswith.completion.links import Links
from goeswith.completion.lookalikes import Lookalikes
from goeswith.completion.rescorer import LEAST_DRILLS, Drill, Rescorer, drills
from goeswith.completion.scorer import Scorer
from goeswith.completion.shortlists import FEATURES, Shortlists
from goeswith.completion.training import Fold, Lesson, label_folds, teaching_bundles, train
from goeswith.data import State
from goeswith.signals import Signals

_LABELS_TO_LEARN = 200  # fewer still count as evidence, but would only unsettle the blend
_PRODUCTS_TO_LEARN = 20_000
_FOLDS = 4


def fitted_state(signals: Signals, shipped: bool, rng: np.random.Generator) -> State:
    """From the shipped blend or an untrained one, taught further where the shop has many labels."""
    shortlists = Shortlists(signals)
    blend = Blend.load() if shipped else Blend.untrained(FEATURES, rng)
    labels = len(teaching_bundles(signals.shop))
    if labels < _LABELS_TO_LEARN or len(signals.shop.catalogue) > _PRODUCTS_TO_LEARN:
        return _state(signals, shortlists, blend)
    folds = list(label_folds(signals, _FOLDS, rng))
    steps, rate = (150, 0.001) if shipped else (500, 0.01)
    blend = train(blend, map(Lesson.of, folds), steps, rate, rng)
    state = _state(signals, shortlists, blend)
    if signals.titles.titled.any() and len(drilled := list(_drills(folds, blend))) >= LEAST_DRILLS:
        analogy = Analogy.of(signals, shortlists.neighbours())
        state["rescorer"] = Rescorer.learned(analogy, drilled, rng).state()
    return state


def _state(signals: Signals, shortlists: Shortlists, blend: Blend) -> State:
    return {
        "links": Links.of(shortlists, blend).state(),
        "lookalikes": vars(Lookalikes.of(signals)),
        "products": shortlists.variants.products,
        "popularity": shortlists.popularity,
        "sales": signals.orders.counts,
    }


def _drills(folds: Sequence[Fold], blend: Blend) -> Iterator[Drill]:
    for signals, shortlists, cases in folds:
        scorer = Scorer(signals.titles, _state(signals, shortlists, blend))
        yield from drills(Analogy.of(signals, shortlists.neighbours()), scorer.tied, cases)
