"""Linear networks that find principal components: Hebb's, Oja's and Sanger's rules."""

from dataclasses import replace
from functools import partial

import numpy as np

from somteach.core.initialization import small_start
from somteach.core.network import Network
from somteach.core.numbers import Array, trimmed
from somteach.explain.arithmetic import symbol, worked
from somteach.explain.blocks import Block, Line, Lines, Text
from somteach.explain.tables import shown_units
from somteach.models.model import ONLINE, Keys, Model, Run
from somteach.models.pca import mistakes, rule
from somteach.models.shared.competition import score_lines, scores_stage
from somteach.models.shared.competition_mistakes import OF_DOT_PRODUCTS
from somteach.models.shared.update import (
    explain_update,
    update_statement,
    weights_stage,
    with_normalizing,
)
from somteach.models.shared.update_mistakes import OF_CHANGES
from somteach.models.stage import Function, Stage
from somteach.models.values import StepValues

# One linear unit on four centered samples.
EXAMPLE: Keys = {
    "title": "Hebb's rule",
    "samples": [[1, 0.5], [-0.5, -1], [0.5, 1], [-1, -0.5]],
    "weights": [[0.8, -0.2]],
    "rate": 0.2,
    "decimals": 3,
}
TWO_UNITS = EXAMPLE | {"weights": [[0.8, -0.2], [0.3, 0.6]]}
# Each rule's formula and mistakes, by the part of x that it takes to be explained.
_RULES: dict[Function, tuple[str, tuple]] = {
    rule.nothing: ("w + η y x", mistakes.OF_HEBB),
    rule.own_part: ("w + η y (x − y w)", mistakes.OF_OJA),
    rule.parts_so_far: (
        "w + η y (x − Σ y w), summing over this unit and those before it",
        mistakes.OF_SANGER,
    ),
}


def stages(explained: Function, net: Network) -> tuple[Stage, ...]:
    """The outputs, the part of x that they explain, and the new weights."""
    outputs = scores_stage(
        "output",
        key="y",
        function=lambda net, w, x: net.distances(x, w) if net.missing else rule.output(w, x),
        statement={"Output": "Each unit has the output y = w · x."},
        explain=_explain_outputs,
        mistakes=OF_DOT_PRODUCTS,
    )
    formula, own_mistakes = _RULES[explained]
    intro = f"There is no winner. With the learning rate η, each w becomes {formula}."
    lines = partial(_weight_lines, explained)
    by_hand = (rule.hebbian, _multiplied_out, _rate_first, _output_first)
    update = weights_stage(
        function=rule.hebbian,
        instruction="Write the new weights.",
        statement=update_statement(net, f"Each unit becomes {formula}."),
        explain=lambda v, picked: explain_update(intro, lines, v, _shown(v, picked)),
        lines=lines,
        mistakes=(*own_mistakes, *OF_CHANGES),
        by_hand=(*by_hand, _with_y_squared) if explained is rule.own_part else by_hand,
    )
    return (outputs, Stage("explained", explained), *with_normalizing(net, update))


# The other orders in which people multiply w + η y (x − explained) out.


def _multiplied_out(w: Array, x: Array, y: Array, rate: float, explained: Array) -> Array:
    share = (rate * y)[..., None]
    return w - share * explained + share * x


def _rate_first(w: Array, x: Array, y: Array, rate: float, explained: Array) -> Array:
    return w + y[..., None] * (rate * (x - explained))


def _output_first(w: Array, x: Array, y: Array, rate: float, explained: Array) -> Array:
    return w + rate * (y[..., None] * (x - explained))


def _with_y_squared(w: Array, x: Array, y: Array, rate: float) -> Array:
    """Oja's rule, as η (y x − y² w)."""
    return w + rate * (y[..., None] * x - (y**2)[..., None] * w)


def _shown(v: StepValues, picked: int | None) -> list[int]:
    return shown_units(len(v.w), 0, 1, picked)


def _explain_outputs(v: StepValues, picked: int | None) -> list[Block]:
    intro = "Each unit's output is its dot product with x:"
    return [Text(intro, "Respond."), Lines(score_lines(v, _shown(v, picked)))]


def _weight_lines(explained: Function, v: StepValues, unit: int, feature: int) -> list[Line]:
    # `ys` and `ws` are those of the units whose y × w is taken from x, and this one is the last.
    units = slice(0 if explained is rule.parts_so_far else unit, unit + 1)
    gap = "{x}" if explained is rule.nothing else "({x} − [{ys} × {ws} − …])"
    own = {"w": v.w[unit, feature], "x": v.x[feature], "y": v.y[unit], "rate": v.rate}
    operands = own | {"ys": v.y[units], "ws": v.w[units, feature]}

    def evaluate(w: Array, x: Array, y: Array, rate: float, ys: Array, ws: Array) -> Array:
        return rule.hebbian(w, x, y, rate, v.changed(w=ws[:, None], y=ys).call(explained)[-1])

    layout = "{w} + {rate} × {y} × " + gap
    return [worked(symbol("w", unit, feature), layout, evaluate, v.problem.decimals, **operands)]


def _not_centered(run: Run) -> str:
    samples = run.problem.samples
    if len(samples) < 3 or np.linalg.norm(samples.mean(0)) <= 0.5 * np.linalg.norm(samples.std(0)):
        return ""
    return (
        "The samples are not centered, so the weights turn toward their mean, not along their "
        "spread. Subtract the mean to find principal components."
    )


def _growing(run: Run, cause: str = "the rate is too high") -> str:
    length = np.linalg.norm(run.weights, axis=1).max()
    if length < 10 * max(1.0, np.linalg.norm(run.problem.weights, axis=1).max()):
        return ""
    size = trimmed(length, 1) if length < 1e6 else f"{length:.1e}"
    return f"The weights are blowing up: after step {len(run):,} they are {size} long, as {cause}."


def _short_random_weights(keys: Keys) -> Keys:
    if keys["start"] != "random":
        return {}
    return {"weights": small_start(keys["samples"], keys["grid"].units, keys["seed"])}


OJA = Model(
    name="oja",
    title="Oja's rule",
    example=EXAMPLE | {"title": "Oja's rule"},
    rule=rule.oja,
    stages=partial(stages, rule.own_part),
    predict=lambda w, x: x @ w.T,
    keys=ONLINE,
    defaults={"distance": "dot"},
    complete=_short_random_weights,
    has_prototypes=False,
    stacks=True,
    notes=(_not_centered, _growing),
    why_it_diverges="the rate is too high for samples this long, so each step overshoots. Lower it",
)
HEBB = replace(
    OJA,
    name="hebb",
    title="Hebb's rule",
    example=EXAMPLE,
    rule=rule.hebb,
    stages=partial(stages, rule.nothing),
    notes=(_not_centered, lambda run: _growing(run, "nothing in Hebb's rule stops them")),
    why_it_diverges="Hebb's rule only ever lengthens them. Use fewer steps, normalize, or "
    "Oja's rule",
)
SANGER = replace(
    OJA,
    name="sanger",
    title="Sanger's rule",
    example=TWO_UNITS | {"title": "Sanger's rule"},
    rule=rule.sanger,
    stages=partial(stages, rule.parts_so_far),
)
MODELS = (HEBB, OJA, SANGER)
