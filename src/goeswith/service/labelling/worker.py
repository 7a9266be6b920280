"""The worker's three pages: profile, annotation and feedback.

The handlers run on the event loop: each takes a fraction of a millisecond in SQLite, which is less
than handing it to a thread would cost.
"""

import json
import re
from collections.abc import Mapping, Sequence

from fastapi import HTTPException, Request, Response
from starlette.routing import Route

from goeswith.annotation.codes import task_codes
from goeswith.annotation.quality import Verdict
from goeswith.annotation.questions import FEEDBACK, PROFILE
from goeswith.annotation.tasks import Pool, Task, new_ticket
from goeswith.data import InputError
from goeswith.service.labelling import forms
from goeswith.service.labelling.browser import TaskCookie
from goeswith.service.labelling.forms import AnswerForm
from goeswith.service.labelling.pages import go_to, page
from goeswith.service.labelling.question import question_page

WORKER_PARAMETERS = ("worker", "PROLIFIC_PID", "workerId")

_TICKET = re.compile(r"[\w-]{24}", re.ASCII)


def worker_routes(pool: Pool, owner_key: str) -> list[Route]:
    pages = _WorkerPages(pool, TaskCookie(pool, owner_key))
    return [
        Route("/task/{ticket}/{number:int}", pages.question, methods=["GET", "POST"]),
        Route("/task/{ticket}/feedback", pages.feedback, methods=["POST"]),
        Route("/task/{ticket}", pages.next_step),
        Route("/", pages.welcome),
        Route("/", pages.start, methods=["POST"]),
    ]


class _WorkerPages:
    def __init__(self, pool: Pool, cookie: TaskCookie) -> None:
        self.pool, self.study, self.cookie = pool, pool.study, cookie

    async def welcome(self, request: Request) -> Response:
        query = request.query_params
        named = (self._spelled(query[name]) for name in WORKER_PARAMETERS if name in query)
        worker = next(named, None)
        held = self.cookie.tasks(request, worker)
        if held and (not held[0].finished or self.study.settings.shows_code):
            return go_to(f"/task/{held[0].ticket}")
        # On a shared computer, somebody may be about to give the name that their task is under.
        if self.pool.is_empty(worker) and (worker or not self.cookie.tasks(request)):
            return page("nothing_left.html")
        return self._profile({"worker": worker or "", "ticket": new_ticket()})

    async def start(self, request: Request) -> Response:
        """The profile form brings the task's ticket, so sending it twice starts one task."""
        form = await request.form()
        ticket = forms.typed(form, "ticket")
        if not _TICKET.fullmatch(ticket):
            raise HTTPException(422, "Please open the study's link again.")
        earlier = self.pool.find(forms.typed(form, "after"))
        worker = earlier.worker if earlier else self._spelled(forms.typed(form, "worker"))
        held, staff = self.cookie.tasks(request, worker), self.study.settings.staff
        if held and not held[0].finished and self._under_way(held[0]):
            return go_to(f"/task/{held[0].ticket}")
        try:
            if not forms.within(worker, forms.MAX_LINE, "the id"):
                raise InputError(f"Please give your {'name' if staff else 'worker id'}.")
            profile = forms.chosen(form, PROFILE, required=not (staff or earlier))
        except InputError as error:
            return self._profile(form, str(error))
        task = self.pool.start(ticket, worker, profile)
        if task is None:
            return page("nothing_left.html", codes=self._codes(held))
        response = go_to(f"/task/{ticket}/1" if earlier else f"/task/{ticket}")
        return self.cookie.keep(task, request, response)

    async def next_step(self, request: Request) -> Response:
        """A task's own address, which also carries it to another browser."""
        task = self._task(request)
        return self.cookie.keep(task, request, self._next_page(task, request))

    def _next_page(self, task: Task, request: Request) -> Response:
        settings = self.study.settings
        if task.finished and not task.has_feedback:
            return self._feedback(task, {})
        others = [held for held in self.cookie.tasks(request, task.worker) if held.id != task.id]
        if task.finished:
            return page(
                "done.html",
                settings=settings,
                task=task,
                code=task_codes(self.study, "id = ?", task.id)[task.id],
                codes=self._codes(others),
                ticket=None if self.pool.is_empty(task.worker) else new_ticket(),
            )
        if not self._under_way(task):
            return self._timed_out(task, self._codes(others))
        if task.answered:
            return go_to(f"/task/{task.ticket}/{task.answered + 1}")
        return page("instructions.html", settings=settings, task=task)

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
        if "ticket" in form and not settings.shows_code:  # "Do five more"
            return await self.start(request)
        return go_to(f"/task/{task.ticket}")

    def _task(self, request: Request) -> Task:
        task = self.pool.find(request.path_params["ticket"])
        if task is None:
            raise HTTPException(404, "There is no such task. Please open the study's link again.")
        return task

    def _spelled(self, worker: str) -> str:
        """Staff type their names, and "ann" must not be given the sessions that "Ann" had."""
        worker = " ".join(worker.split())
        return self.pool.as_first_spelled(worker) if self.study.settings.staff else worker

    def _under_way(self, task: Task) -> bool:
        """Whether an unfinished task is still its worker's."""
        return task.verdict == Verdict.OPEN or self.pool.resume(task)

    def _codes(self, tasks: Sequence[Task]) -> list[str]:
        """The codes that these tasks have earned."""
        ids = json.dumps([task.id for task in tasks if task.finished])
        codes = task_codes(self.study, "id IN (SELECT value FROM json_each(?))", ids)
        return list(dict.fromkeys(codes.values())) if self.study.settings.shows_code else []

    def _profile(self, sent: Mapping[str, object], error: str = "") -> Response:
        values = {"settings": self.study.settings, "choices": PROFILE, "sent": sent, "error": error}
        return page("profile.html", 422 if error else 200, **values)

    def _question(self, task: Task, number: int, form: AnswerForm, error: str = "") -> Response:
        asked = task.questions[number - 1]
        return question_page(
            "question.html", self.study, asked, form, error, task=task, number=number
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

    def _timed_out(self, task: Task, codes: Sequence[str] = ()) -> Response:
        return page("timed_out.html", 409, task=task, ticket=new_ticket(), codes=codes)
