from benchmarks.labelling_simulation import simulate
from goeswith.evaluation import Generation, Plan
from goeswith.text import open_encoder


def test_filtered_answers_of_simulated_workers_recover_the_most_bundles(shared, tmp_path):
    domain = Generation(shared / "data/bundlerec_generation/food")
    f1 = simulate(domain.split(Plan(task="detection")).shop, open_encoder(), tmp_path, seed=0)
    assert f1["filter and aggregation"] > f1["unfiltered aggregation"] + 0.05
    assert f1["filter and aggregation"] > f1["single worker"] + 0.05
