from collections import Counter

from goeswith.annotation.progress import progress
from goeswith.annotation.tasks import new_ticket
from goeswith.annotation.verdicts import change_settings, label_honeypot, task_answers
from tests.annotation.studies import right_answer, wrong_answer

IDLE = 31 * 60


def test_a_task_has_five_sessions_and_the_honeypot_can_be_anywhere(scene_of):
    scene = scene_of(sessions=60, first_batch=60)
    places = Counter()
    for worker in range(40):
        task = scene.start(str(worker))
        ordinary = scene.ordinary(task)
        assert (len(task.questions), len(ordinary)) == (5, 4)
        places.update(n for n, asked in enumerate(task.questions) if asked.items not in ordinary)
    assert set(places) == set(range(5))


def test_each_session_goes_to_three_different_workers(scene):
    given = Counter()
    for worker in "aaabbbcccddd":
        if task := scene.start(worker):
            given.update((items, worker) for items in scene.ordinary(task))
    assert set(given.values()) == {1}
    assert list(Counter(items for items, _ in given).values()) == [3] * 8
    assert scene.pool.is_empty()


def test_a_ticket_starts_one_task(scene):
    ticket = new_ticket()
    assert scene.pool.start(ticket, "a", {}) == scene.pool.start(ticket, "b", {})


def test_an_answer_can_change_until_the_task_is_finished(scene):
    task = scene.start("a")
    scene.pool.answer(task, 0, wrong_answer(task.questions[0].items))
    finished = scene.finish(task)
    assert finished.questions[0].answer == right_answer(task.questions[0].items)
    assert not scene.pool.answer(task, 0, wrong_answer(task.questions[0].items))
    assert scene.pool.find(task.ticket) == finished


def test_an_abandoned_task_returns_to_the_pool(scene_of):
    scene = scene_of(first_batch=4, workers_per_session=1)
    task = scene.start("leaves")
    scene.pool.answer(task, 0, [])
    assert scene.start("early") is None
    scene.now += IDLE
    assert scene.ordinary(scene.start("later")) == scene.ordinary(task)
    assert not scene.pool.answer(task, 1, [])
    assert scene.pool.find(task.ticket).answered == 1


def test_a_worker_can_come_back_if_nobody_took_over_and_the_break_is_not_counted(scene_of):
    scene = scene_of(first_batch=4, workers_per_session=1)
    task = scene.start("lunch")
    scene.now += IDLE
    assert not scene.pool.is_empty()
    assert scene.finish(task, seconds=50).verdict == "too quick"


def test_a_rejected_answer_is_kept_and_its_session_is_offered_again(scene_of):
    scene = scene_of(first_batch=4, workers_per_session=1)
    task = scene.work("hasty", seconds=20, answer=wrong_answer)
    assert task.verdict == "rushed"
    assert all(answer is not None for _, answer in task_answers(scene.study, task.id))
    assert scene.study.answers() == {}
    assert scene.start("hasty") is None
    assert scene.ordinary(scene.start("other")) == scene.ordinary(task)


def test_new_thresholds_judge_old_tasks_again(scene_of):
    scene = scene_of(first_batch=4, workers_per_session=1)
    assert scene.work("quick", seconds=60).verdict == "too quick"
    change_settings(scene.study, reliable_seconds=30)
    assert len(scene.study.answers()) == 4
    assert scene.pool.is_empty()


def test_a_honeypot_labelled_late_scores_those_who_met_it(scene_of):
    scene = scene_of(labelled=False)
    task = scene.work("early", answer=wrong_answer)
    assert task.verdict == "accepted"
    first = scene.study.sessions("honeypot")[0]
    label_honeypot(scene.study, first.id, right_answer(first.items))
    assert scene.pool.find(task.ticket).verdict == "too quick"


def test_a_worker_never_sees_a_honeypot_twice_and_is_then_judged_on_their_record(scene_of):
    scene = scene_of(sessions=20, first_batch=20, honeypots=1)
    scene.work("wrong", answer=wrong_answer)
    scene.work("right")
    doubted, trusted = scene.work("wrong"), scene.work("right")
    assert len(scene.ordinary(doubted)) == 5
    assert (doubted.verdict, trusted.verdict) == ("too quick", "accepted")


def test_progress(scene):
    scene.work("hasty", seconds=20, answer=wrong_answer)
    scene.pool.give_feedback(scene.work("first"), {"finding": "Easy", "comment": "Fun"})
    scene.complete()
    now = progress(scene.study)
    assert (now.complete, now.answers, now.workers) == (8, 24, 4)
    assert (now.verdicts["accepted"], now.verdicts["rushed"]) == (6, 1)
    assert now.scores_by_time["all"] == {"up to 50 s": 0, "up to 500 s": 100}
    assert now.agreement.alpha == 1
    assert now.feedback["How hard was it to find the bundles?"]["Easy"] == 1
