"""The worked solution of a whole run, and which of its steps to show."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from somteach.core import limits
from somteach.core.distances import NO_WINNER
from somteach.core.errors import InputError, choice, quoted
from somteach.core.numbers import index_of, ordinal
from somteach.explain.blocks import Block, Heading, Text
from somteach.explain.formats import FORMATS, bundle, render
from somteach.explain.tables import hand_sized
from somteach.runs.problem import Problem, problem_and_length
from somteach.runs.step import Step
from somteach.runs.trace import Trace
from somteach.solver.question import problem_blocks
from somteach.solver.steps import step_blocks
from somteach.solver.summary import summary_blocks

Choice = int | str | Iterable[int] | None


@dataclass(frozen=True, repr=False)
class Solution:
    """Shows itself in a notebook, prints as text, and renders to any format."""

    source: Problem | Trace
    chosen: Sequence[int] | None = None  # indices of the steps to show

    @cached_property
    def trace(self) -> Trace:
        """Run only when needed, so that asking for too much is refused before a long run."""
        return self.source.run() if isinstance(self.source, Problem) else self.source

    @property
    def blocks(self) -> list[Block]:
        limits.refuse_over(len(self.chosen or ()), limits.STEPS_WRITTEN, "steps to write out")
        trace = self.trace
        indices = _usual_steps(trace) if self.chosen is None else self.chosen
        blocks, expected = _question(trace.problem), 0
        if len(trace) > trace.problem.steps:
            blocks.append(Text(f"The run went on to step {len(trace):,}.", "Continued."))
        for step in trace.steps(indices):
            blocks += [*_skipped(expected, step.index), *step_blocks(step)]
            expected = step.index + 1
        blocks += _skipped(expected, len(trace))
        if self.chosen is None and len(indices) < len(trace):
            how = 'To see others: st.solve(trace, steps="5-8"), or --steps 5-8 in the terminal.'
            blocks.append(Text(how, tone="muted"))
        return blocks + summary_blocks(trace)

    def render(self, format: str = "text", color: bool = False) -> str:
        """The solution written out.

        Parameters
        ----------
        format : {"text", "markdown", "html", "latex", "json"}
            HTML and LaTeX are whole documents. JSON has every step, unless some were chosen.
        color : bool
            Whether text is colored for a terminal.

        Returns
        -------
        str
            The document.

        Examples
        --------
        >>> import somteach as st
        >>> st.solve(st.examples.fausett()).render("markdown").splitlines()[0]
        "# Fausett's four vectors"
        """
        format = choice("format", format, (*FORMATS, "json"))
        if format != "json":
            return render(self.blocks, format, color)
        problem, length = problem_and_length(self.source)
        indices = range(length) if self.chosen is None else self.chosen
        samples_a_step = len(problem.samples) if problem.kind.all_samples else 1
        numbers = len(indices) * problem.most_units * (problem.weights[0].size + 1 + samples_a_step)
        if numbers > limits.JSON_NUMBERS:
            raise InputError(
                f"These {len(indices):,} steps hold {numbers:,} numbers, and JSON's limit is "
                f"{limits.JSON_NUMBERS:,}. Choose fewer, as with --steps 1-10,last."
            )
        return json.dumps(_record(self.trace, indices), default=lambda array: array.tolist())

    def __repr__(self) -> str:
        return self.render()

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return bundle(self.blocks)


def solve(problem: Problem | Trace, steps: Choice = None) -> Solution:
    """The worked solution of a problem, with the arithmetic of each step.

    Parameters
    ----------
    problem : Problem or Trace
        What to solve.
    steps : int, list of int or str, optional
        The steps to write out, counting from 1: 3, [1, 2], "1-4,last" or "all". By default all of
        a short run, and the start and end of a long one.

    Returns
    -------
    Solution
        It shows itself in a notebook, prints as text, and has `render(format)`.

    Examples
    --------
    >>> import somteach as st
    >>> "Unit 2 wins: it is the nearest (0.98 < 1.86)." in str(st.solve(st.examples.fausett(), 1))
    True
    """
    if not isinstance(problem, Problem | Trace):
        raise InputError(f"solve takes a Problem or a Trace, not {quoted(problem)}.")
    length = problem_and_length(problem)[1]
    return Solution(problem, None if steps is None else chosen_steps(steps, length))


def mimebundle(thing: Problem | Step | Trace) -> dict[str, str]:
    """How a Problem, Step or Trace shows in a notebook."""
    if isinstance(thing, Step):
        return bundle(step_blocks(thing))
    return bundle(_question(thing) if isinstance(thing, Problem) else Solution(thing).blocks)


def _question(problem: Problem) -> list[Block]:
    return [Heading(problem.title or problem.kind.title, 1), *problem_blocks(problem)]


def _record(trace: Trace, indices: Sequence[int]) -> dict[str, Any]:
    """A run as data for JSON: unrounded, with steps, samples and units counted from 1."""
    has_clusters = trace.problem.kind.predict and trace.clusters.ndim == 1
    clusters = _numbered(trace.clusters) if has_clusters else None
    steps = [
        {
            "step": step.number,
            "sample": _numbered(step.sample),
            "rate": step.rate,
            "radius": step.radius,
            "distances": step.distances,
            "winner": _numbered(step.winner),
            "h": step.h,
            "weights": step.after,
            **trace.problem.kind.as_json(step.detail),
        }
        for step in trace.steps(indices)
    ]
    return {"steps": steps, "weights": trace.weights, "clusters": clusters}


def _numbered(indices: Any) -> Any:
    if np.ndim(indices):
        return [_numbered(index) for index in indices]
    return None if indices is None or indices == NO_WINNER else ordinal(indices)


def _usual_steps(trace: Trace) -> list[int]:
    """All of a short run; else its start and its last step."""
    small = hand_sized(trace.problem)
    if len(trace) <= (12 if small else 2):
        return list(range(len(trace)))
    return [*range(4 if small else 1), len(trace) - 1]


def _skipped(start: int, stop: int) -> list[Block]:
    steps = f"Steps {ordinal(start):,} to {stop:,} are" if stop > start + 1 else f"Step {stop:,} is"
    return [Text(f"{steps} not shown.", tone="muted")] if stop > start else []


def chosen_steps(steps: Any, length: int) -> Sequence[int]:
    """The indices of the steps that a person named, in order."""
    is_list = isinstance(steps, Iterable) and not isinstance(steps, str)
    text = ",".join(map(str, steps)) if is_list else str(steps)
    text = text.lower().replace("all", "1-last").replace("first", "1").replace("last", str(length))
    chosen = np.zeros(length, dtype=bool)
    for part in text.split(","):
        match = re.fullmatch(r"\s*([0-9]{1,12})\s*(?:[-–:]\s*([0-9]{1,12})\s*)?", part)
        if not match:
            how = 'Write "3", "1-4", "1,5,last" or "all".'
            raise InputError(f"steps cannot be {quoted(steps)}. {how}")
        first, last = int(match[1]), int(match[2] or match[1])
        if not 1 <= first <= last <= length:
            raise InputError(f"There is no step {part.strip()}. Choose from steps 1 to {length:,}.")
        chosen[index_of(first) : last] = True
    return np.flatnonzero(chosen).tolist()
