"""What stands beside a step's picture: its main numbers as tiles, and its arithmetic."""

from collections.abc import Callable, Mapping
from html import escape

import numpy as np

from somteach.core.numbers import Array, ordinal, trimmed
from somteach.core.schedules import rate_and_radius
from somteach.core.step import Step
from somteach.core.trace import Trace
from somteach.explain import html, step_blocks
from somteach.views.style import NEIGHBOR, SAMPLE, WINNER

Gauges = Callable[[Trace, Step], Mapping[str, str]]  # more tiles, as {name: value}

WIDTH, HEIGHT = 34, 13  # of a schedule's small curve, in pixels
STYLE = f"""
{html.STYLE}
.st-gauges + .somteach {{ font-size: 12.5px; padding: 4px 8px; }}
.st-gauges + .somteach .lines {{ margin-left: 0; }}
.st-tiles {{ display: flex; flex-wrap: wrap; gap: 4px; padding-bottom: 4px; }}
.st-tile {{
  flex: 1 1 auto; padding: 4px 7px 5px; border-radius: 7px; white-space: nowrap; line-height: 1.3;
  background: rgba(128, 140, 160, .12); font-variant-numeric: tabular-nums;
}}
.st-tile small {{ display: block; font-size: 11px; opacity: .75; }}
.st-tile b {{ font-size: 13px; font-weight: 600; display: inline-block; min-width: 3.2em; }}
.st-tile svg {{ margin: 0 2px 0 4px; vertical-align: -1px; overflow: visible; }}
.st-tile polyline {{ fill: none; stroke: currentColor; stroke-width: 1.3; opacity: .5; }}
"""


class Readout:
    """The HTML for any step of one run."""

    def __init__(self, trace: Trace, gauges: Gauges | None = None) -> None:
        self.trace, self.gauges = trace, gauges
        indices = np.linspace(0, len(trace) - 1, 31).round().astype(int).tolist()
        schedules = [rate_and_radius(trace.problem.plan, i) for i in indices]
        self.rates, self.radii = np.transpose(schedules)

    def tiles(self, step: Step) -> str:
        problem, tiles = step.problem, []
        if step.sample is not None:
            tiles.append(_tile("sample", f"{ordinal(step.sample):,}", mark=("★", SAMPLE)))
        if problem.kind.family in ("prototype", "art"):
            winner = "none" if step.winner is None else f"unit {ordinal(step.winner)}"
            tiles.append(_tile("winner", winner, mark=("●", WINNER)))
        done = step.index / max(len(self.trace) - 1, 1)
        if step.rate is not None:
            tiles.append(
                _tile("learning rate", short(step.rate), _curve(self.rates, done, step.rate))
            )
        if step.radius is not None:
            curve = _curve(self.radii, done, step.radius)
            tiles.append(_tile("radius", short(step.radius), curve))
        gauges = self.gauges(self.trace, step) if self.gauges else {}
        more = "".join(_tile(name, value) for name, value in gauges.items())
        rows = (f'<div class="st-tiles">{row}</div>' for row in ("".join(tiles), more) if row)
        return f'<div class="st-gauges">{"".join(rows)}</div>'

    def html(self, step: Step, unit: int | None = None, arithmetic: bool = True) -> str:
        return self.tiles(step) + (html.body(step_blocks(step, unit)) if arithmetic else "")


def short(value: float) -> str:
    """A rate or a radius, to three digits."""
    return trimmed(value, 3 if value < 1 else 2) if value >= 0.01 else f"{value:.3g}"


def _tile(name: str, value: str, curve: str = "", mark: tuple[str, str] | None = None) -> str:
    sign = f'<span style="color:{mark[1]}">{mark[0]}</span> ' if mark else ""
    label = f"<small>{sign}{escape(name)}</small>"
    return f'<div class="st-tile" data-name="{escape(name)}">{label}<b>{value}</b>{curve}</div>'


def _curve(values: Array, done: float, now: float) -> str:
    """A schedule over the whole run, with a dot where the run has got to. A constant needs none."""
    if not np.ptp(values):
        return ""
    top = max(values.max(), now)
    places = zip(np.linspace(0, WIDTH, len(values)), HEIGHT * (1 - values / top), strict=True)
    points = " ".join(f"{x:.0f},{y:.1f}" for x, y in places)
    return (
        f'<svg width="{WIDTH}" height="{HEIGHT}" aria-hidden="true"><polyline points="{points}"/>'
        f'<circle cx="{WIDTH * done:.1f}" cy="{HEIGHT * (1 - now / top):.1f}" r="3" '
        f'fill="{NEIGHBOR}"/></svg>'
    )
