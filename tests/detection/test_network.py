import numpy as np

from goeswith.detection.network import Examples, train_network


def trained(inputs, targets, caution):
    examples = Examples(inputs, np.zeros(len(inputs)), targets, np.ones(len(inputs)))
    return train_network(examples, caution, np.random.default_rng(0))


def test_learns_what_no_straight_line_separates():
    inputs = np.random.default_rng(0).normal(5, 2, (4000, 2))
    targets = (inputs[:, 0] > 5) != (inputs[:, 1] > 5)
    assert np.mean((trained(inputs, targets, 1)(inputs) > 0) == targets) > 0.95


def test_few_examples_barely_move_the_offsets():
    inputs = np.random.default_rng(0).normal(size=(10, 5))
    assert np.abs(trained(inputs, inputs[:, 0] > 0, 30)(inputs)).max() < 0.05


def test_an_input_that_never_varied_is_ignored():
    inputs = np.column_stack([np.linspace(-1, 1, 200), np.zeros(200)])
    network = trained(inputs, inputs[:, 0] > 0, 1)
    assert (network(inputs + np.array([0, 9])) == network(inputs)).all()
