"""Pages: escaped templates, each rendered as one file that carries its own style and scripts."""

import calendar
from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from hashlib import sha256

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from goeswith import __version__
from goeswith.web import charts
from goeswith.web.money import money


def month(label: str) -> str:
    """A month such as 2025-03 in words: Mar 2025."""
    year, _, number = label.rpartition("-")
    return f"{calendar.month_abbr[int(number)]} {year}"


def day(time: str) -> str:
    """The day of a time such as 2025-03-04T10:00 in words: 4 Mar 2025."""
    return f"{int(time[8:10])} {month(time[:7])}"


def season(months: Sequence[str]) -> str:
    """Months such as Jan, Nov and Dec as a span, Nov to Jan, if they make just one."""
    year = calendar.month_abbr[1:]
    starts = [at for at in range(12) if year[at] in months and year[at - 1] not in months]
    if len(starts) != 1 or len(months) == 1:
        return ", ".join(months)
    return f"{year[starts[0]]} to {year[(starts[0] + len(months) - 1) % 12]}"


def counted(count: int, noun: str) -> str:
    """A count with its noun: 1 order, 1,204 orders."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@cache
def environment(*packages: str) -> Environment:
    """The templates in each package's `templates` folder, which can extend "base.html"."""
    loader = ChoiceLoader([PackageLoader(name) for name in (*packages, "goeswith.web")])
    pages = Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )

    @cache
    def source(name: str) -> Markup:
        return Markup(loader.get_source(pages, name)[0])

    def digest(name: str) -> str:
        return f"'sha256-{b64encode(sha256(source(name).encode()).digest()).decode()}'"

    pages.globals.update(charts=charts, source=source, version=__version__, zip=zip)
    pages.filters.update(
        digest=digest,
        money=money,
        day=day,
        month=month,
        season=season,
        counted=counted,
        number="{:,.0f}".format,
        share="{:.0%}".format,
    )
    return pages
