"""The shared training parts, and each shortcut against the plain formula that it stands for."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from goeswith import paper
from goeswith.data import Catalogue, InputError, Query, Vocabulary, incidence
from goeswith.evaluation import BundleRec, Plan
from goeswith.paper.knn import neighbours
from goeswith.paper.pretraining import SETTINGS
from goeswith.paper.sampling import Sampler
from goeswith.signals import Signals
from goeswith.text.tfidf import unit_rows
from tests.completion.contract import planted
from tests.evaluation.layouts import write_pretraining
from tests.ranking.contract import EVERY, planted_shop


@given(st.lists(st.sets(st.integers(0, 5), max_size=5), min_size=1, max_size=5))
def test_negatives_are_uniform_over_what_a_row_lacks(rows):
    sampler = Sampler(incidence(map(sorted, rows), 6), np.random.default_rng(0))
    for number, row in enumerate(rows):
        shares = np.bincount(sampler.negatives(np.full(4000, number)), minlength=6) / 4000
        assert not shares[list(row)].any()
        assert np.delete(shares, list(row)) == pytest.approx(1 / (6 - len(row)), abs=0.04)


def test_a_neighbour_votes_only_for_items_that_count_it_among_their_nearest():
    angles = np.array([0, 0.1, 1.0])
    votes = neighbours(np.column_stack([np.cos(angles), np.sin(angles)]), 1).toarray()
    expected = [[0, np.cos(0.1), 0], [np.cos(0.1), 0, np.cos(0.9)], [0, 0, 0]]
    np.testing.assert_allclose(votes, expected)


def test_training_stops_when_validation_does_and_keeps_the_best_checkpoint(torch):
    figures, scores = iter([0.1, 0.3, 0.2, 0.2, 0.9]), []

    def validate(method):
        scores.append(method.score(Query(customer=0), EVERY))
        return {"ndcg@10": next(figures)}

    method = paper.build("ranking", "bprmf", check_every=1, patience=2)
    method.tune(Signals(planted_shop()), validate)
    assert len(scores) == 4
    np.testing.assert_array_equal(method.score(Query(customer=0), EVERY), scores[1])


def test_sparse_products_and_unit_rows_have_the_right_gradients(torch):
    from goeswith.paper.neural.graphs import Graph, unit

    matrix = sparse.random_array((5, 7), density=0.4, rng=0, dtype=np.float32, format="csr")
    vectors, weights = torch.randn(7, 3, requires_grad=True), torch.randn(5, 3)
    ours = unit(Graph(matrix) @ vectors + 1)
    plain = torch.nn.functional.normalize(torch.tensor(matrix.toarray()) @ vectors + 1)
    torch.testing.assert_close(ours, plain)
    torch.testing.assert_close(*(torch.autograd.grad(y, vectors, weights) for y in (ours, plain)))


def test_contrast_on_distinct_rows_equals_contrast_on_all(torch):
    from goeswith.paper.neural.crosscbr import contrast

    outputs, rows = torch.randn(4, 6), np.array([2, 0, 2, 3, 2, 0])
    first, second = map(torch.nn.functional.normalize, outputs[rows].chunk(2, 1))
    plain = torch.nn.functional.cross_entropy(first @ second.T / 0.25, torch.arange(6))
    torch.testing.assert_close(contrast(outputs, rows), plain)


def test_tsf_equals_pytorchs_encoder_on_each_context_alone(torch):
    network = paper.build("completion", "tsf", epochs=0, heads=2).fit(planted()[0]).network
    contexts = np.array([[-1, 3, 7, -1], [1, 2, -1, 9]])
    for ours, context in zip(network.encode(contexts), contexts, strict=True):
        plain = torch.nn.Sequential(*network.layers)(network.items[context[context >= 0]][None])
        torch.testing.assert_close(ours, plain[0].mean(0))


def test_dropping_in_place_equals_dropout_after_relu(torch):
    network = paper.build("ranking", "dam", epochs=0).fit(Signals(planted_shop())).network.train()
    values, results = torch.randn(50, 40, requires_grad=True), []
    for function in (
        lambda: network.relu_dropout_linear(values * 1, network.second),
        lambda: network.second(network.dropout(values.relu())),
    ):
        network.rng = np.random.default_rng(0)
        results.append((output := function(), torch.autograd.grad(output.sum(), values)))
    torch.testing.assert_close(*results)
    assert float(network.dropout(torch.ones(10_000)).mean()) == pytest.approx(1, abs=0.05)


def test_the_vae_penalty_has_the_gradient_of_its_formula(torch):
    method = paper.build("completion", "mean-vae-authors", epochs=0, regularisation=0.1)
    weights = method.fit(planted()[0]).network.layers[1].weight
    (0 * weights).sum().backward()
    copy = weights.detach().clone().requires_grad_()
    (0.1 * copy.norm() + 0.001 * copy.abs().sum()).backward()
    torch.testing.assert_close(weights.grad, copy.grad)


def test_a_vae_trains_on_parts_of_its_bundles_unless_it_is_the_authors(torch):
    ours, theirs = (
        paper.build("completion", name, epochs=0).fit(planted()[0]).network
        for name in ("concat-vae", "concat-vae-authors")
    )
    rows = np.arange(len(ours.slots))
    np.testing.assert_array_equal(theirs.training_contexts(rows), theirs.slots)
    for context, bundle in zip(ours.training_contexts(rows), ours.slots, strict=True):
        shown = context[: (context >= 0).sum()]
        assert set() < set(shown) < set(bundle) - {-1}
    assert (ours.items.requires_grad, theirs.items.requires_grad) == (True, False)


@pytest.mark.parametrize(
    ("task", "name", "domain", "epochs", "least"),
    [
        *(("completion", name, "food", 15, 0.15) for name in paper.VAES),
        ("ranking", "gcn", "clothing", 40, 0.09),
        ("ranking", "attlist", "food", 6, 0.09),
    ],
)
def test_the_default_settings_learn_on_bundlerec(torch, shared, task, name, domain, epochs, least):
    plan = Plan(task=task, protocol="paper", validation=True)
    split = BundleRec(shared / "data/bundlerec" / domain).split(plan)
    method = paper.build(task, name, domain=domain, epochs=epochs).fit(Signals(split.shop))
    assert split.exam(method).means()["ndcg@10"] > least  # chance is 0.045


def test_pretraining_learns_what_sells_together_and_is_cached(torch, tmp_path, monkeypatch):
    path = write_pretraining(tmp_path / "pairs.csv")
    settings = replace(SETTINGS, learning_rate=0.02, epochs=30)
    trained = paper.pretrained(path, settings)
    teapot, cup, tent = unit_rows(trained.of(Catalogue.of(["teapot-red", "cup-red", "tent-red"])))
    assert teapot @ cup > teapot @ tent + 0.3
    monkeypatch.setattr("goeswith.paper.pretraining._train", None)
    np.testing.assert_array_equal(paper.pretrained(path, settings).vectors, trained.vectors)


@pytest.mark.parametrize(
    ("task", "name"), [(t, name) for t in ("completion", "ranking") for name in paper.METHODS[t]]
)
def test_every_method_uses_pretrained_vectors(torch, task, name):
    signals, query = Signals(planted_shop()), Query(items=np.array([0]), customer=0)
    ids, scores = Vocabulary(signals.shop.catalogue.ids), []
    for seed in (1, 2):
        vectors = paper.ItemVectors(ids, np.random.default_rng(seed).normal(size=(len(ids), 8)))
        method = paper.build(task, name, vectors=vectors, epochs=1)
        scores.append(method.fit(signals).score(query, EVERY))
    assert not np.array_equal(*scores)


def test_a_file_that_is_not_pairs_is_refused(tmp_path):
    (tmp_path / "one.csv").write_text("item\n1\n2\n")
    with pytest.raises(InputError, match="user-item pairs"):
        paper.pretrained(tmp_path / "one.csv")


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr("goeswith.paper.methods.find_spec", lambda name: None)
    with pytest.raises(ImportError, match=r"pip install .*\[paper\]"):
        paper.build("ranking", "bgcn")
