import csv
import json
import shutil
import socket
from pathlib import Path

import pytest

import goeswith
from goeswith import demo

TEA = ["TEA-BWL", "TEA-JUG", "TEA-POT"]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return demo.write_shop(tmp_path_factory.mktemp("shop"))


@pytest.fixture(scope="module")
def result(cli, tmp_path_factory):
    out = tmp_path_factory.mktemp("demo")
    run = cli("demo", "--out", out)
    assert run.returncode == 0, run.stderr
    assert "made up" in run.stdout
    return out


def listing(folder):
    return json.loads((folder / "bundles.json").read_text())


def test_the_demo_writes_a_whole_result_that_says_it_is_made_up(result):
    saved = listing(result)
    assert saved["format"] == 1
    tea = next(b for b in saved["bundles"] if sorted(item["id"] for item in b["items"]) == TEA)
    assert tea["kind"] == "complement"
    assert tea["evidence"]["orders"] > 50
    assert any(item["id"] == "YOG-MAT" for idea in saved["ideas"] for item in idea["items"])
    assert "made up" in (result / "report.html").read_text()
    assert tea["name"] in (result / "bundles.csv").read_text()


def test_each_question_is_answered_from_the_folder(cli, result):
    def ask(*arguments):
        printed = cli(arguments[0], result, *arguments[1:])
        return printed.stdout, json.loads(
            cli(arguments[0], result, *arguments[1:], "--json").stdout
        )

    text, answer = ask("detect", *TEA, "DOG-LED")
    assert answer["bundles"][0]["items"] == TEA
    assert "TEA-JUG" in text
    text, answer = ask("complete", "TEA-POT", "-k", "2")
    assert {one["item"] for one in answer["suggestions"]} == {"TEA-BWL", "TEA-JUG"}
    assert "Milk Jug" in text
    text, answer = ask("rank", "TEA-POT", "-k", "1")
    assert answer["bundles"][0]["bundle"]["items"] == TEA
    assert "TEA-JUG" in text
    text, answer = ask("explain", *TEA)
    assert "tea" in answer["intent"]
    assert answer["reason"] in text
    text, answer = ask("name", *TEA)
    assert text.splitlines() == answer["names"] != []


def test_an_unknown_id_is_named(cli, result):
    product = cli("complete", result, "NOPE")
    assert (product.returncode, product.stdout) == (1, "")
    assert product.stderr == "goeswith: This shop has no product 'NOPE'.\n"
    assert "'nobody' is unknown" in cli("rank", result, "--customer", "nobody").stderr


def test_two_processes_with_different_thread_counts_agree(cli, files, tmp_path):
    for threads in "14":
        names = "OMP_NUM_THREADS OPENBLAS_NUM_THREADS POLARS_MAX_THREADS PYTHONHASHSEED".split()
        env = dict.fromkeys(names, threads)
        cli("discover", files[0], "--products", files[1], "--out", tmp_path / threads, env=env)
    assert listing(tmp_path / "1") == listing(tmp_path / "4")


@pytest.mark.parametrize(
    "content", [b"", b"order,item\n", b"\x00\x01\x02\xff" * 99, b"sku,total\nA,1\nB,2\n", None]
)
def test_an_unusable_file_gets_one_sentence_and_leaves_the_result(cli, result, tmp_path, content):
    out = shutil.copytree(result, tmp_path / "out")
    if content is not None:
        (tmp_path / "orders.csv").write_bytes(content)
    run = cli("discover", tmp_path / "orders.csv", "--out", out)
    assert run.returncode == 1
    assert [line[:9] for line in run.stderr.splitlines()] == ["Reading..", "goeswith:"]
    assert listing(out) == listing(result)


def test_single_item_orders_succeed_with_a_sentence(cli, tmp_path):
    (tmp_path / "orders.csv").write_text("order,item\n1,A\n2,B\n3,A\n")
    run = cli("discover", tmp_path / "orders.csv", "--out", tmp_path / "out")
    assert run.returncode == 0
    assert "only one product" in run.stdout
    assert listing(tmp_path / "out")["bundles"] == []


def test_titles_stay_text_and_customers_stay_out(cli, tmp_path):
    titles = ["=1+1", "<script>alert(1)</script>", "[red]Jug\x1b[2J[/red]"]
    rows = [
        (n, f"person{n}@example.com", f"A{i}", t) for n in range(20) for i, t in enumerate(titles)
    ]
    rows += [(n, f"person{n}@example.com", f"B{n % 30}", "Other") for n in range(20, 200)]
    with (tmp_path / "orders.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("order", "customer", "item", "title"), *rows])
    out = tmp_path / "out"
    run = cli("discover", tmp_path / "orders.csv", "--out", out)
    assert "[red]Jug" in run.stdout
    assert "\x1b" not in run.stdout
    assert "<script>alert" not in (out / "report.html").read_text()
    with (out / "bundles.csv").open(encoding="utf-8-sig") as file:
        assert not any(cell.startswith("=") for row in csv.reader(file) for cell in row)
    assert not any(b"example.com" in f.read_bytes() for f in out.rglob("*") if f.is_file())
    assert "unknown" not in cli("rank", out, "--customer", "Person3@example.com").stderr


def test_with_no_network_the_error_names_the_ways_out(cli, files, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        env = {
            "GOESWITH_ENCODER": "minilm",
            "GOESWITH_CACHE": str(tmp_path / "cache"),
            "HF_HUB_CACHE": str(tmp_path / "hub"),
            "HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}",
        }
        run = cli("discover", files[0], "--out", tmp_path / "out", env=env)
    assert run.returncode == 1
    assert "--encoder lexical" in run.stderr
    assert "--encoder FOLDER" in run.stderr
    assert "Traceback" not in run.stderr


def test_a_result_of_format_1_opens_whole(cli, tmp_path):
    folder = tmp_path / "result"
    shutil.unpack_archive(Path(__file__).parent / "result_format_1.zip", folder)
    model = goeswith.load(folder)
    assert (len(model.shop.orders), len(model.shop.catalogue)) == (240, 67)
    assert model.shop.customers.find("C0649") is not None
    assert [b.id for b in model.bundles] == [b["id"] for b in listing(folder)["bundles"]]
    assert {one.item for one in model.complete(["TEA-POT"], k=2)} == {"TEA-BWL", "TEA-JUG"}
    assert sorted(model.detect(TEA)[0].items) == TEA
    assert "TEA-JUG" in cli("rank", folder, "TEA-POT", "-k", "1").stdout


def test_a_run_never_overwrites_its_own_input(cli, result, files, tmp_path):
    out = shutil.copytree(result, tmp_path / "out")
    run = cli("discover", files[0], "--bundles", out / "bundles.csv", "--out", out)
    assert (run.returncode, "would overwrite" in run.stderr) == (1, True)
