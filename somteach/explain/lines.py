"""The single calculations that steps are made of. Each gets its result from the rule's own part."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from somteach.core.errors import counted
from somteach.core.neighborhoods import cooperate
from somteach.core.numbers import Array
from somteach.core.problem import Problem
from somteach.core.rules.som import adapt
from somteach.core.schedules import Schedule
from somteach.explain.arithmetic import (
    is_about,
    is_short,
    power,
    show,
    shown_features,
    summed,
    symbol,
    worked,
    wrapped,
)
from somteach.explain.blocks import Line

DISTANCE_FORMULAS = {
    "squared": ("squared Euclidean distance", "d = Σ (x − w)², with no square root"),
    "euclidean": ("Euclidean distance", "d = √Σ (x − w)²"),
    "manhattan": ("Manhattan distance", "d = Σ |x − w|"),
    "chebyshev": ("Chebyshev distance", "d = max |x − w|"),
    "cosine": ("cosine distance", "d = 1 − x · w / (‖x‖ ‖w‖)"),
    "dot": ("dot product", "y = w · x"),
}


class Neighborhood(NamedTuple):
    words: str
    layout: str = ""  # for d² and the radius r to be put in, if h takes any working out


_GAUSSIAN = "exp(−{d2} / (2 × {r}²))"
NEIGHBORHOOD_FORMULAS = {
    "bubble": Neighborhood("h = 1 where d ≤ radius, and 0 beyond"),
    "half": Neighborhood("h = 1 for the winner, 0.5 for other units with d ≤ radius, and 0 beyond"),
    "gaussian": Neighborhood("h = exp(−d² / (2σ²)), where σ is the radius", _GAUSSIAN),
    "cut-gaussian": Neighborhood(
        "h = exp(−d² / (2σ²)) where d ≤ σ, the radius, and 0 beyond", _GAUSSIAN
    ),
    "epanechnikov": Neighborhood(
        "h = max(0, 1 − d² / σ²), where σ is the radius", "max(0, 1 − {d2} / {r}²)"
    ),
    "triangle": Neighborhood(
        "h = max(0, 1 − d / σ), where σ is the radius", "max(0, 1 − √{d2} / {r})"
    ),
    "mexican-hat": Neighborhood(
        "h = (1 − d² / σ²) × exp(−d² / (2σ²)), where σ is the radius",
        "(1 − {d2} / {r}²) × " + _GAUSSIAN,
    ),
}
DECAY_KEYS = ("start", "factor", "time_constant", "end")
DECAY_FORMULAS = {
    "geometric": "{start} × {factor}{power}",
    "exponential": "{start} × exp(−{n} / {time_constant})",
    "inverse": "{start} / (1 + {n} / {time_constant})",
    "linear": "{start} + ({end} − {start}) × {n} / {last}",
}


def score_symbol(problem: Problem, unit: int) -> str:
    """d₂ for a distance, y₂ for a dot product."""
    return symbol("y" if problem.distance == "dot" else "d", unit)


def distance_line(problem: Problem, x: Array, w: Array, unit: int) -> Line:
    """One unit's distance from x, or its dot product with x. Missing features are left out."""
    known, scales = ~np.isnan(x), problem.network.scales
    x, w = x[known], w[known]
    measure, count = problem.network.distance.measure, len(x)

    def evaluate(x: Array, w: Array, s: Array | float = 1.0) -> Array:
        return measure(x / s, w / s, (x - w) / s)

    def write(x: list[str], w: list[str], s: list[str] | None = None) -> str:
        features = [(x[i], w[i], s[i] if s else "") for i in shown_features(count)]
        return _distance_written_out(problem.distance, features, count)

    middle = ""
    if scales is None and 1 < count == len(shown_features(count)):
        middle = _terms_worked_out(problem.distance, x, w)
    operands = (x, w) if scales is None else (x, w, scales[known])
    return worked(score_symbol(problem, unit), write, evaluate, operands, problem.decimals, middle)


def _distance_written_out(distance: str, features: list[tuple[str, str, str]], count: int) -> str:
    """Each feature is the texts of x, w and its scale. They may be only the first of `count`."""
    if distance in ("squared", "euclidean"):
        total = summed((_over(f"({x} − {wrapped(w)})", s) + "²" for x, w, s in features), count)
        return total if distance == "squared" else f"√({total})"
    if distance in ("manhattan", "chebyshev"):
        gaps = [_over(f"|{x} − {wrapped(w)}|", s) for x, w, s in features]
        return (
            summed(gaps, count) if distance == "manhattan" else f"max({summed(gaps, count, ', ')})"
        )
    pairs = [(_over(wrapped(x), s), _over(wrapped(w), s)) for x, w, s in features]
    products = summed((f"{x} × {w}" for x, w in pairs), count)
    if distance == "dot":
        return products
    x_squared = summed((f"{x}²" for x, _ in pairs), count)
    w_squared = summed((f"{w}²" for _, w in pairs), count)
    return f"1 − ({products}) / (√({x_squared}) × √({w_squared}))"


def _over(text: str, scale: str) -> str:
    return f"({text} / {scale})" if scale else text


def _terms_worked_out(distance: str, x: Array, w: Array) -> str:
    terms = {"squared": (x - w) ** 2, "manhattan": np.abs(x - w), "dot": x * w}.get(distance)
    if terms is None or not all(map(is_short, terms.tolist())):
        return ""
    return summed(wrapped(show(term)) for term in terms)


def neighborhood_line(problem: Problem, winner: int, unit: int, radius: float) -> Line:
    """One unit's h, from how far it is from the winner on the lattice."""
    d2 = float(problem.grid.squared_distances(winner, unit, problem.lattice_distance))
    h = float(cooperate(problem.neighborhood, np.array(d2), radius))
    formula = NEIGHBORHOOD_FORMULAS[problem.neighborhood].layout
    name, place = symbol("h", unit), problem.grid.place(unit)
    if unit == winner:
        return Line(name, ("= 1",), "the winner")
    if formula and h:
        line = worked(
            name,
            lambda d2, r: formula.format(d2=d2, r=r),
            lambda d2, r: cooperate(problem.neighborhood, d2, float(r)),
            (d2, radius),
            problem.decimals,
        )
        reason = f"d² = {show(d2)}"
    else:
        line = Line(name, (f"= {show(h)}",))
        reason = f"d {is_about(np.sqrt(d2))}, {'within' if h else 'out of'} reach"
    return replace(line, note=f"{place}: {reason}" if place else reason)


def update_line(
    problem: Problem, w: float, x: float, rate: float, h: float, unit: int, feature: int
) -> Line:
    """One weight's move toward x, or away from it where h is −1."""
    name = symbol("w", unit, feature)
    if h == 0 or np.isnan(x):
        return Line(name, (is_about(w),), "does not move" if h == 0 else "x has no value here")

    def write(w: str, x: str, rate: str, share: str) -> str:
        factor = f"{rate} × " if abs(h) == 1 else f"{rate} × {wrapped(share)} × "
        return f"{w} {'−' if h == -1 else '+'} {factor}({x} − {wrapped(w)})"

    def evaluate(w: Array, x: Array, rate: Array, h: Array) -> float:
        return adapt(w, x - w, float(rate), h.reshape(1)).item()

    return worked(name, write, evaluate, (w, x, rate, h), problem.decimals)


def normalizing_lines(problem: Problem, w: Array, unit: int) -> list[Line]:
    """A unit's length, and each of its weights divided by that."""
    length, count, features = float(np.linalg.norm(w)), len(w), shown_features(len(w))
    first = worked(
        f"‖{symbol('w', unit)}‖",
        lambda w: f"√({summed((wrapped(w[i]) + '²' for i in features), count)})",
        np.linalg.norm,
        (w,),
    )
    if length == 0:
        return [replace(first, note="no direction to keep, so it stays")]
    return [first] + [
        worked(symbol("w", unit, i), "{} / {}".format, np.divide, (w[i], length), problem.decimals)
        for i in features
    ]


def schedule_line(name: str, schedule: Schedule, step: int, epoch_length: int) -> Line:
    """The rate or radius at a step, which counts from 0 at the start of its phase."""
    n, value = step // schedule.every, float(schedule.at(step))
    if schedule.decay == "constant":
        return Line(name, (is_about(value),), "the same at every step")
    period = period_name(schedule, epoch_length)
    if schedule.decay == "table":
        entry = min(n + 1, len(schedule.values))
        line = Line(name, (is_about(schedule.values[entry - 1]),), f"entry {entry} of its table")
    else:
        keys = [key for key in DECAY_KEYS if f"{{{key}}}" in DECAY_FORMULAS[schedule.decay]]
        last = max(schedule.periods - 1, 1)
        counts = {"n": min(n, last) if "end" in keys else n, "power": power(n), "last": last}

        def write(*texts: str) -> str:
            return DECAY_FORMULAS[schedule.decay].format(
                **dict(zip(keys, texts, strict=True)), **counts
            )

        def evaluate(*values: Any) -> Array:
            return replace(schedule, **dict(zip(keys, values, strict=True))).unfloored(step)

        line = worked(name, write, evaluate, [getattr(schedule, key) for key in keys])
        line = replace(line, note=f"{counted(n, period)} done so far")
    if value > schedule.unfloored(step):
        return replace(line, note=f"below the floor, so {show(value)} is used")
    return line


def period_name(schedule: Schedule, epoch_length: int) -> str:
    """What a schedule counts: "step", "epoch" or "5-step period"."""
    return {epoch_length: "epoch", 1: "step"}.get(schedule.every, f"{schedule.every}-step period")
