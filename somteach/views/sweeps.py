"""The same problem over a grid of learning rates, radii and sizes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from somteach.analysis.fit import fit
from somteach.analysis.measures import quantization_error, topographic_error
from somteach.core import limits
from somteach.core.data import Data
from somteach.core.errors import InputError, quoted
from somteach.core.numbers import Array, fixed, trimmed
from somteach.core.settings import number, sequence
from somteach.runs.problem import Problem, problem_and_length
from somteach.runs.side_by_side import run_all
from somteach.runs.trace import Diverged, Trace
from somteach.views import style
from somteach.views.pictures.meshes import mesh
from somteach.views.rescaling import changed_keys, peak

USUAL_RATES = (0.01, 0.1, 0.6)


@dataclass(frozen=True, eq=False, repr=False)
class Sweep:
    """A run for each rate (the rows) and each radius (the columns). In a notebook, their pictures.

    If shapes were tried, they come first: shapes × rates × radii. A run whose weights blew up is
    None, and its errors are NaN. So is the topographic error of a model with no neighbors.
    """

    problem: Problem
    shapes: tuple[tuple[int, ...], ...]  # none if the size was left alone
    rates: tuple[float | None, ...]  # (None,) for a model that has no rate
    radii: tuple[float | None, ...]
    traces: Any  # nested tuples: traces[rate][radius]
    quantization: Array
    topographic: Array
    panels: list[tuple[Trace | None, str, str]]  # each run, its settings and its errors in words
    picture: Callable[..., Any]

    @cached_property
    def figure(self) -> Any:
        """The small multiples, each over its errors."""
        varied = self.quantization.squeeze().shape
        columns = varied[-1] if len(varied) > 1 else min(len(self.panels), 4)
        side = float(np.clip(style.PAGE_WIDTH / columns, 1.8, 2.5))
        axes = style.panels(len(self.panels), columns, (side, side + 0.45))
        for ax, (trace, name, errors) in zip(axes, self.panels, strict=True):
            if trace is not None:
                self.picture(trace, ax=ax)
            if ax.get_legend() is not None:
                ax.get_legend().remove()
            ax.set_axis_on()
            ax.set(xticks=[], yticks=[], ylabel="")
            ax.spines[:].set(visible=True, color=style.FAINT)
            ax.set_title(name.replace("units, ", "units\n"), size=style.TEXT_SIZE, color=style.INK)
            ax.set_xlabel(errors.replace(", ", "\n"), size=style.SMALL_SIZE, color=style.MUTED)
        return axes.figure

    def __repr__(self) -> str:
        return "\n".join(f"{name}: {errors}" for _, name, errors in self.panels)

    def _repr_png_(self) -> bytes:
        return style.png(self.figure)


def sweep(
    problem: Problem | Trace,
    rates: float | Sequence[float] | None = None,
    radii: float | Sequence[float] | None = None,
    picture: Callable[..., Any] = mesh,
    *,
    shapes: Sequence[Any] | None = None,
    held_out: Any = None,
) -> Sweep:
    """Run a problem at each of several rates and radii, from the same weights in the same order.

    A schedule keeps its shape, and is scaled to peak at the value. What is not given is left
    alone; with nothing given, three rates and three radii are tried.

    Parameters
    ----------
    problem : Problem or Trace
        What to vary.
    rates : float or list of float, optional
        The learning rates to try.
    radii : float or list of float, optional
        The radii to try.
    picture : function
        What draws each run, such as `st.plot.u_matrix`.
    shapes : list of shapes, optional
        The sizes to try, such as [(4, 4), (8, 8)]. Weights that were given as numbers suit only one
        size, so each then starts where `st.fit` would start it.
    held_out : array-like or Data, optional
        Samples that the runs never see, to measure the errors on.

    Returns
    -------
    Sweep
        Its `traces`, `quantization` and `topographic` have a row for each rate and a column for
        each radius, with `shapes` as a first axis if given. In a notebook, it shows each run.

    Examples
    --------
    >>> import somteach as st
    >>> st.sweep(st.examples.neighbors(), rates=[0.1, 0.5], radii=[0, 1, 2]).quantization.shape
    (2, 3)
    """
    problem = problem_and_length(problem)[0]
    if not problem.kind.has_prototypes:
        raise InputError(f"{problem.kind.title} makes no map to measure. Use st.explore.")
    if not callable(picture):
        raise InputError(f"picture is {quoted(picture)}. Give a function, as st.plot.u_matrix is.")
    if rates is None and radii is None and shapes is None:
        rates = USUAL_RATES if problem.takes("rate") else None
        radii = (0, 1, max(2, max(problem.shape) // 2)) if problem.takes("radius") else None
    rows, columns = _values(problem, "rate", rates), _values(problem, "radius", radii)
    sizes = [None] if shapes is None else sequence("shapes", shapes, "[(4, 4), (8, 8)]")
    count = len(sizes) * len(rows) * len(columns)
    limits.refuse_over(count, style.MOST_PANELS, "runs in a sweep")
    limits.refuse_over(count * problem.steps, limits.STEPS, "steps in a sweep")

    resized = [problem] if shapes is None else [_resized(problem, size) for size in sizes]
    problems, names = [], []
    for sized, rate, radius in product(resized, rows, columns):
        values = {k: v for k, v in {"rate": rate, "radius": radius}.items() if v is not None}
        problems.append(sized.replace(**changed_keys(sized, values)))
        units = [] if shapes is None else [f"{'×'.join(map(str, sized.shape))} units"]
        names.append(", ".join([*units, *(f"{k} {trimmed(v)}" for k, v in values.items())]))
    runs = _run_each(problems)
    quantization, topographic, words = zip(*(_errors(run, held_out) for run in runs), strict=True)
    grid = (len(rows), len(columns)) if shapes is None else (len(sizes), len(rows), len(columns))
    return Sweep(
        problem=problem,
        shapes=() if shapes is None else tuple(sized.shape for sized in resized),
        rates=rows,
        radii=columns,
        traces=_as_tuples(np.fromiter(runs, object).reshape(grid)),
        quantization=np.reshape(quantization, grid),
        topographic=np.reshape(topographic, grid),
        panels=list(zip(runs, names, words, strict=True)),
        picture=picture,
    )


def _as_tuples(table: Array) -> tuple[Any, ...]:
    return tuple(table) if table.ndim == 1 else tuple(map(_as_tuples, table))


def _values(problem: Problem, key: str, given: Any) -> tuple[float | None, ...]:
    if given is None:
        return (peak(problem, key) if problem.takes(key) else None,)
    if not problem.takes(key):
        raise InputError(f"{problem.kind.title} has no {key} to vary. Leave that out.")
    if not np.size(given):
        raise InputError(f"There is no {key} to try. Give at least one.")
    return tuple(number(f"Each {key}", value) for value in np.ravel(given).tolist())


def _resized(problem: Problem, shape: Any) -> Problem:
    if problem.start != "given":
        return problem.replace(shape=shape)
    keys = {k: v for k, v in problem.as_written().items() if k in ("lattice", "wrap", "scale")}
    fitted = fit(Data(problem.samples), shape, **keys).problem
    return problem.replace(shape=shape, weights=fitted.weights)


def _run_each(problems: list[Problem]) -> Sequence[Trace | None]:
    """Side by side; or if one blows up, one by one, so that it spoils only its own run."""
    try:
        return run_all(problems)
    except Diverged:
        return [_run_alone(problem) for problem in problems]


def _run_alone(problem: Problem) -> Trace | None:
    try:
        return problem.run()
    except Diverged:
        return None


def _errors(run: Trace | None, held_out: Any) -> tuple[float, float, str]:
    """The quantization error, the topographic error, and both in words."""
    if run is None:
        return np.nan, np.nan, "the weights blew up"
    quantization, topographic = quantization_error(run, held_out), np.nan
    words = f"quantization error {quantization:#.3g}".rstrip(".")
    if run.problem.takes("radius") and run.problem.kind.has_lattice:
        topographic = topographic_error(run, held_out)
        words += f", topographic error {fixed(topographic, 2)}"
    return quantization, topographic, words + ("" if held_out is None else ", on held-out samples")
