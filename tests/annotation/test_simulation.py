from benchmarks.labelling_simulation import simulate, training_sessions
from goeswith.text import open_encoder


def test_filtered_answers_of_simulated_workers_recover_the_most_bundles(shared, tmp_path):
    shop = training_sessions(shared / "data/bundlerec/food")
    f1 = simulate(shop, open_encoder(), tmp_path, seed=0)
    assert f1["faultless workers"] == 1
    assert f1["the same, where true bundles overlap"] > f1["single worker"] + 0.05
    assert f1["filter and aggregation"] > f1["unfiltered aggregation"] + 0.05
    assert f1["filter and aggregation"] > f1["single worker"] + 0.05
