"""Learning from labelled carts: weights afresh, or one shop's correction to them."""

from collections.abc import Sequence

import numpy as np

from goeswith.data import Floats, Indices, InputError
from goeswith.detection.affinity import Affinity, VectorPairs, habits, shared_intent
from goeswith.detection.carts import CartMeasures
from goeswith.detection.gists import encoder_centre
from goeswith.detection.lessons import Lesson, labelled_sessions, lessons_of
from goeswith.detection.network import Examples, Network, train_network
from goeswith.detection.subsets import candidates_in
from goeswith.detection.weights import Correction, Weights, pair_logits, probabilities
from goeswith.signals import Signals
from goeswith.signals.axes import principal_axes
from goeswith.signals.pairs import pairs_of

DIMENSIONS = 160
FOLDS = 5
# The penalty on each network's weights: high enough that weights carry over to another trade,
# and that a correction from a few labels does no harm.
PAIR_CAUTION, SET_CAUTION = 100.0, 15.0
PAIR_CORRECTION_CAUTION, SET_CORRECTION_CAUTION = 50.0, 80.0


def train_weights(shops: Sequence[Signals], seed: int = 0) -> Weights:
    """Weights for `BundleDetector(weights=...)`, from the titles and labels of these shops."""
    rng = np.random.default_rng(seed)
    lessons = []
    for signals in shops:
        sessions, centre = labelled_sessions(signals, rng), encoder_centre(signals.titles)
        lessons += lessons_of(signals, CartMeasures(signals, centre), sessions)
        # A small catalogue has no neighbours to blend a title with, so that is taught as well.
        lessons += lessons_of(signals, CartMeasures(signals, centre, blend=False), sessions[::2])
    if not lessons:
        raise InputError("Detection weights cannot be trained without labelled bundles.")
    titles = np.concatenate([lesson.cart.titles for lesson in lessons])
    examples = Examples(titles, np.zeros(len(titles)), *_pair_targets(lessons))
    pairs = train_network(examples, PAIR_CAUTION, rng)
    logits = np.concatenate([pair_logits(pairs, lesson.cart) for lesson in lessons])
    return Weights(pairs, train_network(_set_examples(lessons, logits), SET_CAUTION, rng))


def learn_correction(
    weights: Weights, signals: Signals, measures: CartMeasures, seed: int
) -> Correction | None:
    """What the shop's labels add to the weights; None if it has none."""
    rng = np.random.default_rng(seed)
    lessons = lessons_of(signals, measures, labelled_sessions(signals, rng))
    if not lessons:
        return None
    carts = [lesson.cart for lesson in lessons]
    logits = np.concatenate([pair_logits(weights.pairs, cart) for cart in carts])
    targets = _pair_targets(lessons)
    affinities, scores = _affinities(lessons, logits, *targets)
    measured = np.concatenate([np.hstack([cart.titles, cart.company]) for cart in carts])
    inputs = np.column_stack([measured, *scores])
    pairs = train_network(Examples(inputs, logits, *targets), PAIR_CORRECTION_CAUTION, rng)
    examples = _set_examples(lessons, logits + pairs(inputs), weights.sets)
    sets = train_network(examples, SET_CORRECTION_CAUTION, rng)
    return Correction(affinities, Weights(pairs, sets))


def _pair_targets(lessons: list[Lesson]) -> tuple[Floats, Floats]:
    """Whether each pair shares a bundle, and its weight: a long cart must not drown the others."""
    shared = [(one.bundles.T @ one.bundles)[pairs_of(one.size)] for one in lessons]
    weights = np.repeat([5 / (one.size - 1) for one in lessons], list(map(len, shared)))
    return np.concatenate(shared, dtype=np.float32), weights


def _affinities(
    lessons: list[Lesson], logits: Floats, targets: Floats, weights: Floats
) -> tuple[list[Affinity], Floats]:
    """Each affinity, and for every pair the score that it gives when it has not seen that cart."""
    gists = np.concatenate([lesson.cart.gists for lesson in lessons])
    axes = principal_axes(gists, DIMENSIONS)
    first, second = (gists @ axes)[_pair_rows(lessons)]
    pairs = VectorPairs(first, second, logits, targets, weights)
    folds = np.repeat(np.arange(len(lessons)) % FOLDS, [len(one.cart.titles) for one in lessons])
    affinities, scores = [], np.zeros((2, len(folds)))
    for learn, score in zip((shared_intent, habits), scores, strict=True):
        whole = learn(pairs)
        for fold in np.unique(folds):
            held = folds == fold
            score[held] = learn(pairs.only(~held)).between(first[held], second[held])
        affinities.append(whole._replace(axes=axes @ whole.axes))
    return affinities, scores


def _pair_rows(lessons: list[Lesson]) -> Indices:
    """Where the two products of every pair are, among all the lessons' products in turn."""
    sizes = [lesson.size for lesson in lessons]
    starts = np.cumsum(sizes) - sizes
    return np.hstack([np.add(pairs_of(n), start) for n, start in zip(sizes, starts, strict=True)])


def _set_examples(lessons: list[Lesson], logits: Floats, base: Network | None = None) -> Examples:
    """The candidates that these pair logits give, and whether each is exactly a labelled bundle."""
    inputs, targets = [], []
    ends = np.cumsum([len(lesson.cart.titles) for lesson in lessons])
    for lesson, own_logits in zip(lessons, np.split(logits, ends[:-1]), strict=True):
        for found in candidates_in(probabilities(own_logits, lesson.size)):
            inputs.append(found.measures)
            targets.append((found.members[:, None] == lesson.bundles).all(axis=2).any(axis=1))
    measures = np.concatenate(inputs)
    offsets = base(measures) if base else np.zeros(len(measures))
    return Examples(measures, offsets, np.concatenate(targets), np.ones(len(measures)))
