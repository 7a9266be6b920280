from benchmarks.labelling_load import load_test


def test_fifty_workers_and_a_killed_server_lose_and_double_nothing(tmp_path):
    found = load_test(tmp_path, workers=50, sessions=80, pause=0)
    assert found["acknowledged answers"] >= 240
    assert found["sessions with three workers"] == 80
    assert found["lost"] == found["doubled"] == found["sessions with a fourth"] == 0
