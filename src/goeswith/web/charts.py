"""Small charts as inline SVG, coloured by the stylesheet. Every label is escaped."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

from markupsafe import Markup, escape

Series: TypeAlias = Mapping[str, Sequence[tuple[float, float]]]

_WIDTH, _HEIGHT = 400, 240
_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 22, 10, 42
_COLOURS = 6


def columns(values: Mapping[str, float], title: str) -> Markup:
    """A low strip of columns, as for sales by month, with its ends and its peak labelled."""
    if not values:
        return Markup()
    peak = max(values, key=values.__getitem__)
    scale = 40 / (values[peak] or 1)
    marks = "".join(
        f'<path d="M{10 * slot + 1} 41h8v-{value * scale + 1:.1f}h-8z">'
        f"<title>{escape(label)}: {value:,g}</title></path>"
        for slot, (label, value) in enumerate(values.items())
    )
    labels = list(values)
    return Markup(
        '<figure class="columns"><svg role="img" aria-label="{title}" viewBox="0 0 {width} 41" '
        'preserveAspectRatio="none">{marks}</svg><figcaption><span>{first}</span>'
        "<span>peak {most:,g} in {peak}</span><span>{last}</span></figcaption></figure>"
    ).format(
        title=title,
        width=10 * len(values),
        marks=Markup(marks),
        first=labels[0],
        last=labels[-1],
        peak=peak,
        most=values[peak],
    )


def bars(values: Mapping[str, float], title: str, spec: str = ",g") -> Markup:
    """Labelled horizontal bars; `spec` formats the figures."""
    longest = max(values.values(), default=0) or 1
    row = Markup('<dt>{}</dt><dd><i style="width:{:.1f}%"></i>{}</dd>')
    rows = (
        row.format(label, 78 * max(value, 0) / longest, format(value, spec))
        for label, value in values.items()
    )
    return Markup('<dl class="bars" aria-label="{}">{}</dl>').format(title, Markup().join(rows))


def plot(series: Series, x_label: str, y_label: str, *, lines: bool = False) -> Markup:
    """Named series of (x, y) points, joined if `lines`, with a legend if there are several."""
    points = [point for group in series.values() for point in group]
    xs, ys = _ticks(x for x, _ in points), _ticks(y for _, y in points)

    def across(x: float) -> float:
        return _LEFT + (x - xs[0]) / (xs[-1] - xs[0]) * (_WIDTH - _LEFT - _RIGHT)

    def down(y: float) -> float:
        return _TOP + (ys[-1] - y) / (ys[-1] - ys[0]) * (_HEIGHT - _TOP - _BOTTOM)

    parts = [
        f'<path class="grid-line" d="M{_LEFT} {down(y):.1f}H{_WIDTH - _RIGHT}"/>'
        f'<text x="{_LEFT - 6}" y="{down(y) + 4:.1f}" text-anchor="end">{y:,g}</text>'
        for y in ys
    ]
    parts += [f'<text x="{across(x):.1f}" y="{_HEIGHT - 25}">{x:,g}</text>' for x in xs]
    legend = []
    for number, (name, group) in enumerate(series.items()):
        colour = f"series-{number % _COLOURS}"
        legend.append(f'<span><i class="{colour}"></i>{escape(name)}</span>')
        if lines:
            path = " ".join(f"{across(x):.1f},{down(y):.1f}" for x, y in group)
            parts.append(f'<polyline class="{colour}" points="{path}"/>')
        parts += [
            f'<circle class="{colour}" cx="{across(x):.1f}" cy="{down(y):.1f}" r="3.5">'
            f"<title>{escape(name)}: {x:,.4g}, {y:,.4g}</title></circle>"
            for x, y in group
        ]
    x_label, y_label = escape(x_label), escape(y_label)
    return Markup(
        f'<figure class="plot"><svg role="img" aria-label="{y_label} against {x_label}" '
        f'viewBox="0 0 {_WIDTH} {_HEIGHT}" text-anchor="middle">{"".join(parts)}'
        f'<text x="{(_WIDTH + _LEFT) / 2}" y="{_HEIGHT - 5}">{x_label}</text>'
        f'<text transform="translate(12 {(_HEIGHT - _BOTTOM) / 2}) rotate(-90)">{y_label}</text>'
        f'</svg><figcaption class="legend">{"".join(legend) if len(legend) > 1 else ""}'
        "</figcaption></figure>"
    )


def _ticks(values: Iterable[float]) -> list[float]:
    """Two to seven round numbers that span the values."""
    values = list(values) or [0, 1]
    low, high = min(values), max(values)
    if low == high:
        low, high = min(low, 0), max(high, 0) or 1
    unit = 10 ** math.floor(math.log10((high - low) / 5))
    step = next(unit * size for size in (1, 2, 5, 10, 20) if (high - low) / (unit * size) <= 5)
    return [n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1)]
