from itertools import product

import numpy as np
import pytest

from goeswith.completion import shortlists
from goeswith.completion.blend import Blend
from goeswith.completion.shortlists import CONTEXT, FEATURES, Shortlists
from goeswith.completion.training import Lesson, label_folds
from goeswith.signals import Signals
from tests.completion.shops import TITLES, Asker, habits
from tests.shops import make_shop


def test_more_evidence_never_lowers_a_shipped_weight():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(FEATURES, 2000))
    more = features.copy()
    more[rng.integers(FEATURES - CONTEXT, size=2000), np.arange(2000)] += 1
    before, after = (Blend.load().activations(given)[-1] for given in (features, more))
    assert (after >= before - 1e-9).all()


def test_gradients_match_small_steps():
    rng = np.random.default_rng(0)
    blend = Blend([rng.normal(size=layer.shape) for layer in Blend.untrained(5, rng).layers])
    features, slopes = rng.normal(size=(5, 40)), rng.normal(size=40)
    gradients = blend.gradients(blend.activations(features), slopes)
    for layer, gradient in zip(blend.layers, gradients, strict=True):
        before, step = blend.activations(features)[-1], 1e-7 * rng.normal(size=layer.shape)
        layer += step
        change = ((blend.activations(features)[-1] - before) * slopes).sum()
        assert change == pytest.approx((gradient * step).sum(), rel=1e-3)


def test_a_bundle_is_no_evidence_in_its_own_lesson():
    pairs = [[f"a{n}", f"b{n}"] for n in range(9)]
    titles = {item: "" for pair in pairs for item in pair}
    shop = make_shop(titles, pairs, bundles=[(pair, "", n) for n, pair in enumerate(pairs)])
    lessons = list(map(Lesson.of, label_folds(Signals(shop), 3, np.random.default_rng(0))))
    assert [len(lesson.cases) for lesson in lessons] == [6, 6, 6]
    for lesson in lessons:
        for (shown,), _ in lesson.cases:
            assert len(np.unique(lesson.features[shown, :, : FEATURES - CONTEXT], axis=0)) == 1


def test_a_few_labels_count_for_themselves_and_change_little_else():
    baskets = habits(TITLES, [["torch", "cells"], ["pen", "ink"]])
    plain = Asker(make_shop(TITLES, baskets))
    labelled = Asker(make_shop(TITLES, baskets, bundles=[(["socks", "soap"], "", None)]))
    assert plain.items("socks")[0] != "soap" == labelled.items("socks")[0]
    assert [labelled.items(item)[0] for item in ("torch", "pen")] == ["cells", "ink"]


def test_many_labels_teach_which_evidence_matters():
    """This shop's bundles keep to a category, though each product has a near namesake elsewhere."""
    titles, categories = {}, []
    for shelf, place in product(range(250), range(2)):
        titles[f"{shelf}-{place}"] = (
            f"brand{shelf // 2}x{place} range{shelf // 2}x{place} m{shelf}{place}"
        )
        categories.append(f"shelf {shelf}")
    labels = [([f"{shelf}-0", f"{shelf}-1"], "", None) for shelf in range(240)]
    hits = []
    for bundles in (labels[:5], labels):
        shop = Asker(make_shop(titles, bundles=bundles, categories=categories), shipped=False)
        hits.append(sum(shop.items(f"{n}-0")[0] == f"{n}-1" for n in range(240, 250)))
    assert hits[0] < hits[1] == 10


def test_a_split_catalogue_keeps_like_titles_and_distant_order_partners(monkeypatch):
    monkeypatch.setattr(shortlists, "_MOST_COMPARISONS", 0)
    monkeypatch.setattr(shortlists, "_SMALLEST_NEIGHBOURHOOD", 400)
    things = ["garden trowel", "cotton pillow", "violin string", "brake cable"]
    titles = {f"{t}-{n}": f"{thing} z{n}" for n in range(300) for t, thing in enumerate(things)}
    shop = make_shop(titles, [[f"{t}-7", f"{(t + 1) % 4}-90"] for t in range(4)] * 5)
    partners = Shortlists(Signals(shop)).partners
    assert np.mean(partners % 4 == np.arange(len(titles))[:, None] % 4) > 0.95
    asker = Asker(shop)
    assert [asker.items(f"{t}-7")[0] for t in range(4)] == ["1-90", "2-90", "3-90", "0-90"]
