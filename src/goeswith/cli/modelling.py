"""Options that choose the models behind a run."""

import os
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from goeswith.naming import Namer

EncoderName = Annotated[
    str | None,
    typer.Option(
        "--encoder",
        metavar="NAME",
        help="minilm (downloaded once), lexical (no download) or a model folder.",
    ),
]
Cluster = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="A Dask scheduler, or 'local' to start workers here."),
]
LanguageModelUrl = Annotated[
    str | None,
    typer.Option(
        metavar="URL",
        help="Get names, intents and product types from the language model at this "
        "OpenAI-compatible address. Only titles are sent. Its key is read from GOESWITH_LLM_KEY.",
    ),
]
LanguageModel = Annotated[str | None, typer.Option(metavar="NAME", help="That model's name.")]


def namer_from(url: str | None, model: str | None) -> "Namer | None":
    if not url and not model:
        return None
    if not url or not model:
        raise typer.BadParameter("give --llm-url and --llm-model together.")
    from goeswith.naming import LanguageModelNamer

    return LanguageModelNamer(url, model, os.environ.get("GOESWITH_LLM_KEY"))
