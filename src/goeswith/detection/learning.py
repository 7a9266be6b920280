"""Learning weights from labelled carts: afresh, or as a correction to other weights."""

from collections.abc import Callable, Sequence

import numpy as np

from goeswith.data import Floats, Indices, InputError
from goeswith.detection.affinity import Affinity, VectorPairs, habits, principal_axes, shared_intent
from goeswith.detection.carts import CartMeasures, encoder_centre
from goeswith.detection.lessons import Lesson, labelled_sessions, lessons_of
from goeswith.detection.network import Examples, Network, train_network
from goeswith.detection.subsets import candidates, parts
from goeswith.detection.weights import Weights, first_logits, probabilities
from goeswith.signals import Signals
from goeswith.signals.pairs import pairs_of

FOLDS = 5
CAUTION = 5.0
LOCAL_CAUTION = 5.0
LOCAL = (shared_intent, habits)
BASE = (shared_intent,)

Learner = Callable[[VectorPairs], Affinity]


def train_weights(shops: Sequence[Signals], seed: int = 0, any_encoder: bool = False) -> Weights:
    """Weights for `BundleDetector(weights=...)`, from the titles in labelled shops.

    They suit only the shops' encoder, unless `any_encoder` is set, which costs some accuracy.
    """
    rng, centre = np.random.default_rng(seed), encoder_centre(shops[0])
    lessons = []
    for signals in shops:
        sessions = labelled_sessions(signals, rng)
        lessons += lessons_of(signals, CartMeasures(signals, centre), sessions)
        # A small catalogue has no neighbours to blend a title with, so that is taught as well.
        lessons += lessons_of(signals, CartMeasures(signals, centre, references=0), sessions)[::2]
    if not lessons:
        raise InputError("Detection weights cannot be trained without labelled bundles.")
    # What orders and bundles say is weighed by rule, and then by each shop's own labels.
    lessons = [
        one._replace(cart=one.cart._replace(company=0 * one.cart.company)) for one in lessons
    ]
    return _learn(lessons, None, () if any_encoder else BASE, centre, rng, CAUTION)


def correct_weights(
    base: Weights, signals: Signals, measures: CartMeasures, seed: int
) -> Weights | None:
    """What the shop's labels add to `base`; None if it has none."""
    rng = np.random.default_rng(seed)
    lessons = lessons_of(signals, measures, labelled_sessions(signals, rng))
    return _learn(lessons, base, LOCAL, measures.centre, rng, LOCAL_CAUTION) if lessons else None


def _learn(
    lessons: list[Lesson],
    base: Weights | None,
    learners: Sequence[Learner],
    centre: Floats,
    rng: np.random.Generator,
    caution,
) -> Weights:
    examples = _pair_examples(lessons, base)
    affinities, scores = _affinities(lessons, examples, learners)
    examples = examples._replace(inputs=np.column_stack([examples.inputs, *scores]))
    pairs = train_network(examples, caution, rng)
    logits = examples.offsets + pairs(examples.inputs)
    ends = np.cumsum([len(lesson.cart.titles) for lesson in lessons])
    examples = _set_examples(lessons, np.split(logits, ends[:-1]), base.sets if base else None)
    return Weights(centre, affinities, pairs, train_network(examples, caution, rng))


def _pair_examples(lessons: list[Lesson], base: Weights | None) -> Examples:
    rows = []
    for cart, bundles, _ in lessons:
        targets = (bundles.T @ bundles)[pairs_of(len(cart.gists))].astype(np.float32)
        offsets = first_logits(base, cart) if base else np.zeros_like(targets)
        # Each product has the same say, however long its cart.
        weights = np.full(len(targets), 5 / (len(cart.gists) - 1))
        rows.append((np.column_stack([cart.titles, cart.company]), offsets, targets, weights))
    return Examples(*map(np.concatenate, zip(*rows, strict=True)))


def _affinities(
    lessons: list[Lesson], examples: Examples, learners: Sequence[Learner]
) -> tuple[list[Affinity], list[Floats]]:
    """Each affinity, and for every pair the score that it gives when it has not seen that pair."""
    gists = np.concatenate([lesson.cart.gists for lesson in lessons])
    axes = principal_axes(gists)
    first, second = (gists @ axes)[_pair_rows(lessons)]
    pairs = VectorPairs(first, second, *examples[1:])
    sizes = [len(lesson.cart.titles) for lesson in lessons]
    folds = np.repeat([lesson.fold % FOLDS for lesson in lessons], sizes)
    affinities, scores = [], np.zeros((len(learners), len(folds)))
    for learn, score in zip(learners, scores, strict=True):
        whole = learn(pairs)
        affinities.append(whole._replace(axes=axes @ whole.axes))
        for held in (folds == fold for fold in np.unique(folds) if folds.any()):
            rest = learn(pairs.only(~held))
            score[held] = rest.of(rest.places(first[held]), rest.places(second[held]))
    return affinities, list(scores)


def _pair_rows(lessons: list[Lesson]) -> Indices:
    """Where the two products of every pair are, among all the lessons' products in turn."""
    sizes = [len(lesson.cart.gists) for lesson in lessons]
    starts = np.cumsum(sizes) - sizes
    return np.hstack([np.add(pairs_of(n), start) for n, start in zip(sizes, starts, strict=True)])


def _set_examples(lessons: list[Lesson], logits: list[Floats], base: Network | None) -> Examples:
    inputs, targets = [], []
    for lesson, pair_logits in zip(lessons, logits, strict=True):
        likely = probabilities(pair_logits, len(lesson.cart.gists))
        for part in parts(likely):
            found = candidates(likely[np.ix_(part, part)])
            members = np.zeros((len(found.members), len(likely)), bool)
            members[:, part] = found.members
            inputs.append(found.measures)
            targets.append((members[:, None] == lesson.bundles).all(axis=2).any(axis=1))
    measures = np.concatenate(inputs)
    offsets = base(measures) if base else np.zeros(len(measures))
    return Examples(measures, offsets, np.concatenate(targets), np.ones(len(measures)))
