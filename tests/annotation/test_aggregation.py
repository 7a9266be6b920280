import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from goeswith.annotation.aggregation import aggregate
from goeswith.annotation.answer_file import read_answers
from goeswith.annotation.labels import Label
from goeswith.annotation.settings import Settings
from goeswith.data import InputError
from goeswith.text import open_encoder

TEA, BREWING, BICYCLE = "making tea", "making hot tea", "bicycle repair"


def merged(*labels, encoder=None, threshold=None):
    """Each label is one worker's answer: its products as letters, and its intent."""
    answers = [[Label(tuple(items), intent)] for items, intent in labels]
    found = aggregate({0: answers}, encoder or open_encoder("lexical"), threshold)[0]
    return {"".join(sorted(label.items)): label.intent for label in found}


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        pytest.param([("ab", "making"), ("ba", TEA), ("ab", "tea")], {"ab": TEA}, id="same items"),
        pytest.param([("ab", BICYCLE), ("ab", TEA), ("ab", TEA)], {"ab": TEA}, id="outvoted"),
        pytest.param([("ab", TEA), ("abcd", BREWING), ("cd", TEA)], {"abcd": TEA}, id="contains"),
        pytest.param([("ab", TEA), ("abc", BREWING)], {"abc": BREWING}, id="a tie of wording"),
        pytest.param([("abc", TEA), ("bcd", TEA), ("bce", BREWING)], {"bc": TEA}, id="shared"),
        pytest.param([("ab", TEA), ("bc", BREWING)], {}, id="one shared product"),
        pytest.param([("ab", TEA), ("cd", TEA)], {"ab": TEA, "cd": TEA}, id="disjoint"),
        pytest.param([("abc", TEA), ("bcd", BICYCLE)], {"abc": TEA, "bcd": BICYCLE}, id="unlike"),
        pytest.param([("ab", ""), ("ab", TEA), ("ab", "")], {"ab": TEA}, id="blank intents"),
        pytest.param([("abc", TEA), ("bcd", TEA), ("bc", BICYCLE)], {"bc": TEA}, id="no repeat"),
        pytest.param([], {}, id="no bundles"),
    ],
)
def test_the_three_cases(labels, expected):
    assert merged(*labels) == expected


def sets_from(*answers):
    """Each answer is one worker's bundles, as words of letters, all with the same intent."""
    given = [[Label(tuple(items), TEA) for items in answer.split()] for answer in answers]
    found = aggregate({0: given}, open_encoder("lexical"))[0]
    return {"".join(sorted(label.items)) for label in found}


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        pytest.param(["cr cn"] * 3, "cr cn", id="unanimous"),
        pytest.param(["ab abc"], "ab abc", id="one worker's part and whole"),
        pytest.param(["abc cde", "ab de", "bc cd"], "abc cde", id="versions of two bundles"),
        pytest.param(["cr cn", "cr cn", "cnr"], "cr cn", id="one worker joins them"),
        pytest.param(["ab", "ab", "bc"], "ab", id="a stray"),
        pytest.param(["ab", "ab", "abc"], "ab", id="a larger stray"),
        pytest.param(["abc", "abd", "cx"], "ab", id="a stray beside shared products"),
        pytest.param(["ab ab", "abc"], "abc", id="a worker votes once"),
    ],
)
def test_what_workers_agree_on_is_kept(answers, expected):
    assert sets_from(*answers) == set(expected.split())


WORDS = st.sets(st.sampled_from("abcde"), min_size=2).map(lambda items: "".join(sorted(items)))
ANSWERS = st.sets(WORDS, max_size=4).map(lambda words: " ".join(sorted(words)))


@given(ANSWERS, ANSWERS, ANSWERS, ANSWERS)
def test_a_set_that_most_workers_gave_is_always_kept(agreed, first, second, third):
    answers = f"{agreed} {first}", f"{second} {agreed}", third
    assert set(agreed.split()) <= sets_from(*answers) == sets_from(*answers[::-1])
    assert sets_from(agreed) == sets_from(agreed, "", agreed) == set(agreed.split())


def test_the_sentence_encoder_merges_by_meaning(minilm):
    labels = ("abc", "photography"), ("ab", "camera gear"), ("cd", "making tea")
    assert set(merged(*labels, encoder=minilm)) == {"abc", "cd"}
    assert set(merged(*labels, encoder=minilm, threshold=0.1)) == {"abc", "ab", "cd"}


def test_an_impossible_threshold_is_refused():
    with pytest.raises(InputError, match="from 0 to 2"):
        merged(("ab", TEA), threshold=55)


LABELS = st.tuples(
    st.sets(st.sampled_from("abcdef"), min_size=2), st.sampled_from([TEA, BREWING, BICYCLE, ""])
)


@given(st.lists(LABELS, max_size=6), st.randoms())
def test_the_order_of_answers_is_immaterial_and_nothing_is_invented(labels, random):
    result = merged(*labels)
    assert result == merged(*random.sample(labels, len(labels)))
    for items, intent in result.items():
        assert any(set(items) <= said for said, _ in labels)
        assert intent in [said for _, said in labels]


def line(worker, items="ab", session="s", **more):
    bundles = [{"items": list(items), "intent": TEA}] if items else []
    return json.dumps({"session": session, "worker": worker, "bundles": bundles, **more})


def read(tmp_path, *lines):
    (tmp_path / "answers.jsonl").write_text("\r\n".join(lines), "utf-8-sig")
    return read_answers(tmp_path / "answers.jsonl", Settings())


def test_a_file_may_repeat_lines_leave_gaps_and_use_numbers(tmp_path):
    gathered = read(tmp_path, line(1, [7, 8, 7], 5), "", line(1, [7, 8, 7], 5), line(2, [7, 7], 5))
    assert gathered.sessions == {"5": [[Label(("7", "8"), TEA)], []]}
    assert gathered.too_small == 1


def test_answers_that_give_their_time_are_filtered(tmp_path):
    gathered = read(
        tmp_path,
        line("kept", "ab", seconds=120, reliable=True),
        line("doubted", "cd", seconds=120, reliable=False),
        line("untimed", "ef"),
    )
    assert [answer[0].items for answer in gathered.sessions["s"]] == [("a", "b"), ("e", "f")]
    assert gathered.rejected == 1


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ("{broken", "Line 2 of answers.jsonl"),
        ('{"session": "s", "bundles": []}', "worker: field required"),
        ("[" * 100_000, "Line 2"),
        (line("w", "cd"), "Lines 1 and 2"),
    ],
    ids=["syntax", "field", "nesting", "two answers"],
)
def test_a_bad_line_is_named(tmp_path, second, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, line("w"), second)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match="no file of answers"):
        read_answers(tmp_path / "answers.jsonl", Settings())


def test_the_command_prints_a_line_for_each_session(tmp_path, cli):
    read(tmp_path, line("x"), line("x", "", "empty"), line("y", "abc"))
    done = cli("annotate", "aggregate", tmp_path / "answers.jsonl")
    assert list(map(json.loads, done.stdout.splitlines())) == [
        {"session": "s", "bundles": [{"items": ["a", "b", "c"], "intent": TEA}]},
        {"session": "empty", "bundles": []},
    ]
