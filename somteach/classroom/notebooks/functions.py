"""A function task: its cases, and the trial of somebody's function on them."""

import inspect
import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from somteach.classroom.notebooks.inputs import Draw
from somteach.classroom.notebooks.results import TaskResult, failed, passed, unwritten
from somteach.classroom.notebooks.runner import RAISED, Reply
from somteach.core.errors import counted
from somteach.core.numbers import Array, ordinal, trimmed
from somteach.explain.blocks import Block, Cell, Line, Lines, Table, Text

CASES = 24
TIE = "tie_to_highest"  # a mistake that shows only when two units are level
Inputs = dict[str, Any]
# What a student who makes a mistake gets. It takes the inputs as attributes, with the expected
# result as `.right`, and the reference's result for other arguments as `.but(rate=1)`.
Predict = Callable[[Any], Any]
Mistakes = dict[str, Predict]  # by their names in advice.toml
TRANSPOSED: Mistakes = {"transposed": lambda a: a.right.T}  # this can be made in any task


class Case(NamedTuple):
    inputs: Inputs
    expected: Array


@dataclass(frozen=True)
class FunctionTask:
    """`reference` gives the task its name, its parameters, its description and its results."""

    reference: Callable[..., Any]
    mistakes: Mistakes
    gives_indices: bool
    fair: Predict  # whether a draw of inputs has just one right answer

    @property
    def name(self) -> str:
        return self.reference.__name__

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.reference).parameters)

    def case(self, inputs: Inputs) -> Case:
        return Case(inputs, np.asarray(self.reference(**inputs)))

    def cases(self, seed: int | None = None) -> list[Case]:
        """Cases from the smallest up, with one among them that shows each listed mistake."""
        rng, cases = np.random.default_rng(seed), list[Case]()
        for name, mistake in self.mistakes.items():
            case = self._draw(rng, 1, name == TIE)
            while self.could_give(mistake, case, case.expected):
                case = self._draw(rng, rng.choice([1, 2]), name == TIE)
            cases.append(case)
        cases += [self._draw(rng, 1 + number % 3) for number in range(len(cases), CASES)]
        return sorted(cases, key=lambda case: sum(map(np.size, case.inputs.values())))

    def _draw(self, rng: np.random.Generator, size: int, tied: bool = False) -> Case:
        """A case that rounding errors cannot decide: it survives a nudge each way."""
        parameters = self.parameters
        while True:
            draw = Draw(rng, size, parameters, tied)
            if self.fair(draw):
                case = self.case({name: getattr(draw, name) for name in parameters})
                if all(agree(self.case(x).expected, case.expected) for x in _nudged(case.inputs)):
                    return case

    def predict(self, mistake: Predict, case: Case) -> Array:
        known = SimpleNamespace(**case.inputs, right=case.expected)
        known.but = lambda **changes: np.asarray(self.reference(**case.inputs | changes))
        with np.errstate(all="ignore"):
            return np.asarray(mistake(known))

    def could_give(self, mistake: Predict, case: Case, result: Array) -> bool:
        """Whether the mistake gives this result, with rounding errors falling either way."""
        variants = itertools.chain([case], map(self.case, _nudged(case.inputs)))
        return any(agree(result, self.predict(mistake, variant)) for variant in variants)

    def verdict(self, wrong: int, tried: int) -> str:
        if wrong:
            return f"{self.name} is wrong on {wrong} of {tried} inputs."
        return f"{self.name} gave the expected result on all {tried} fresh inputs."

    def evidence(self, case: Case, result: Array) -> list[Block]:
        """What shows a student the first wrong result."""
        opening = Text("Here is a small one to try on paper:"), equations(case.inputs)
        if result.shape == case.expected.shape:
            return [*opening, side_by_side("result", result, case.expected)]
        sizes = f"You return {_size(result)}, but {_size(case.expected)} should come out."
        both = {"yours": result if result.size <= 60 else "...", "expected": case.expected}
        return [*opening, Text(sizes), equations(both)]


def _nudged(inputs: Inputs) -> Iterator[Inputs]:
    """Each number moves by its value and column, so a tie between equal rows stays a tie."""
    for pace, by in itertools.product((1e3, 2e3), (1e-7, -1e-7)):
        nudged = dict(inputs)
        for name, value in inputs.items():
            if np.asarray(value).dtype.kind == "f":
                column = np.arange(1, 1 + value.shape[1]) if np.ndim(value) == 2 else 0
                nudged[name] = value + by * np.sin(pace * (value + column * np.pi) ** 2)
        yield nudged


def trial(task: FunctionTask, cases: Sequence[Case], reply: Reply) -> TaskResult:
    """Judge what `runner.call_on` saw. Only right results on every case earn the points."""
    if reply.fault.startswith(f"{RAISED} NotImplementedError"):
        return unwritten(task.name, ": it reaches a line raise NotImplementedError")
    if reply.fault:
        inputs, expected = cases[len(reply.results)]
        retry = Text(f"Call it on these inputs, for which it should give {_size(expected)}:")
        return failed(f"{task.name} {reply.fault}", retry, equations(inputs))
    results = list(zip(cases, map(np.array, reply.results), strict=True))
    if wrong := [(case, result) for case, result in results if not agree(result, case.expected)]:
        general: Mistakes = {"rounded": lambda a: np.round(a.right * 1.0, 2)}
        if task.gives_indices:
            general = {"counted_from_one": lambda a: ordinal(a.right)}
        made = [
            name
            for name, mistake in (task.mistakes | general | TRANSPOSED).items()
            if all(task.could_give(mistake, case, result) for case, result in results)
        ]
        verdict = task.verdict(len(wrong), len(cases))
        return failed(verdict, *task.evidence(*wrong[0]), mistakes=made)
    if reply.changed:
        name = reply.changed[0]
        text = f"{task.name} changes the {name} that it is given. Work on {name}.copy()."
        return replace(failed(text), mistakes=("argument-changed",))
    return passed(task.verdict(0, len(cases)))


def agree(result: Array, expected: Array) -> bool:
    if result.shape != expected.shape:
        return False
    return bool(np.all(abs(result * 1.0 - expected) <= 1e-6 + 1e-5 * abs(expected * 1.0)))


def equations(values: Inputs) -> Lines:
    return Lines([Line(name, (f"= {_as_code(value)}",)) for name, value in values.items()])


def side_by_side(name: str, result: Array, expected: Array) -> Table:
    """Two arrays of one shape, row by row, with the rows that differ marked."""
    places = [f"{name}[{index}]" for index in range(len(expected))] if expected.ndim else [name]
    rows: list[list[str | Cell]] = [
        [place, Cell(_as_code(yours), "" if agree(yours, right) else "bad"), _as_code(right)]
        for place, yours, right in zip(places, *np.atleast_1d(result, expected), strict=True)
    ]
    return Table(["", "yours", "expected"], rows)


def _as_code(value: Any) -> str:
    """A number or an array as Python would take it, on one line."""
    if np.ndim(value):
        parts = ", ".join(map(_as_code, value))
        return f"({parts})" if isinstance(value, tuple) else f"[{parts}]"
    value = np.asarray(value).item()
    return trimmed(value, 5) if isinstance(value, float) and abs(value) < 1e15 else str(value)


def _size(array: Array) -> str:
    if array.ndim == 0:
        return "a single value"
    return counted(len(array), "value") if array.ndim == 1 else f"an array of shape {array.shape}"
