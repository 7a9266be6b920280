"""The owner's pages: progress, honeypots, pairs and settings."""

from dataclasses import astuple, fields
from typing import Annotated

from fastapi import APIRouter, Depends, Form, HTTPException, Request, Response
from starlette.datastructures import FormData

from goeswith.annotation.batches import BATCH_SIZE, next_batch, open_batch
from goeswith.annotation.pairs import UNSTEERABLE, can_steer, label_pair, next_pair, pair_labels
from goeswith.annotation.progress import GROUPS, TaskRecord, progress
from goeswith.annotation.settings import THRESHOLDS
from goeswith.annotation.study import Study, StudySession
from goeswith.annotation.summary import untitled_line
from goeswith.annotation.tasks import Question
from goeswith.annotation.verdicts import change_settings, label_honeypot, task_answers
from goeswith.data import GoeswithError, InputError
from goeswith.service.labelling.forms import AnswerForm, typed
from goeswith.service.labelling.pages import go_to, page
from goeswith.service.labelling.question import question_page
from goeswith.web.keys import holds_key, keep_key
from goeswith.web.sheets import csv_text

EDITABLE = (*THRESHOLDS, "idle_minutes", "completion_code")


async def _form(request: Request) -> FormData:
    return await request.form()


Sent = Annotated[FormData, Depends(_form)]


def owner_routes(study: Study, key: str) -> APIRouter:
    async def admit(request: Request) -> None:
        if redirect := keep_key(request, key):
            raise HTTPException(redirect.status_code, "", _without_length(redirect))
        if not holds_key(request, key):
            raise HTTPException(
                401, "This page needs the owner's link, which `goeswith annotate serve` prints."
            )

    pages, routes = _OwnerPages(study), APIRouter(prefix="/owner", dependencies=[Depends(admit)])
    routes.get("")(pages.overview)
    routes.post("/settings")(pages.save_settings)
    routes.get("/tasks.csv")(pages.task_sheet)
    routes.get("/tasks/{number:int}")(pages.task)
    routes.get("/honeypots")(pages.next_honeypot)
    routes.get("/honeypots/{number:int}")(pages.honeypot)
    routes.post("/honeypots/{number:int}")(pages.save_honeypot)
    routes.get("/pairs")(pages.pair)
    routes.post("/pairs")(pages.save_pair)
    routes.post("/batch")(pages.start_batch)
    return routes


def _without_length(response: Response) -> dict[str, str]:
    return {name: value for name, value in response.headers.items() if name != "content-length"}


class _OwnerPages:
    def __init__(self, study: Study) -> None:
        self.study = study

    def overview(self, request: Request) -> Response:
        return self._overview(request, {})

    def save_settings(self, request: Request, form: Sent) -> Response:
        sent = {name: typed(form, name) for name in EDITABLE if name in form}
        try:
            change_settings(self.study, **sent)
        except InputError as error:
            return self._overview(request, sent, str(error).replace("_", " "))
        return go_to("/owner")

    def task_sheet(self) -> Response:
        header = [column.name for column in fields(TaskRecord)]
        text = csv_text(header, map(astuple, progress(self.study).tasks))
        return Response(text.encode("utf-8-sig"), media_type="text/csv")

    def task(self, request: Request, number: int) -> Response:
        task = next((task for task in progress(self.study).tasks if task.id == number), None)
        if task is None:
            raise HTTPException(404, "There is no such task.")
        ticket = self.study.value("SELECT ticket FROM tasks WHERE id = ?", number)
        return page(
            "task.html",
            task=task,
            link=f"{request.base_url}task/{ticket}",
            answers=task_answers(self.study, number),
            products=self.study.products,
            judging=self.study.settings.kind == "judge",
        )

    def next_honeypot(self) -> Response:
        states = self._honeypot_states()
        if not states:
            raise HTTPException(404, "This study has no honeypots.")
        number = states.index("unlabelled") + 1 if "unlabelled" in states else 1
        return go_to(f"/owner/honeypots/{number}")

    def honeypot(self, number: int) -> Response:
        session = self._honeypot(number)
        return self._honeypot_page(number, AnswerForm.showing(session.truth, session.items))

    def save_honeypot(self, number: int, form: Sent) -> Response:
        session, sent = self._honeypot(number), AnswerForm.sent(form)
        try:
            judging = self.study.settings.kind == "judge"
            truth = None if "skip" in form else sent.answer(session.items, judging)
        except InputError as error:
            return self._honeypot_page(number, sent, str(error))
        label_honeypot(self.study, session.id, truth)
        later = enumerate(self._honeypot_states()[number:], number + 1)
        unskipped = (f"/owner/honeypots/{n}" for n, state in later if state != "skipped")
        return go_to(next(unskipped, "/owner"))

    def pair(self, again: bool = False) -> Response:
        return self._pair_page(again)

    def save_pair(self, form: Sent) -> Response:
        if typed(form, "complementary") not in ("yes", "no"):
            raise InputError("Please say whether the two products are complements.")
        pair = str(form.get("first")), str(form.get("second"))
        label_pair(self.study, pair, form["complementary"] == "yes")
        return go_to("/owner/pairs")

    def start_batch(
        self,
        size: Annotated[int, Form(ge=1)],
        steer: Annotated[bool, Form()],
        number: Annotated[int | None, Form()] = None,
    ) -> Response:
        try:
            open_batch(self.study, size, steer, number)
        except GoeswithError as error:
            return self._pair_page(error=str(error))
        return go_to("/owner")

    def _overview(self, request: Request, sent: dict[str, str], error: str = "") -> Response:
        now = progress(self.study)
        points: dict[str, list[tuple[float, float]]] = {GROUPS[True]: [], GROUPS[False]: []}
        for task in now.tasks:
            if task.score is not None:
                points[task.group].append((task.seconds, task.score))
        return page(
            "overview.html",
            422 if error else 200,
            now=now,
            points=points,
            judging=self.study.settings.kind == "judge",
            link=request.base_url,
            untitled=untitled_line(now) if now.untitled else "",
            sent=sent,
            error=error,
        )

    def _honeypot_states(self) -> list[str]:
        skipped = self.study.skipped_honeypots
        return [
            "labelled" if s.truth is not None else "skipped" if s.id in skipped else "unlabelled"
            for s in self.study.sessions("honeypot")
        ]

    def _honeypot(self, number: int) -> StudySession:
        honeypots = self.study.sessions("honeypot")
        if not 1 <= number <= len(honeypots):
            raise HTTPException(404, "There is no such honeypot.")
        return honeypots[number - 1]

    def _honeypot_page(self, number: int, form: AnswerForm, error: str = "") -> Response:
        session, states = self._honeypot(number), self._honeypot_states()
        asked = Question(session.items, session.truth)
        return question_page(
            "honeypot.html", self.study, asked, form, error, number=number, states=states
        )

    def _pair_page(self, again: bool = False, error: str = "") -> Response:
        labels = pair_labels(self.study)
        pair = next(reversed(labels), None) if again else next_pair(self.study)
        return page(
            "pair.html",
            422 if error else 200,
            products=[self.study.products[item] for item in pair or ()],
            earlier={True: "yes", False: "no", None: ""}[labels.get(pair) if pair else None],
            labels=list(labels.values()),
            waiting=self.study.waiting,
            size=BATCH_SIZE,
            unsteerable="" if can_steer(self.study) else UNSTEERABLE,
            number=next_batch(self.study),
            judging=False,
            error=error,
        )
