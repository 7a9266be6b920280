"""The page that asks about one session, for workers and for the owner's honeypots."""

from hashlib import blake2b
from typing import Any

from fastapi import Response

from goeswith.annotation.study import Study
from goeswith.annotation.tasks import Question
from goeswith.service.labelling.forms import BUNDLE_LETTERS, AnswerForm, Subset
from goeswith.service.labelling.pages import page


def question_page(
    template: str,
    study: Study,
    asked: Question,
    form: AnswerForm,
    error: str = "",
    **more: Any,
) -> Response:
    return page(
        template,
        422 if error else 200,
        products=[study.products[item] for item in asked.items],
        judging=study.settings.kind == "judge",
        form=form,
        # A draft holds for these products, until another answer to them is saved.
        revision=blake2b(repr(asked).encode(), digest_size=8).hexdigest(),
        subsets=form.subsets or {BUNDLE_LETTERS[0]: Subset()},
        letters=BUNDLE_LETTERS,
        error=error,
        **more,
    )
