"""`st.playground`: choose the data, the map and the schedules, and see what becomes of the map."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from somteach import datasets
from somteach.analysis.measures import quantization_error, topographic_error
from somteach.core.initialization import STARTS
from somteach.core.lattice import LATTICES
from somteach.core.neighborhoods import NEIGHBORHOODS
from somteach.core.numbers import Array
from somteach.core.settings import named
from somteach.runs.problem import Problem
from somteach.views.widgets.controls import NumberControl, menu, read_value
from somteach.views.widgets.player import Player, Values
from somteach.views.widgets.problem_code import assignment

# Each is a function in `st.datasets`, and what to give it.
DATA: dict[str, tuple[Any, ...]] = {
    "square": ("square", 1000),
    "ring": ("ring", 1000),
    "uneven": ("uneven", 1000),
    "clusters": ("clusters", 600),
    **{kind: ("surface", kind, 1000) for kind in ("saddle", "wave", "roll", "sphere")},
}
PRESETS: dict[str, dict[str, Any]] = {
    "Unfold": {},
    "Twist": {"radius": 2.5, "seed": 1},
    "Collapse": {"radius": 12.0, "decay": "none", "rate": 0.2},
    "Tangle": {"radius": 0.0},
}
BLANK_PAGE = {"data": "drawn", "edits": (), "start": "random", "step": "last", "picture": "mesh"}
MEASURES = {"quantization error": quantization_error, "topographic error": topographic_error}
LAST_RATE_SHARE, LAST_RADIUS = 0.04, 0.5  # where the schedules end
HINT = "Drag to draw your data. Press Draw again to wipe it."
PAGE = Problem(samples=[[0, 0], [1, 1]], weights=[[0, 0]], rate=0)  # to draw on
BLANK = [[0.5, 0.5]]  # the samples until some are drawn: a problem needs one
SPRAY_GAP, SPRAY_WIDTH = 0.005, 0.015  # in widths of the page


def playground(
    controls: Sequence[str] | None = None,
    step: int | str = 1,
    picture: str | None = None,
    arithmetic: bool = True,
    parts: bool = False,
    **first: Any,
) -> Player:
    """A map to play with in a notebook: its data, lattice and schedules are all on controls.

    Press Draw to make your own data with the pointer.

    Parameters
    ----------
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
    **first
        Where controls begin: `data`, `lattice`, `size`, `neighborhood`, `start`, `rate`, `radius`,
        `decay`, `steps` and `seed`.

    Returns
    -------
    Player
        The widget, which shows itself as the last line of a cell. Its `problem`, `trace` and `step`
        are those on screen, and `set` moves its controls.

    Examples
    --------
    >>> import somteach as st
    >>> playground = st.playground(data="ring", lattice="line", size=4, steps=100)
    >>> playground.problem.units
    16
    """
    return Playground(first, controls, arithmetic, step=step, picture=picture, parts=parts)


class Playground(Player):
    """Its edits are the samples that were drawn."""

    _title, _measures = "Playground", MEASURES

    def __init__(self, changes: Values, shown: Any, arithmetic: bool, **first: Any) -> None:
        settings = {
            "data": menu("data", [*DATA, "drawn"], "square"),
            "lattice": menu("lattice", LATTICES, "rectangle"),
            "neighborhood": menu("neighborhood", NEIGHBORHOODS, "gaussian"),
            "start": menu("start", STARTS, "random"),
            "rate": NumberControl("learning rate", 0.5, 0, 1, 0.01),
            "radius": NumberControl("radius", 5.0, 0, 20, 0.1),
            "decay": menu("decay", ("geometric", "linear", "none"), "geometric"),
            "size": NumberControl("size", 10, 2, 30, 1),
            "steps": NumberControl("steps", 2000, 100, 20_000, 100),
            "seed": NumberControl("seed", 0, 0, 99, 1),
        }
        usual = {name: control.value for name, control in settings.items()}
        presets = {name: partial(self.set, **usual | keys) for name, keys in PRESETS.items()}
        self._presets = presets | {"Draw": partial(self._apply, **BLANK_PAGE)}
        for name, value in named("The playground", changes, tuple(settings)).items():
            settings[name].value = read_value(name, settings[name], value)
        super().__init__(settings, shown, arithmetic, **first)

    def _problem(self, values: Values) -> Problem:
        if values["data"] == "drawn":
            return Problem(samples=values["edits"] or BLANK, **_keys(values))
        function, *arguments = DATA[values["data"]]
        return Problem(samples=getattr(datasets, function)(*arguments), **_keys(values))

    @property
    def code(self) -> str:
        values = self._shown_values
        if values["data"] == "drawn":
            return assignment("st.Problem", {"samples": self.problem.samples} | _keys(values))
        function, *arguments = DATA[values["data"]]
        samples = f"st.datasets.{function}({', '.join(map(repr, arguments))})"
        return assignment("st.Problem", _keys(values), samples=samples)

    def _draw(self, trace: Any) -> None:
        self._page = PAGE if self._shown_values["data"] == "drawn" else None
        self._drag_hint = HINT if self._page else ""
        super()._draw(trace)

    def _edited(self, path: Array, is_new: bool) -> Any:
        """Samples are scattered evenly along the path, and join those drawn before it."""
        if is_new:
            self._drawn = self._edits
        along = np.r_[0, np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum()]
        stops = np.arange(0, along[-1], SPRAY_GAP)
        points = np.column_stack([np.interp(stops, along, axis) for axis in path.T])
        points += np.random.RandomState(len(self._drawn)).normal(0, SPRAY_WIDTH, points.shape)
        low, high = self._renderer.view.bounds
        on_page = ((low < points) & (points < high)).all(axis=1)
        return (*self._drawn, *points[on_page].round(3).tolist())


def _keys(values: Values) -> dict[str, Any]:
    """A line or a ring has as many units as a sheet of the same size."""
    size, rate, radius = values["size"], values["rate"], values["radius"]
    return {
        "lattice": values["lattice"],
        "shape": [size * size] if values["lattice"] in ("line", "ring") else [size, size],
        "weights": values["start"],
        "neighborhood": values["neighborhood"],
        "rate": _schedule(rate, float(f"{rate * LAST_RATE_SHARE:.6g}"), values),
        "radius": _schedule(radius, min(radius, LAST_RADIUS), values),
        "order": "random",
        "steps": values["steps"],
        "seed": values["seed"],
    }


def _schedule(start: float, end: float, values: Values) -> Any:
    if values["decay"] == "none" or not start > end > 0:
        return start
    if values["decay"] == "linear":
        return {"decay": "linear", "start": start, "end": end}
    factor = round((end / start) ** (1 / (values["steps"] - 1)), 7)
    return {"decay": "geometric", "start": start, "factor": factor}
