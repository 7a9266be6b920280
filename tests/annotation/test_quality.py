import pytest

from goeswith.annotation.agreement import agreement
from goeswith.annotation.labels import Label
from goeswith.annotation.quality import Scores, score, time_filter
from goeswith.annotation.settings import Settings
from goeswith.data import InputError


def answer(sets):
    return [Label(tuple(items)) for items in sets.split()]


@pytest.mark.parametrize(
    ("given", "truth", "expected"),
    [
        ("dc ba", "ab cd", Scores(100, 100, True)),
        ("ab", "ab cd", Scores(50, 50, False)),
        ("abcx", "abcd", Scores(100, 50, False)),
        ("abxyz", "ab", Scores(100, -50, False)),
        ("ax", "ab", Scores(0, 0, False)),
        ("abcd", "ab cd", Scores(50, 0, False)),
        ("abx abc", "abc", Scores(100, 100, False)),
        ("", "", Scores(100, 100, True)),
        ("ab", "", Scores(0, 0, False)),
    ],
)
def test_scores(given, truth, expected):
    assert score(answer(given), answer(truth)) == expected


@pytest.mark.parametrize(
    ("reliable", "seconds", "verdict"),
    [
        (False, 49, "rushed"),
        (False, 500, "too quick"),
        (False, 501, "accepted"),
        (True, 49, "too quick"),
        (True, 100, "too quick"),
        (True, 101, "accepted"),
        (None, 101, "accepted"),
    ],
)
def test_the_published_time_filter(reliable, seconds, verdict):
    assert time_filter(reliable, seconds, Settings()) == verdict


def test_a_short_task_needs_less_time():
    assert time_filter(True, 41, Settings(), sessions=2) == "accepted"


def test_staff_have_shorter_times_unless_told_otherwise():
    settings = Settings.new(staff=True, rushed_seconds=50, reliable_seconds=None)
    assert (settings.rushed_seconds, settings.reliable_seconds) == (50, 20)


def test_a_bad_setting_is_named():
    with pytest.raises(InputError, match="reliable_seconds"):
        Settings.new(reliable_seconds=-1)


def test_agreement():
    sessions = [("ab ab ab"), ("ab ab -"), ("- - -"), ("ab -"), ("ab")]
    found = agreement(
        ("ab", [answer(said.strip("-")) for said in session.split()]) for session in sessions
    )
    assert found.sessions == {"All agree": 2, "Some agree": 1, "All differ": 1}
    # Of 11 values that can be paired, 6 say yes, and two sessions hold one mismatch each.
    assert found.alpha == pytest.approx(1 - (11 - 1) * 2 / (6 * 5))
