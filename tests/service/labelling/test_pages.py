import csv
import json
import re

import pytest
from fastapi.testclient import TestClient

from goeswith.annotation.creation import Sample, create_study
from goeswith.annotation.labels import Label
from goeswith.annotation.questions import PROFILE
from goeswith.annotation.settings import THRESHOLDS, Settings
from goeswith.annotation.study import Study
from goeswith.annotation.tasks import new_ticket
from goeswith.annotation.verdicts import change_settings
from goeswith.service.labelling import labelling_app, owner_key
from tests.annotation.studies import TITLES, Scene, themed_shop

A_PROFILE = {choice.name: choice.options[0] for choice in PROFILE if choice.options}
FEEDBACK = {"finding": "Easy", "naming": "Hard"}
MARKUP = '<img src=x onerror="alert(1)">'
NO_TIME_FILTER = dict.fromkeys(THRESHOLDS, 0)


def visitor(study):
    return TestClient(labelling_app(study), "http://localhost")


def owner(study):
    client = visitor(study)
    assert client.get("/owner", params={"key": owner_key(study)}).url.query == b""
    return client


def start(client, worker="w"):
    return client.post("/", data={"ticket": new_ticket(), "worker": worker, **A_PROFILE}).url.path


def answer_all(client, task, whole="yes", intent="gifts"):
    reply = client.get(f"{task}/1")
    while reply.url.path != task:
        reply = client.post(reply.url, data={"whole": whole, "intent": intent}).raise_for_status()
    return reply


@pytest.mark.parametrize("name", ["worker", "PROLIFIC_PID", "workerId"])
def test_the_worker_id_can_come_in_the_link(scene, name):
    assert 'name="worker" value="A1B2"' in visitor(scene.study).get(f"/?{name}=A1B2").text


@pytest.mark.parametrize(("staff", "status"), [(False, 422), (True, 200)])
def test_only_staff_may_skip_the_profile(scene_of, staff, status):
    client = visitor(scene_of(staff=staff).study)
    assert client.post("/", data={"ticket": new_ticket(), "worker": "w"}).status_code == status


def test_staff_are_one_worker_however_they_type_their_name(scene_of):
    scene = scene_of(staff=True, first_batch=4)
    client = visitor(scene.study)
    assert start(client, "Till One").startswith("/task/")
    assert start(visitor(scene.study), " till  one") == "/"


@pytest.mark.parametrize("code", ["", "C0MPLETE"])
def test_the_completion_code_comes_after_the_feedback(scene_of, code):
    scene = scene_of(completion_code=code)
    client = visitor(scene.study)
    task = start(client)
    code = code or scene.study.value("SELECT code FROM tasks")
    assert client.post(f"{task}/feedback", data=FEEDBACK).status_code == 409
    assert code not in answer_all(client, task).text
    assert client.post(f"{task}/feedback", data={"finding": "Easy"}).status_code == 422
    assert code in client.post(f"{task}/feedback", data=FEEDBACK).text


def test_only_a_workers_own_browser_finds_their_task_again(scene):
    client, other = visitor(scene.study), visitor(scene.study)
    task = start(client)
    client.post(f"{task}/1", data={"whole": "yes", "intent": "gifts"})
    assert client.get("/?worker=w").url.path == f"{task}/2"
    assert other.get("/?worker=w").url.path == "/"
    assert start(other) != task
    assert (
        other.get("/task/1/1").status_code == other.get(f"/task/{new_ticket()}").status_code == 404
    )


def finish(client, worker="w"):
    task = start(client, worker)
    answer_all(client, task)
    return task, shown_code(client.post(f"{task}/feedback", data=FEEDBACK))


def shown_code(reply):
    return re.search('aria-label="Completion code">(.*?)<', reply.text)[1]


def test_the_link_leads_back_to_a_workers_codes_and_nobody_elses(scene):
    client = visitor(scene.study)
    (_, first), (task, second), (_, others) = finish(client), finish(client), finish(client, "x")
    reply = client.get("/?worker=w")
    assert (shown_code(reply), first in reply.text, others in reply.text) == (second, True, False)
    assert "Do five more" not in reply.text

    elsewhere = visitor(scene.study)
    typed = elsewhere.post("/", data={"ticket": new_ticket(), "worker": "w", **A_PROFILE})
    assert second not in typed.text + elsewhere.get("/?worker=w").text
    elsewhere.get(task)
    assert shown_code(elsewhere.get("/?worker=w")) == second


def test_staff_who_share_a_browser_each_get_their_own_task_back(scene_of):
    client = visitor(scene_of(staff=True, workers_per_session=1).study)
    ann, bob = start(client, "Ann"), start(client, "Bob")
    assert 'name="worker"' in client.get("/?worker=").text
    assert (start(client, "ann"), client.get("/?worker=BOB").url.path) == (ann, bob)


def test_two_studies_on_one_host_keep_their_own_cookies(scene, tmp_path):
    client = visitor(scene.study)
    task = start(client)
    with Scene(tmp_path / "other").study as study:
        other = visitor(study)
        other.cookies = client.cookies
        start(other)
        client.cookies = other.cookies
    assert client.get("/").url.path == task


def test_a_finished_task_keeps_its_code(scene):
    client, admitted, tasks = visitor(scene.study), owner(scene.study), []
    for worker, code in (("a", ""), ("b", "FIRST"), ("c", "SECOND"), ("d", "")):
        admitted.post("/owner/settings", data={"completion_code": code})
        tasks.append(finish(client, worker))
    paid = [row["code"] for row in csv.DictReader(admitted.get("/owner/tasks.csv").iter_lines())]
    assert paid[::-1] == [code for _, code in tasks]
    assert paid[::-1] == [shown_code(client.get(task)) for task, _ in tasks]
    assert (paid[1:3], len(set(paid))) == (["SECOND", "FIRST"], 4)


def test_staff_see_a_set_code_before_they_do_more(scene_of):
    client = visitor(scene_of(staff=True, completion_code="C0DE").study)
    task = start(client)
    assert "Do five more" not in answer_all(client, task).text
    reply = client.post(f"{task}/feedback", data={"ticket": new_ticket(), "after": task[6:]})
    assert (shown_code(reply), "Do five more" in reply.text) == ("C0DE", True)


def test_a_skipped_honeypot_does_not_come_back(scene_of):
    scene = scene_of(labelled=False)
    client, [skipped, *_] = owner(scene.study), scene.study.sessions("honeypot")
    client.post("/owner/honeypots/1", data={"skip": "yes"})
    reply = client.get("/owner/honeypots")
    assert (reply.url.path, "1 skipped" in reply.text) == ("/owner/honeypots/2", True)
    assert skipped.items not in [asked.items for asked in scene.start("w").questions]
    client.post("/owner/honeypots/1", data={"whole": "yes", "intent": "gifts"})
    assert not scene.study.skipped_honeypots


def test_a_refusal_has_a_way_out(scene):
    client = owner(scene.study)
    reply = client.post("/owner/settings", data={"idle_minutes": "0", "completion_code": "KEPT"})
    assert reply.status_code == 422
    assert all(text in reply.text for text in ("greater than 0", 'value="KEPT"', "Save settings"))
    assert 'href="/owner"' in client.post("/owner/batch", data={"size": 0, "steer": False}).text
    assert 'href="/"' in client.get("/task/unknown").text


def test_a_batch_form_sent_twice_opens_one_batch(scene_of):
    study = scene_of(sessions=20).study
    client = owner(study)
    number = re.search('name="number" value="(.*?)"', client.get("/owner/pairs").text)[1]
    for _ in range(2):
        client.post("/owner/batch", data={"size": 3, "steer": False, "number": number})
    assert (len(study.fact("batches")), study.waiting) == (1, 9)


def test_an_owner_who_cannot_steer_is_told_before_labelling_any_pair(scene_of):
    study = scene_of(sessions=20).study
    study.run("UPDATE products SET category = ''")
    study.record("types", {})
    client = owner(study)
    text = client.get("/owner/pairs").text
    assert ("cannot be steered" in text, "complementary?" in text) == (True, False)
    assert "Open unsteered" in text


def test_nothing_in_the_pages_tells_the_honeypot_from_the_rest(scene):
    def pages():
        replies = [client.get(f"{task}/{number}") for number in range(1, 6)]
        return [(reply.headers.multi_items(), reply.text) for reply in replies]

    client = visitor(scene.study)
    task = start(client)
    for number in range(1, 5):
        client.post(f"{task}/{number}", data={"whole": "yes", "intent": "gifts"})
    before = pages()
    scene.study.run("UPDATE sessions SET honeypot = NOT honeypot, truth = NULL")
    assert pages() == before
    assert not any("honeypot" in text.lower() for _, text in before)


@pytest.fixture
def long_honeypot(scene):
    """The owner's page has the workers' form, for a session whose length is known."""
    return owner(scene.study), "/owner/honeypots/3", scene.study.sessions("honeypot")[2]


SOME = {"whole": "no", "some": "yes"}


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ({"intent": "typed"}, "whether all"),
        ({"whole": "yes", "intent": "  "}, "what the bundle is for"),
        ({"whole": "yes", "intent": "x" * 201}, "200 characters"),
        ({"whole": "no"}, "whether some"),
        (SOME, "two of the products for bundle A"),
        (SOME | {"items-B": ["1", "2", "99"], "intent-B": "typed"}, "products for bundle B"),
        (SOME | {"items-A": ["1", "2"]}, "what bundle A is for"),
        (SOME | {"items-A": ["1", "2"], "intent-A": "typed", "items-C": ["2", "1"]}, "the same"),
    ],
)
def test_an_incomplete_answer_is_explained_and_what_was_typed_stays(long_honeypot, form, message):
    client, path, _ = long_honeypot
    reply = client.post(path, data=form)
    assert reply.status_code == 422
    assert message in re.search('role="alert">(.*)</p>', reply.text)[1]
    assert ('value="typed"' in reply.text) == ("typed" in form.values())


def test_subsets_may_overlap(scene, long_honeypot):
    client, path, session = long_honeypot
    subsets = {"items-A": ["1", "2"], "intent-A": "one", "items-C": ["2", "3"], "intent-C": "two"}
    client.post(path, data=SOME | subsets)
    [saved] = scene.study.sessions("id = ?", session.id)
    assert saved.truth == [Label(session.items[:2], "one"), Label(session.items[1:3], "two")]


def test_an_answer_that_is_not_kept_is_not_acknowledged(scene_of):
    scene = scene_of(first_batch=4, workers_per_session=1, **NO_TIME_FILTER)
    client, changed = visitor(scene.study), {"whole": "yes", "intent": "changed"}
    stale = f"/task/{scene.start('left long ago').ticket}"
    task = start(client)
    assert client.post(f"{stale}/1", data=changed).status_code == 409
    assert client.post(f"{task}/2", data=changed).status_code == 404
    answer_all(client, task)
    assert client.post(f"{task}/5", data=changed).status_code == 409
    assert "Nothing left" in visitor(scene.study).get("/").text


def test_every_page_of_the_owners_needs_the_key(scene):
    client = visitor(scene.study)
    start(client)
    pages = ["", "/tasks.csv", "/tasks/1", "/honeypots", "/honeypots/1", "/pairs"]
    for path in pages:
        assert client.get(f"/owner{path}?key=guess").status_code == 401
    for path in ("/settings", "/honeypots/1", "/pairs", "/batch"):
        assert client.post(f"/owner{path}").status_code == 401
    admitted = owner(scene.study)
    assert {admitted.get(f"/owner{path}").status_code for path in pages} == {200}


def test_what_workers_type_stays_text(scene):
    scene.study.run("UPDATE products SET title = ?", MARKUP)
    client, admitted = visitor(scene.study), owner(scene.study)
    task = start(client, f"={MARKUP}")
    client.post(f"{task}/1", data={"whole": "yes", "intent": MARKUP})
    replies = [client.get(f"{task}/1"), answer_all(client, task, intent=MARKUP)]
    client.post(f"{task}/feedback", data=FEEDBACK | {"comment": MARKUP})
    for reply in [*replies, admitted.get("/owner"), admitted.get("/owner/tasks/1")]:
        assert "&lt;img src=x" in reply.text
        assert "<img src=x" not in reply.text
    [row] = csv.DictReader(admitted.get("/owner/tasks.csv").text.splitlines())
    assert row["worker"] == f"'={MARKUP}"


def test_the_owner_changes_settings_labels_a_pair_and_opens_a_batch(scene_of):
    study = scene_of(sessions=12).study
    client = owner(study)
    assert client.post("/owner/settings", data={"idle_minutes": "soon"}).status_code == 422
    client.post("/owner/settings", data={"reliable_seconds": "42"})
    assert study.settings.reliable_seconds == 42
    pair = dict(re.findall(r'name="(first|second)" value="(.*)"', client.get("/owner/pairs").text))
    assert (
        "1 complementary" in client.post("/owner/pairs", data=pair | {"complementary": "yes"}).text
    )
    assert "has 1 and 0" in client.post("/owner/batch", data={"size": 3, "steer": True}).text
    assert "Batch 2 has 3" in client.post("/owner/batch", data={"size": 3, "steer": False}).text


def test_only_the_catalogues_images_are_served(tmp_path):
    (tmp_path / "pot.png").write_bytes(b"picture")
    shop = themed_shop(images=["pot.png"] * len(TITLES))
    create_study(tmp_path / "study", shop, Sample(), Settings(), images=tmp_path)
    (tmp_path / "study/images/other.png").write_bytes(b"other")
    with Study(tmp_path / "study") as study:
        client = visitor(study)
        source = re.search('<img src="(.*?)"', client.get(f"{start(client)}/1").text)[1]
        assert client.get(source).content == b"picture"
        for name in ("other.png", "..%2Fstudy.sqlite", "%2E%2E"):
            assert client.get(f"/images/{name}").status_code == 404


def test_found_bundles_are_judged_by_majority(tmp_path, cli):
    items = [{"id": item, "title": title} for item, title in TITLES.items()]
    bundles = [{"id": f"b{n}", "items": items[5 * n : 5 * n + 3]} for n in range(4)]
    (tmp_path / "bundles.json").write_text(json.dumps({"format": 1, "bundles": bundles}))
    images = "\n".join(f"{item},https://example.com/{item}.png" for item in TITLES)
    (tmp_path / "products.csv").write_text(f"item,image\n{images}")
    files = "--judge", tmp_path, "--products", tmp_path / "products.csv"
    assert not cli("annotate", "new", *files, "--out", tmp_path / "study").returncode
    with Study(tmp_path / "study") as study:
        change_settings(study, **NO_TIME_FILTER)
        client = visitor(study)
        for worker, reply in (("a", "yes"), ("b", "no"), ("c", "yes")):
            task = start(client, worker)
            shown = client.get(f"{task}/1").text
            assert "Is this a sensible bundle?" in shown
            assert '<img src="https://example.com/' in shown
            answer_all(client, task, whole=reply)
    assert "Judged sensible: 4 of 4" in cli("annotate", "export", tmp_path / "study").stdout
    rows = (tmp_path / "study/export/judgements.csv").read_text().splitlines()
    assert "b0,Teapot | Tea strainer | Tea cosy,2,1,yes" in rows
