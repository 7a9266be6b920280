import numpy as np

from goeswith.signals.ease import ease


def test_each_column_is_a_ridge_regression_on_the_others():
    held = (np.random.default_rng(0).random((400, 300)) < 0.1).astype(np.float32)
    weights = ease(held.T @ held, penalty=5)
    for column in (0, 255, 256, 299):
        others = np.delete(held, column, axis=1)
        ridge = np.linalg.solve(others.T @ others + 5 * np.eye(299), others.T @ held[:, column])
        np.testing.assert_allclose(weights[:, column], np.insert(ridge, column, 0), atol=1e-4)


def test_no_columns_give_no_weights():
    assert ease(np.zeros((0, 0), np.float32), penalty=1).shape == (0, 0)
