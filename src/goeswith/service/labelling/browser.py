"""The tasks that a browser has opened. Names are no secret, so only this brings a task back."""

from hashlib import blake2b

from fastapi import Request, Response

from goeswith.annotation.tasks import Pool, Task

KEPT_TASKS = 50
KEPT_SECONDS = 90 * 24 * 3600


class TaskCookie:
    """Holds tickets, the latest first, and outlives a restart of the browser."""

    def __init__(self, pool: Pool, owner_key: str) -> None:
        self._pool = pool
        # Browsers share cookies between a host's ports, and a study may move to another port.
        self._name = f"goeswith-tasks-{blake2b(owner_key.encode(), digest_size=6).hexdigest()}"

    def tasks(self, request: Request, worker: str | None = None) -> list[Task]:
        tickets = request.cookies.get(self._name, "").split(".")[:KEPT_TASKS]
        found = filter(None, map(self._pool.find, tickets))
        return [task for task in found if worker in (None, task.worker)]

    def keep(self, task: Task, request: Request, response: Response) -> Response:
        held = {other.id: other.ticket for other in (task, *self.tasks(request))}
        response.set_cookie(
            self._name,
            ".".join(held[id_] for id_ in sorted(held, reverse=True)[:KEPT_TASKS]),
            max_age=KEPT_SECONDS,
            httponly=True,
            secure=request.url.scheme == "https",
        )
        return response
