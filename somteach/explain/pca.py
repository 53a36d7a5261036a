"""A step of Hebb's, Oja's or Sanger's rule: the outputs, then every weight."""

from somteach.core.numbers import Array
from somteach.core.rules.pca import DECAYS, hebbian
from somteach.core.step import Step
from somteach.explain.arithmetic import shown_features, summed, symbol, worked, wrapped
from somteach.explain.blocks import Block, Line, Lines, Text
from somteach.explain.parts import closing, score_lines, setting_lines, shown_units

FORMULAS = {
    "hebb": "w + η y x",
    "oja": "w + η y (x − y w)",
    "sanger": "w + η y (x − Σ y w), summing over this unit and those before it",
}
# For a unit of each model, the units whose y × w is taken from its x.
_SUBTRACTED = {
    "hebb": lambda unit: [],
    "oja": lambda unit: [unit],
    "sanger": lambda unit: list(range(unit + 1)),
}


def step_blocks(step: Step, picked: int | None) -> list[Block]:
    units, features = shown_units(step, 0, 1, picked), shown_features(len(step.x))
    formula = FORMULAS[step.problem.model]
    return [
        Text("Each unit's output is its dot product with x:", "Respond."),
        score_lines(step, units),
        Text(f"There is no winner. With the learning rate η, each w becomes {formula}.", "Adapt."),
        setting_lines(step, "rate"),
        *(Lines([weight_line(step, unit, i) for i in features]) for unit in units),
        *closing(step, units),
    ]


def weight_line(step: Step, unit: int, feature: int) -> Line:
    decay, taken = DECAYS[step.problem.model], _SUBTRACTED[step.problem.model](unit)
    involved = taken or [unit]  # this unit is always the last

    def write(w: list[str], x: str, y: list[str], rate: str) -> str:
        products = (f"{wrapped(y[k])} × {wrapped(w[k])}" for k in shown_features(len(taken)))
        rest = f"({x} − {summed(products, len(taken), ' − ')})" if taken else wrapped(x)
        return f"{w[-1]} + {rate} × {wrapped(y[-1])} × {rest}"

    def evaluate(w: Array, x: Array, y: Array, rate: Array) -> float:
        return float(hebbian(w[:, None], x, y, float(rate), decay)[-1, 0])

    operands = (
        step.before[involved, feature],
        step.x[feature],
        step.distances[involved],
        step.rate,
    )
    return worked(symbol("w", unit, feature), write, evaluate, operands, step.problem.decimals)
