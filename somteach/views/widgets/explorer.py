"""`st.explore`: any problem, a step at a time, with its settings on sliders."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from somteach.core import limits
from somteach.core.errors import counted
from somteach.core.neighborhoods import NEIGHBORHOODS
from somteach.core.numbers import Array, ordinal
from somteach.core.settings import share
from somteach.runs.problem import Problem, problem_and_length
from somteach.runs.trace import Trace
from somteach.views.drawing.viewport import shown_samples
from somteach.views.rescaling import changed_keys, peak
from somteach.views.widgets.controls import NumberControl, menu
from somteach.views.widgets.player import Player, Values
from somteach.views.widgets.problem_code import assignment

TYPED_NUMBERS = 200  # a problem with more than this is too long to copy as code


def explore(
    source: Problem | Trace,
    controls: Sequence[str] | None = None,
    step: int | str = 1,
    picture: str | None = None,
    arithmetic: bool = True,
    parts: bool = False,
) -> Player:
    """Step through a run in a notebook, with its picture beside its arithmetic.

    Changing a setting runs the problem again, and stays on the same step. Click a unit for its
    arithmetic. With two features, drag a sample or a starting weight.

    Parameters
    ----------
    source : Problem or Trace
        What to step through, of any model.
    controls : list of str, optional
        The controls to show, such as ["step", "learning rate"]. By default, all that apply.
    step : int or "last"
        The step to begin at, counted from 1.
    picture : str, optional
        The picture to begin with, such as "mesh", "network" or "U-matrix". By default, the one that
        suits the problem.
    arithmetic : bool
        False leaves only the picture and the step's main numbers.
    parts : bool
        Begin with each step hidden. Next then reveals it a part at a time, for a class to predict.

    Returns
    -------
    Player
        The widget, which shows itself as the last line of a cell. Its `problem`, `trace` and `step`
        are those on screen, and `set` moves its controls.

    Examples
    --------
    >>> import somteach as st
    >>> explorer = st.explore(st.examples.fausett(), step=2)
    >>> explorer.step.number, explorer.step.rate
    (2, 0.6)
    """
    return Explorer(source, controls, arithmetic, step=step, picture=picture, parts=parts)


class Explorer(Player):
    """Its edits are the dragged vectors, by key and row: {("samples", 0): [1, 2]}."""

    _drag_hint = "Drag a sample, or a unit to move its starting weight."

    def __init__(self, source: Problem | Trace, shown: Any, arithmetic: bool, **first: Any) -> None:
        self._original = problem = problem_and_length(source)[0]
        self._given = source if isinstance(source, Trace) else None
        self._title, self._subtitle = problem.title or problem.kind.title, _facts(problem)
        super().__init__(_settings(problem), shown, arithmetic, **first)

    def _changed_keys(self, values: Values) -> dict[str, Any]:
        return changed_keys(self._original, {key: values[key] for key in self._settings})

    def _problem(self, values: Values) -> Problem:
        changes = self._changed_keys(values)
        for (key, row), vector in dict(values["edits"]).items():
            changes.setdefault(key, getattr(self._original, key).copy())[row] = vector
        return self._original.replace(**changes) if changes else self._original

    @property
    def code(self) -> str:
        """A small problem in full; for a large one, the changes that make it from the original."""
        problem, moved = self.problem, dict(self._shown_values["edits"])
        if problem.samples.size + problem.weights.size <= TYPED_NUMBERS:
            samples = np.where(np.isnan(problem.samples), np.array(None), problem.samples)
            return assignment("st.Problem", problem.to_dict() | {"samples": samples})
        changes = self._changed_keys(self._shown_values)
        copied = {key: key for key, _ in moved}  # as in replace(samples=samples)
        lines = [f"{key} = problem.{key}.copy()" for key in copied]
        lines += [f"{key}[{row}] = {vector}" for (key, row), vector in moved.items()]
        return "\n".join([*lines, assignment("problem.replace", changes, **copied)])

    def _handle_at(self, point: Array) -> tuple[str, int] | None:
        """The key and row of a sample, or of a unit where it is, was or started."""
        problem, scene = self.problem, self._renderer.scene
        handles = [
            ("weights", unit, place)
            for weights in (scene.weights, scene.competing)
            for unit, place in enumerate(weights[: problem.units])  # a unit added has no start
        ]
        if scene.picked is not None and scene.picked < problem.units:
            handles.append(("weights", scene.picked, problem.weights[scene.picked]))
        handles += [("samples", row, problem.samples[row]) for row in shown_samples(problem)]
        nearest = self._nearest(self._figure.axes[0], [place for *_, place in handles], point)
        return None if nearest is None else handles[nearest][:2]

    def _edited(self, path: Array, is_new: bool) -> Any:
        """What is held goes as far as the pointer, in round steps, and stays in the picture."""
        if is_new:
            self._held, self._before_drag = self._handle_at(path[0]), self.problem
        if self._held is None:
            return self._edits
        key, row = self._held
        if key == "weights":
            self.controls["unit"].value = str(ordinal(row))
        was, (low, high) = getattr(self._before_drag, key)[row], self._renderer.view.bounds
        notch = 10 ** np.floor(np.log10((high - low) / 50))
        wanted = (was + path[-1] - path[0]).clip(low + notch, high - notch)
        now = was + np.round((wanted - was) / notch) * notch
        digits = 10 - np.log10(notch).round().astype(int)  # so that 0.2 + 0.1 is 0.3
        return dict(self._edits) | {(key, row): list(map(round, now.tolist(), digits.tolist()))}


def _facts(problem: Problem) -> str:
    kind, units = problem.kind, counted(problem.most_units, "unit")
    units = f"up to {units}" if kind.grows_to else units
    layout = problem.grid if problem.takes("lattice") else units
    facts = f"{layout} · {counted(len(problem.samples), 'sample')}"
    return facts if kind.title in (problem.title or kind.title) else f"{kind.title} · {facts}"


def _settings(problem: Problem) -> dict[str, Any]:
    """A control for each setting that the problem's model has, by the setting's key."""
    made: dict[str, Any] = {}
    if problem.takes("rate"):
        rate = peak(problem, "rate")
        # A rate that is no share of the way to a sample has no bound, and no usual size.
        bounded = problem.kind.has_prototypes
        top = 1 if bounded or not rate else 10.0 ** math.ceil(math.log10(5 * rate))
        notch = top / (100 if bounded and not 0 < rate < 0.05 else 1000)
        high = 1 if bounded else limits.MAGNITUDE
        made["rate"] = NumberControl("learning rate", rate, 0, high, notch, top)
    if problem.takes("radius"):
        radius = peak(problem, "radius")
        top = max(math.ceil(1.5 * radius), min(max(problem.shape), 30), 3)
        made["radius"] = NumberControl("radius", radius, 0, limits.MAGNITUDE, 0.1, top)
    if "radius" in made and problem.takes("neighborhood"):
        # Without a rate the new weights are means, in which a negative h has no place.
        shapes = [name for name in NEIGHBORHOODS if "rate" in made or name != "mexican-hat"]
        made["neighborhood"] = menu("neighborhood", shapes, problem.neighborhood)
    for key in problem.kind.own_keys:
        if key.read is share and (value := getattr(problem, key.name)) is not None:
            notch = 0.01 if value == round(value, 2) else 0.001
            made[key.name] = NumberControl(key.name.replace("_", " "), value, 0, 1, notch)
    return made
