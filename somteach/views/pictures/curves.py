"""What changes as a run goes on: its schedules, its errors and its neighborhood."""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
from matplotlib.lines import Line2D

from somteach.analysis import measures
from somteach.core.errors import InputError, choice
from somteach.core.neighborhoods import NEIGHBORHOODS, Neighborhood, cooperate
from somteach.core.numbers import Array, ordinal, trimmed
from somteach.core.schedules import rates_and_radii
from somteach.core.settings import number
from somteach.runs.problem import Problem, problem_and_length
from somteach.runs.trace import Trace
from somteach.views import style
from somteach.views.drawing import marks
from somteach.views.drawing.scene import setting_text

Curves = dict[str, dict[str, tuple[Array, Array]]]  # for each measure and run: steps and values
Shapes = dict[str, tuple[Neighborhood, float]]  # for each line's name: a shape and its radius
SCHEDULES = {"rate": "learning rate", "radius": "radius"}
ERRORS = ("quantization", "topographic")


def schedules(
    source: Problem | Trace | Mapping[str, Problem | Trace],
    only: str | None = None,
    log: bool | None = None,
    ax: Any = None,
) -> Any:
    """The learning rate and the radius at each step, with the phases.

    Parameters
    ----------
    source : Problem, Trace or dict
        To compare several, name them: {"fast": a, "slow": b}.
    only : {"rate", "radius"}, optional
        Draw just this one.
    log : bool, optional
        Put the steps on a log scale. By default, only if the first phase would be a sliver.
    ax : Axes, optional
        Where to draw. By default, in a new figure.

    Returns
    -------
    Axes
        What was drawn on. As the last line of a notebook cell, it shows itself.

    Examples
    --------
    >>> import somteach as st
    >>> st.plot.schedules(st.examples.fausett(), only="rate").get_ylabel()
    'learning rate'
    """
    runs = {name: problem_and_length(run) for name, run in _named(source).items()}
    wanted = list(SCHEDULES) if only is None else [choice("only", only, SCHEDULES)]
    curves: Curves = {}
    for name, (problem, steps) in runs.items():
        keys = [key for key in wanted if problem.takes(key)]
        if not keys:
            raise InputError(f"{problem.kind.title} has no {' or '.join(wanted)}, so none to draw.")
        values = dict(zip(SCHEDULES, rates_and_radii(problem.plan, 0, steps), strict=True))
        for key in keys if values["radius"].any() else keys[:1]:  # a radius of 0 says nothing
            curves.setdefault(SCHEDULES[key], {})[name] = ordinal(np.arange(steps)), values[key]
    problem, steps = next(iter(runs.values()))
    if log is None:
        log = len(problem.plan) > 1 and problem.plan[0].steps < steps / 8
    return _draw(curves, list(runs), problem, ax, "Schedules", log)


def errors(
    trace: Trace | Mapping[str, Trace],
    only: str | None = None,
    x: Any = None,
    points: int = 50,
    ax: Any = None,
) -> Any:
    """The quantization and topographic errors as training goes on.

    Parameters
    ----------
    trace : Trace or dict
        A run. To compare several, name them: {"wide": a, "narrow": b}.
    only : {"quantization", "topographic"}, optional
        Draw just this one.
    x : array, optional
        Samples to measure on. By default, the run's own.
    points : int
        At how many moments of the run to measure.
    ax : Axes, optional
        Where to draw. By default, in a new figure.

    Returns
    -------
    Axes
        What was drawn on. As the last line of a notebook cell, it shows itself.

    Examples
    --------
    >>> import somteach as st
    >>> trace = st.examples.neighbors().run()
    >>> st.plot.errors(trace, only="quantization").get_ylabel()
    'quantization error'
    """
    runs = _named(trace)
    curves: Curves = {}
    for name, run in runs.items():
        measured = measures.error_curves(run, points, x)
        # Without a lattice there is no order to keep or to break.
        usual = ERRORS if run.problem.takes("lattice") else ERRORS[:1]
        for kind in usual if only is None else [choice("only", only, ERRORS)]:
            curves.setdefault(f"{kind} error", {})[name] = measured.steps, getattr(measured, kind)
    problem = next(iter(runs.values())).problem
    return _draw(curves, list(runs), problem, ax, "Errors during training", log=False)


def _named(source: Any) -> Mapping[str, Any]:
    if isinstance(source, list | tuple):
        source = {f"run {ordinal(index)}": run for index, run in enumerate(source)}
    if isinstance(source, Mapping) and not source:
        raise InputError("There is nothing to draw. Give at least one run.")
    return source if isinstance(source, Mapping) else {"": source}


def _draw(curves: Curves, runs: list[str], problem: Problem, ax: Any, title: str, log: bool) -> Any:
    """One measure on the left-hand scale and any second on the right; a color for each run."""
    ax, compared = style.new_axes(ax, (6.6, 3.4)), len(runs) > 1
    colors = style.class_colors(range(len(runs)))
    legend = {name: Line2D([], [], color=colors[n]) for n, name in enumerate(runs) if compared}
    for side, (kind, of_runs) in enumerate(curves.items()):
        scale = style.new_axes(ax.twinx()) if side else ax
        dashes = "--" if side else "-"
        for name, (steps, values) in of_runs.items():
            color, marker = style.class_style(runs.index(name) if compared else side)
            props = {"color": color, "lw": 1.8, "marker": marker if steps[-1] <= 40 else ""}
            scale.plot(steps, values, dashes, ms=4.5, clip_on=False, in_layout=False, **props)
        scale.set_ylim(0, 1.15 * max(np.max(values) for _, values in of_runs.values()) or 1)
        style.caption(scale, y=kind)
        if len(curves) > 1:
            scale.spines["right"].set_visible(True)
            scale.yaxis.label.set_color(style.INK if compared else color)
            legend[kind] = Line2D([], [], ls=dashes, color=style.MUTED if compared else color)
    ax.locator_params("x", nbins=6, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)
    if log:
        ax.set_xscale("log")
        ax.minorticks_off()
    ax.xaxis.set_major_formatter("{x:,.0f}")
    style.caption(ax, title, "step (log scale)" if log else "step")
    marks.legend(ax, legend, handlelength=2)
    if len(problem.plan) > 1:
        _mark_phases(ax, [phase.first + 0.5 for phase in problem.plan[1:]])
    return ax


def _mark_phases(ax: Any, changes: list[float]) -> None:
    """Shade every other phase, and name those that have room for it."""
    left, right = ax.set_xlim(ax.get_xlim())  # fixed, or the shading would move them
    edges = [left, *changes, right]
    shares = (ax.transScale + ax.transLimits).transform([(edge, 1) for edge in edges])[:, 0]
    names = [f"phase {number}" for number in range(1, len(edges))]
    for index, name in enumerate(["ordering", "convergence"] if len(names) == 2 else names):
        if index % 2 == 0:
            ax.axvspan(edges[index], edges[index + 1], color=style.EMPTY, lw=0, zorder=0)
        if shares[index + 1] - shares[index] > 0.018 * len(name):
            place = shares[index : index + 2].mean(), 0.98
            marks.write(ax, place, name, style.MUTED, va="top", transform=ax.transAxes)


def neighborhoods(
    source: Problem | Trace | str | Sequence[str] = "gaussian",
    radius: float | Sequence[float] | None = None,
    ax: Any = None,
) -> Any:
    """h against the distance from the winner. Dots mark whole distances, where units sit.

    Parameters
    ----------
    source : Problem, Trace, str or list of str
        A problem or a run, to see its neighborhood narrow as it goes on; or shapes by name.
    radius : float or list of float, optional
        Draw each shape at these radii.
    ax : Axes, optional
        Where to draw. By default, in a new figure.

    Returns
    -------
    Axes
        What was drawn on. As the last line of a notebook cell, it shows itself.

    Examples
    --------
    >>> import somteach as st
    >>> st.plot.neighborhoods(["bubble", "gaussian"], radius=2).get_title()
    'Neighborhood shapes'
    """
    if isinstance(source, Problem | Trace):
        curves = _of_a_run(*problem_and_length(source), radius)
    else:
        curves = _at_radii(source, radius)
    if not curves:
        raise InputError('There is no neighborhood to draw. Name one, such as "gaussian".')

    ax, legend = style.new_axes(ax, (6.6, 3.2)), {}
    reach = math.ceil(max(3, 2.5 * max(size for _, size in curves.values())))
    smooth = np.linspace(-reach, reach, 1201)
    units = np.arange(-reach, reach + 1.0) if reach <= 20 else np.zeros(1)
    for index, (name, (shape, size)) in enumerate(curves.items()):
        color, marker = style.class_style(index)
        ax.plot(smooth, cooperate(shape, smooth**2, size), color=color, lw=1.8)
        (legend[name],) = ax.plot(units, cooperate(shape, units**2, size), marker, c=color, ms=4.5)
    ax.axhline(0, color=style.FAINT, lw=1, zorder=0)
    ax.locator_params(axis="x", integer=True)
    ax.xaxis.set_major_formatter(lambda distance, _: f"{abs(distance):g}")
    first, *others = {shape for shape, _ in curves.values()}
    named = first if isinstance(first, str) else "the problem's own"
    title = "Neighborhood shapes" if others else f"{named} neighborhood".capitalize()
    style.caption(ax, title, "distance from the winner on the lattice", "h")
    marks.legend(ax, legend)
    return ax


def _at_radii(names: Any, radius: Any) -> Shapes:
    """A curve for each named shape at each radius."""
    names = names if isinstance(names, list | tuple) else [names]
    shapes = [choice("The neighborhood", name, NEIGHBORHOODS) for name in names]
    if radius is None:
        radius = [4, 2, 1] if len(shapes) == 1 else 2
    radii = [number("radius", size) for size in np.ravel(radius).tolist()]
    curves: Shapes = {}
    for shape, size in product(shapes, radii):
        name = f"radius {setting_text(size)}"
        curves[f"{shape}, {name}" if len(shapes) > 1 else name] = shape, size
    return curves


def _of_a_run(problem: Problem, steps: int, radius: Any) -> Shapes:
    """Without a radius, up to four curves, evenly spread over the range of the run's own."""
    if not problem.takes("neighborhood"):
        raise InputError(f"{problem.kind.title} has no neighborhood. Use a som or batch problem.")
    if not problem.takes("radius"):  # its own table of h, which ends where the curve should
        return {"at every step": (problem.neighborhood, len(problem.neighborhood) / 2.5)}
    if radius is not None:
        return _at_radii(problem.neighborhood, radius)
    radii = rates_and_radii(problem.plan, 0, steps)[1]
    wanted = np.linspace(radii.max(), radii.min(), 4)
    return {
        f"step {ordinal(i):,}: radius {trimmed(radii[i], 2)}": (problem.neighborhood, radii[i])
        for i in sorted({int(np.abs(radii - radius).argmin()) for radius in wanted})
    }
