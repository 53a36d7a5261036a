"""What a widget plays: a problem for any values of its controls, and the run of that problem."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from somteach.core.loop import Diverged
from somteach.core.problem import Problem
from somteach.core.trace import Trace, train
from somteach.views.readout import Gauges

Values = Mapping[str, Any]  # of the controls, by name

SLOW = 0.08  # seconds


@dataclass(frozen=True)
class Recipe:
    """A family of problems: its controls, and the problem and the code for their values."""

    title: str
    subtitle: str
    controls: Mapping[str, Any]
    problem: Callable[[Values], Problem]
    code: Callable[[Values], str]
    gauges: Gauges | None = None
    presets: Mapping[str, Values] | None = None  # a button for each set of values

    def values(self) -> Values:
        """Where the controls stand now."""
        return {name: control.value for name, control in self.controls.items()}


def run_while_finite(problem: Problem, steps: int) -> tuple[Trace, str]:
    """The run, or as much of it as came before it blew up, with the reason."""
    try:
        return train(problem, steps, progress=False), ""
    except Diverged as error:
        if (last := error.step - 1) == 0:
            raise
        trouble = f"{error} The run is shown up to step {last:,}."
        return train(problem, last, progress=False), trouble


def is_slow(problem: Problem, steps: int) -> bool:
    """Whether a run is likely to take long enough for a person to notice."""
    samples = len(problem.samples) if problem.kind.family == "batch" else 1
    return steps * (2e-5 + 3e-9 * problem.weights.size * samples) > SLOW
