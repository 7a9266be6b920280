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


def stacks(
    labels: Sequence[str],
    series: Mapping[str, Sequence[float]],
    title: str,
    levels: Mapping[str, Sequence[float | None]],
    marks: Mapping[str, int],
) -> Markup:
    """Stacked columns from left to right, with a dash at each of the `levels` for comparison.

    `marks` are labelled rules, each just before the column of that number.
    """
    totals = [sum(column) for column in zip(*series.values(), strict=True)]
    ys = _ticks([0, 4, *totals, *(level or 0 for row in levels.values() for level in row)])
    left, top, floor = 10 + 7 * len(f"{ys[-1]:,g}"), 20, _HEIGHT - 60
    step, scale = (_WIDTH - left) / len(labels), (floor - top) / ys[-1]
    parts = [
        f'<path class="grid-line" d="M{left} {floor - y * scale:.1f}H{_WIDTH}"/>'
        f'<text x="{left - 6}" y="{floor - y * scale + 4:.1f}" text-anchor="end">{y:,g}</text>'
        for y in ys
    ]
    legend, below = [], [0.0] * len(labels)
    for number, (name, row) in enumerate(series.items()):
        legend.append(f'<span><i class="series-{number}"></i>{escape(name)}</span>')
        for at, value in enumerate(row):
            below[at] += value
            parts.append(
                f'<rect class="series-{number}" x="{left + (at + 0.12) * step:.1f}" '
                f'y="{floor - below[at] * scale:.1f}" width="{0.76 * step:.1f}" '
                f'height="{value * scale:.1f}">'
                f"<title>{escape(labels[at])}, {escape(name)}: {value:,g}</title></rect>"
            )
    for name, heights in levels.items():
        known = [(at, level) for at, level in enumerate(heights) if level is not None]
        path = "".join(
            f"M{left + at * step:.1f} {floor - y * scale:.1f}h{step:.1f}" for at, y in known
        )
        parts.append(f'<path class="level" d="{path}"/>')
        legend += [f'<span><i class="level"></i>{escape(name)}</span>'] if known else []
    for name, at in marks.items():
        x, side = left + at * step, "end" if at > len(labels) / 2 else "start"
        parts.append(
            f'<path class="mark" d="M{x:.1f} {top - 4}V{floor}"/>'
            f'<text x="{x:.1f}" y="{top - 9}" text-anchor="{side}">{escape(name)}</text>'
        )
    return Markup(
        f'<figure class="plot"><svg role="img" aria-label="{escape(title)}" '
        f'viewBox="0 0 {_WIDTH} {floor + 22}">{"".join(parts)}'
        f'<text x="{left}" y="{floor + 17}">{escape(labels[0])}</text>'
        f'<text x="{_WIDTH}" y="{floor + 17}" text-anchor="end">{escape(labels[-1])}</text></svg>'
        f'<figcaption class="legend">{"".join(legend)}</figcaption></figure>'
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
