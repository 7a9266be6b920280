"""The worker's three pages: profile, annotation and feedback.

The handlers run on the event loop: each takes a fraction of a millisecond in SQLite, which is less
than handing it to a thread would cost.
"""

import re
from collections.abc import Mapping

from fastapi import HTTPException, Request, Response
from starlette.routing import Route

from goeswith.annotation.quality import Verdict
from goeswith.annotation.questions import FEEDBACK, PROFILE
from goeswith.annotation.tasks import Pool, Task, new_ticket
from goeswith.data import InputError
from goeswith.service.labelling import forms
from goeswith.service.labelling.forms import AnswerForm
from goeswith.service.labelling.pages import go_to, page
from goeswith.service.labelling.question import question_page

# Ours, Prolific's and Mechanical Turk's.
WORKER_PARAMETERS = ("worker", "PROLIFIC_PID", "workerId")
MTURK_PREVIEW = "ASSIGNMENT_ID_NOT_AVAILABLE"
COOKIE = "goeswith-task"

_TICKET = re.compile(r"[\w-]{24}", re.ASCII)


def worker_routes(pool: Pool) -> list[Route]:
    pages = _WorkerPages(pool)
    return [
        Route("/task/{ticket}/{number:int}", pages.question, methods=["GET", "POST"]),
        Route("/task/{ticket}/feedback", pages.feedback, methods=["POST"]),
        Route("/task/{ticket}", pages.next_step),
        Route("/", pages.welcome),
        Route("/", pages.start, methods=["POST"]),
    ]


class _WorkerPages:
    def __init__(self, pool: Pool) -> None:
        self.pool, self.study = pool, pool.study

    async def welcome(self, request: Request) -> Response:
        query = request.query_params
        if query.get("assignmentId") == MTURK_PREVIEW:
            return page("instructions.html", settings=self.study.settings, task=None)
        worker = next((query[name].strip() for name in WORKER_PARAMETERS if name in query), None)
        task = self.pool.find(request.cookies.get(COOKIE, ""))
        if task and worker in (None, task.worker) and self._under_way(task):
            return go_to(f"/task/{task.ticket}")
        if self.pool.is_empty():
            return page("nothing_left.html")
        return self._profile({"worker": worker or "", "ticket": new_ticket()})

    async def start(self, request: Request) -> Response:
        """The profile form brings the task's ticket, so sending it twice starts one task."""
        form = await request.form()
        ticket, worker = forms.typed(form, "ticket"), forms.typed(form, "worker")
        if not _TICKET.fullmatch(ticket):
            raise HTTPException(422, "Please open the study's link again.")
        earlier = self.pool.find(forms.typed(form, "after"))
        staff = self.study.settings.staff
        try:
            if not (earlier or worker):
                raise InputError(f"Please give your {'name' if staff else 'worker id'}.")
            worker = earlier.worker if earlier else forms.within(worker, forms.MAX_LINE, "the id")
            profile = forms.chosen(form, PROFILE, required=not (staff or earlier))
        except InputError as error:
            return self._profile(form, str(error))
        if staff:
            # Staff type their names, and "ann" must not be given the sessions that "Ann" had.
            worker = self.pool.as_first_spelled(worker)
        task = self.pool.start(ticket, worker, profile)
        if task is None:
            return page("nothing_left.html")
        response = go_to(f"/task/{ticket}/1" if earlier else f"/task/{ticket}")
        response.set_cookie(COOKIE, ticket, httponly=True, secure=request.url.scheme == "https")
        return response

    async def next_step(self, request: Request) -> Response:
        task, settings = self._task(request), self.study.settings
        if not task.finished:
            if not self._under_way(task):
                return self._timed_out(task)
            if task.answered:
                return go_to(f"/task/{task.ticket}/{task.answered + 1}")
            return page("instructions.html", settings=settings, task=task)
        if not task.has_feedback:
            return self._feedback(task, {})
        return page("done.html", settings=settings, task=task, ticket=new_ticket())

    async def question(self, request: Request) -> Response:
        sent = AnswerForm.sent(await request.form()) if request.method == "POST" else None
        task, number = self._task(request), request.path_params["number"]
        if not 1 <= number <= min(task.answered + 1, len(task.questions)):
            raise HTTPException(404, "This task has no such page yet.")
        asked = task.questions[number - 1]
        if sent is None:
            if task.finished or not self._under_way(task):
                return go_to(f"/task/{task.ticket}")
            return self._question(task, number, AnswerForm.showing(asked.answer, asked.items))
        try:
            answer = sent.answer(asked.items, judging=self.study.settings.kind == "judge")
        except InputError as error:
            return self._question(task, number, sent, str(error))
        if answer != asked.answer and not self.pool.answer(task, number - 1, answer):
            if task.finished:
                raise HTTPException(409, "This task is finished, so its answers cannot change.")
            return self._timed_out(task)
        last = number == len(task.questions)
        return go_to(f"/task/{task.ticket}" + ("" if last else f"/{number + 1}"))

    async def feedback(self, request: Request) -> Response:
        form, task, settings = await request.form(), self._task(request), self.study.settings
        if not task.finished:
            raise HTTPException(409, "Please answer every question before giving feedback.")
        try:
            replies = forms.chosen(form, FEEDBACK[settings.kind], required=not settings.staff)
            comment = forms.within(forms.typed(form, "comment"), forms.MAX_COMMENT, "the comment")
        except InputError as error:
            return self._feedback(task, form, str(error))
        self.pool.give_feedback(task, replies | {"comment": comment})
        if "ticket" in form:  # "Do another task"
            return await self.start(request)
        return go_to(f"/task/{task.ticket}")

    def _task(self, request: Request) -> Task:
        task = self.pool.find(request.path_params["ticket"])
        if task is None:
            raise HTTPException(404, "There is no such task. Please open the study's link again.")
        return task

    def _under_way(self, task: Task) -> bool:
        if task.verdict == Verdict.ABANDONED:
            return self.pool.resume(task)
        return not task.has_feedback

    def _profile(self, sent: Mapping[str, object], error: str = "") -> Response:
        values = {"settings": self.study.settings, "choices": PROFILE, "sent": sent, "error": error}
        return page("profile.html", 422 if error else 200, **values)

    def _question(self, task: Task, number: int, form: AnswerForm, error: str = "") -> Response:
        items = task.questions[number - 1].items
        return question_page(
            "question.html", self.study, items, form, error, task=task, number=number
        )

    def _feedback(self, task: Task, sent: Mapping[str, object], error: str = "") -> Response:
        settings = self.study.settings
        return page(
            "feedback.html",
            422 if error else 200,
            settings=settings,
            task=task,
            ticket=new_ticket(),
            choices=FEEDBACK[settings.kind],
            sent=sent,
            error=error,
        )

    def _timed_out(self, task: Task) -> Response:
        return page("timed_out.html", 409, task=task, ticket=new_ticket())
