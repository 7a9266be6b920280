from math import log2

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from goeswith.data import Bundle, Catalogue, GoeswithError, Query
from goeswith.detection.protocol import Detected
from goeswith.evaluation import Scores, rouge1
from goeswith.evaluation.phrases import PhraseExam
from goeswith.evaluation.ranks import Case, RankExam, rank_metric, target_ranks
from goeswith.evaluation.sets import (
    DetectionExam,
    Labelled,
    judge_pairs,
    judge_sets,
    pattern_metrics,
)


class Answers:
    """A method made of functions."""

    def __init__(self, **functions):
        vars(self).update(functions)


def detector(found):
    return Answers(detect=lambda items: [Detected(bundle, 1) for bundle in found[items[0]]])


@given(st.lists(st.tuples(st.integers(0, 3), st.booleans()), min_size=1, max_size=12))
def test_ranks_are_those_of_a_sort_that_puts_targets_last_among_equals(entries):
    scores, is_target = map(np.array, zip(*entries, strict=True))
    ordered = sorted(entries, key=lambda entry: (-entry[0], entry[1]))
    expected = [rank for rank, (_, target) in enumerate(ordered, 1) if target]
    assert target_ranks(scores.astype(float), np.flatnonzero(is_target)).tolist() == expected


@pytest.mark.parametrize("score", [np.nan, -np.inf])
def test_a_target_without_a_score_is_never_a_hit(score):
    assert target_ranks(np.array([score, 1.0]), np.array([0])).tolist() == [np.inf]


def test_recall_and_ndcg_follow_their_definitions():
    assert rank_metric("recall@4", [1, 4, 5], 3) == pytest.approx(2 / 3)
    assert rank_metric("ndcg@10", [3], 1) == pytest.approx(0.5)
    assert rank_metric("ndcg@2", [2, 3, 9], 3) == pytest.approx(1 / log2(3) / (1 + 1 / log2(3)))


def test_a_constant_score_hits_nothing_and_barred_candidates_are_not_rivals():
    exam = RankExam([[Case(Query(), np.array([0]), np.arange(30), np.array([29]))]])
    assert exam(Answers(score=lambda query, c: np.zeros(len(c)))).means()["hr@10"] == 0
    assert exam(Answers(score=lambda query, c: (c == 29) * 2.0 + (c == 0))).means()["hr@1"] == 1
    with pytest.raises(GoeswithError, match="one score a candidate"):
        exam(Answers(score=lambda query, c: [1.0]))


@pytest.mark.parametrize(("needs", "told"), [(False, None), (True, "tea")])
def test_the_true_intent_reaches_only_a_method_that_needs_it(needs, told):
    heard = []
    method = Answers(needs_intent=needs, score=lambda q, c: heard.append(q.intent) or c)
    RankExam([[Case(Query(), np.array([0]), np.arange(3), np.arange(0), "tea")]])(method)
    assert heard == [told]


def test_detection_averages_over_sessions_and_takes_f1_from_the_means():
    sessions = [
        Labelled((0, 1, 2, 3, 4), [(0, 1), (2, 3, 4)]),
        Labelled((5, 6), [(5, 6)]),
        Labelled((7, 8), [(7, 8)]),
        Labelled((9, 10), []),
    ]
    method = detector({0: [(0, 1)], 5: [(5, 6)], 7: [], 9: [(9, 10)]})
    assert DetectionExam(sessions, judge_sets)(method).means() == pytest.approx(
        {"precision": 2 / 3, "recall": 1 / 2, "f1": 4 / 7, "false_alarms": 1}
    )


def test_pairs_give_credit_for_part_of_an_order():
    session = Labelled((0, 1, 2, 3, 4), [(0, 1, 2), (3, 4)])
    judged = judge_pairs(detector({0: [(0, 1), (2, 3)]}), session)
    assert judged == {"pair_precision": [1 / 2], "pair_recall": [1 / 4]}


def test_pattern_metrics_match_the_worked_example():
    unit = pattern_metrics(map(tuple, ["AB", "AC", "AD"]), map(tuple, ["ABC", "DD"]))
    assert Scores.of([unit]).means() == pytest.approx(
        {"precision": 0.5, "recall": 0.5, "f1": 0.5, "coverage": 2 / 3, "coverage_literal": 1 / 3}
    )


def test_a_pattern_in_two_true_bundles_recalls_both_and_covers_the_smaller():
    unit = pattern_metrics([tuple("AB")], map(tuple, ["ABCD", "ABE"]))
    assert (unit["precision"], unit["recall"], unit["coverage"]) == ([1], [1], [2 / 3])


def test_rouge_stems_ignores_case_and_clips_repeats():
    assert rouge1("Baking cakes", "bake a cake!") == pytest.approx(0.8)
    assert rouge1("tea tea", "tea") == pytest.approx(2 / 3)
    assert rouge1("", "") == 0


def test_phrases_are_judged_against_labels_and_titles():
    catalogue = Catalogue.of(list("abcd"), titles=["Teapot", "Cup", "Tent", "Stove"])
    bundles = [Bundle("1", ("a", "b"), intent="teapot set"), Bundle("2", ("c", "d"))]
    method = Answers(intent=lambda items: "teapots")
    assert PhraseExam("explanation", bundles, catalogue)(method).means() == pytest.approx(
        {"rouge1": 2 / 3, "grounded": 0.5, "identifies": 0.5, "distinct": 0.5, "words": 1}
    )


def test_the_bootstrap_resamples_units_not_their_cases():
    rng = np.random.default_rng(0)
    draws = Scores.of({"hit": [n % 2] * 20} for n in range(100)).resampled(rng)["hit"]
    assert draws.std() == pytest.approx(0.05, rel=0.1)
