"""A Problem: everything that a run depends on, as frozen, checked, plain data."""

from collections.abc import Sequence
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from somteach.core.data import Data
from somteach.core.errors import InputError, choice, counted
from somteach.core.initialization import sample_order
from somteach.core.network import Network
from somteach.core.numbers import Array
from somteach.core.problem_data import ProblemData
from somteach.core.settings import Setting, plain, spelled_out
from somteach.models import MODELS
from somteach.models.model import Model
from somteach.models.stage import Stage
from somteach.models.values import Formula, StepValues
from somteach.runs.keys import KEYS, names_a_start
from somteach.runs.loop import constants, first_state, inputs_of, not_begun, train
from somteach.runs.problem_file import save_problem, to_toml
from somteach.runs.trace import Trace, finished
from somteach.runs.validation import refuse_long_run, validate

# Giving a key to `replace` drops these, unless they are given too.
_SUPERSEDES = {
    "steps": ("epochs",),
    "epochs": ("steps",),
    "L": ("beta",),
    "beta": ("L",),
    "phases": ("steps", "epochs", "rate", "radius"),
}


class Problem(ProblemData):
    """Everything that a run depends on: samples, starting weights and settings, checked and frozen.

    The keywords are the keys of a problem file, and each is an attribute. One that the model does
    not use is an error. In a notebook, a Problem shows the question with every convention.

    Parameters
    ----------
    samples : matrix, data frame or path
        A row for each sample: lists, an array, text such as "1 0; 0 1", or a table file. NaN is a
        missing value. For Maxnet and the Mexican hat, one row: the starting activations.
    weights : matrix or {"random", "samples", "pca"}, default "random"
        The starting weights, with a row for each unit; or how to choose them, with `shape`. For the
        Hamming net, the exemplars.
    rate : number or schedule
        The learning rate η. A schedule is a dict such as {"decay": "geometric", "start": 0.6,
        "factor": 0.5, "every": "epoch"}; the other decays are exponential, inverse, linear, table.
    radius : number or schedule
        How far the neighborhood reaches: σ for a Gaussian, and λ for neural gas. At 0 only the
        winner moves. It is required with `lattice`, `shape` or `neighborhood`.
    model : str, default "som"
        The network, such as "competitive", "batch", "lvq1", "oja", "art1", "neural-gas",
        "growing-gas", "maxnet", "mexican-hat", "hamming" or "counterpropagation".
    title : str
        A heading for the question.
    features : list of str
        A name for each feature.
    labels : list
        A class for each sample.
    units_in : {"rows", "columns"}, default "rows"
        How `weights` is written.
    lattice : {"line", "ring", "rectangle", "hexagon"}
        Where the units sit. By default a line, or a rectangle if `shape` has several numbers.
    shape : int or list of int
        The number of units, or [rows, columns], or [layers, rows, columns].
    wrap : bool, default False
        Whether opposite edges of the lattice are joined.
    neighborhood : str or list of float, default "bubble"
        How h falls with the lattice distance: "bubble", "half", "gaussian", "cut-gaussian",
        "epanechnikov", "triangle" or "mexican-hat"; or h itself at distance 0, 1, 2, ...
    lattice_distance : {"rings", "euclidean", "manhattan"}
        How the lattice is measured. By default in rings for a bubble or a list, else Euclidean.
    distance : str, default "squared"
        How a unit is compared with a sample: "squared", "euclidean", "manhattan", "chebyshev",
        "cosine", or "dot", where the largest wins.
    scale : {"none", "standard", "range"}, default "none"
        Distances divide each feature by its standard deviation, or by its range.
    order : str or list of int, default "given"
        "given", "shuffled" (anew each epoch), "random", or one epoch's sample numbers, from 1.
    epochs, steps : int, default 1 epoch
        The length of the run. Give one of them. A step shows one sample.
    phases : list of dict, or "textbook"
        Stretches of the run, each with its own steps (or epochs), rate and radius.
    seed : int, default 0
        For drawn weights and orders.
    normalize : bool, default False
        Whether each unit that moved is divided by its length.
    decimals : int
        The precision that answers are asked for.
    carry : {"exact", "rounded"}, default "exact"
        Whether each step goes on from every digit, or from weights rounded to `decimals`.
    leak : float, default 0
        Competitive learning: the losers' share of the rate.
    unit_labels : list
        LVQ: each unit's class.
    window : float, default 0.3
        LVQ2, LVQ2.1 and LVQ3: the width of the window round the border between two units.
    epsilon : float
        LVQ3: the share by which two units of the right class both move, 0.1 by default.
        Maxnet: how strongly each unit inhibits the others.
    vigilance : float
        ART1: the least match that a unit must have.
    top_down : matrix
        ART1: the starting templates, all ones by default.
    L, beta : float
        ART1: the weights are L t / (L − 1 + ‖t‖) with L = 2; or, given `beta`, t / (β + ‖t‖).
    lateral : list of float, default [0.6, 0.6, -0.4]
        Mexican hat: the weight from a unit to itself, to the units 1 away, 2 away, ...
    ceiling : float, default 2
        Mexican hat: the highest activation.
    targets : matrix
        Counterpropagation: the output wanted for each sample.
    output_weights : matrix
        Counterpropagation: each unit's starting output, all zeros by default.
    output_rate : float
        Counterpropagation: the output weights' learning rate. By default it is `rate`.
    max_units : int, default 100
        Growing neural gas: no unit is added past this many. It starts with two.
    neighbor_rate : float, default 0.006
        Growing neural gas: the learning rate of the units that are joined to the winner.
    insert_every, max_age : int, default 100 and 50
        Growing neural gas: the steps between new units, and the age past which an edge goes.
    split_factor, error_factor : float, default 0.5 and 0.995
        Growing neural gas: what multiplies the errors beside a new unit, and all at every step.
    **other_keys
        Any other model's own keys, and these in another letter case.

    Raises
    ------
    InputError
        If a key is wrong. The message says what to do.

    Examples
    --------
    >>> import somteach as st
    >>> problem = st.Problem(samples=[[1, 0], [0, 1]], weights=".2 .6; .8 .4", rate=0.5)
    >>> problem.run().weights.tolist()
    [[0.1, 0.8], [0.9, 0.2]]
    """

    _given: dict[str, Any]

    def __init__(
        self,
        /,
        *,
        samples: ArrayLike | Data | PathLike[str] | None = None,
        weights: ArrayLike | None = None,
        rate: Setting | None = None,
        radius: Setting | None = None,
        model: str | None = None,
        title: str | None = None,
        features: Sequence[str] | None = None,
        labels: ArrayLike | None = None,
        units_in: str | None = None,
        lattice: str | None = None,
        shape: int | Sequence[int] | None = None,
        wrap: bool | None = None,
        neighborhood: str | Sequence[float] | None = None,
        lattice_distance: str | None = None,
        distance: str | None = None,
        scale: str | None = None,
        order: str | Sequence[int] | None = None,
        epochs: int | None = None,
        steps: int | None = None,
        phases: str | Sequence[dict[str, Any]] | None = None,
        seed: int | None = None,
        normalize: bool | None = None,
        decimals: int | None = None,
        carry: str | None = None,
        leak: float | None = None,
        unit_labels: ArrayLike | None = None,
        window: float | None = None,
        epsilon: float | None = None,
        vigilance: float | None = None,
        top_down: ArrayLike | None = None,
        L: float | None = None,
        beta: float | None = None,
        lateral: Sequence[float] | None = None,
        ceiling: float | None = None,
        targets: ArrayLike | None = None,
        output_weights: ArrayLike | None = None,
        output_rate: float | None = None,
        max_units: int | None = None,
        neighbor_rate: float | None = None,
        insert_every: int | None = None,
        max_age: int | None = None,
        split_factor: float | None = None,
        error_factor: float | None = None,
        **other_keys: Any,
    ) -> None:
        keys = {key: value for key, value in locals().items() if key in KEYS and value is not None}
        given, attributes = validate(keys | other_keys)
        vars(self).update(attributes, _given=given)

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError(f"A Problem never changes. Use problem.replace({name}=...).")

    def run(self, progress: bool = True) -> Trace:
        """Train the network, recording every step.

        Parameters
        ----------
        progress : bool
            Whether a run of more than two seconds shows a progress bar.

        Returns
        -------
        Trace
            The run. After Ctrl-C, the KeyboardInterrupt has the steps so far as its `trace`.

        Examples
        --------
        >>> import somteach as st
        >>> st.examples.fausett().run()
        <Trace: Fausett's four vectors, 4 steps.>
        """
        order, start = self.sample_order(), not_begun(self, first_state(self))
        inputs = inputs_of(self, order, 0, self.steps)
        return finished(self, order, train(self.network, start, inputs, self.steps, progress))

    def sample_order(self, steps: int | None = None) -> Array:
        """The index of each step's sample, in the whole run or in one of so many steps."""
        refuse_long_run(steps or self.steps, len(self.samples), self.kind)
        return sample_order(self.order, len(self.samples), steps or self.steps, self.seed)

    @property
    def most_units(self) -> int:
        """How many units there can be at any step: more than at the start, if the model grows."""
        return self.kind.grows_to(self) if self.kind.grows_to else self.units

    @property
    def kind(self) -> Model:
        """What its model declares."""
        return MODELS[self.model]

    def takes(self, key: str) -> bool:
        """Whether a key that not every model has, such as "radius", bears on this problem."""
        return self.kind.takes(key) and (key != "radius" or isinstance(self.neighborhood, str))

    @cached_property
    def network(self) -> Network:
        """The parts that the rule is built from."""
        return Network(self)

    @cached_property
    def stages(self) -> tuple[Stage, ...]:
        """The parts of one step, in the order that they are worked."""
        return self.kind.stages(self.network)

    @cached_property
    def state_stages(self) -> list[Stage]:
        """The stages whose results become the new state, the weights' first."""
        by_part = {stage.replaces: stage for stage in self.stages}
        return [by_part[part] for part in first_state(self)._fields if part in by_part]

    @property
    def changing_stages(self) -> list[Stage]:
        """Those of the `state_stages` whose part of the state can change."""
        return [stage for stage in self.state_stages if not stage.is_fixed]

    def step_values(self, sample: int | None, given: dict[str, Any]) -> StepValues:
        """A step from its inputs and its state, for its stages to be worked out one by one."""
        return StepValues(self._formulas, constants(self.network) | given | {"sample": sample})

    @cached_property
    def _formulas(self) -> dict[str, Formula]:
        return {s.key: partial(StepValues.call, function=s.function) for s in self.stages}

    def replace(self, /, **changes: Any) -> "Problem":
        """A changed copy.

        Parameters
        ----------
        **changes
            Any keys of a Problem. None removes a key. New weights are in rows, unless `units_in`
            is given too.

        Returns
        -------
        Problem
            The copy, checked as a new one is.

        Examples
        --------
        >>> import somteach as st
        >>> st.examples.fausett().replace(rate=0.1, epochs=3).steps
        12
        """
        changes = spelled_out("A problem", changes, KEYS)
        keys = self._given | {"units_in": None}
        if changes.get("units_in") == "columns":
            keys = self._turned()
        elif not changes.keys() & {"weights", "units_in", *self.kind.matrices}:
            keys = self.as_written()
        if names_a_start(changes.get("weights")) and "shape" not in keys:
            keys["shape"] = self.shape  # the weights that said how many units are going
            if not self.phases:
                keys.setdefault("radius", 0)
        outdated = self._outdated_by(changes)
        return Problem(**{key: keys[key] for key in keys.keys() - outdated} | changes)

    def _outdated_by(self, changes: dict[str, Any]) -> set[str]:
        """The keys that would contradict these changes."""
        given = [key for key, value in changes.items() if value is not None]
        outdated = {old for key in given for old in _SUPERSEDES.get(key, ())}
        if "model" in given:
            new = MODELS[choice("model", changes["model"], MODELS)]
            outdated |= {key for key in self._given if self.kind.takes(key) and not new.takes(key)}
        if "neighborhood" in given and not isinstance(changes["neighborhood"], str):
            outdated.add("radius")
        if "samples" in given:
            brings_names = isinstance(changes["samples"], Data)
            outdated |= {"features", "labels"} if brings_names else set()
            outdated |= {"features"} if hasattr(changes["samples"], "columns") else set()
        return outdated

    def as_written(self) -> dict[str, Any]:
        """The keys that were given, with the weights turned the way that they were written."""
        return self._turned() if self.units_in == "columns" else dict(self._given)

    def _turned(self) -> dict[str, Any]:
        by_unit = ("weights", *self.kind.matrices)
        return {
            key: value.T if key in by_unit and isinstance(value, np.ndarray) else value
            for key, value in self._given.items()
        }

    def to_dict(self) -> dict[str, Any]:
        """The keys that were given, as plain values.

        Returns
        -------
        dict
            Lists, numbers and text, such that `Problem(**problem.to_dict()) == problem`.

        Examples
        --------
        >>> import somteach as st
        >>> st.examples.fausett().to_dict()["weights"]
        [[0.2, 0.6, 0.5, 0.9], [0.8, 0.4, 0.7, 0.3]]
        """
        return plain(self.as_written())

    def to_toml(self) -> str:
        """The problem as a problem file has it.

        Returns
        -------
        str
            The file's text.

        Examples
        --------
        >>> import somteach as st
        >>> print(st.Problem(samples=[[1, 0]], weights=[[0.2, 0.6]], rate=0.5).to_toml().strip())
        format = 1
        samples = [[1, 0]]
        weights = [[0.2, 0.6]]
        rate = 0.5
        """
        return to_toml(self.to_dict())

    def save(self, path: str | Path, overwrite: bool = False) -> None:
        """Write a problem file, which `somteach.load` and every command read.

        Parameters
        ----------
        path : str or Path
            Where to write it, such as "homework.toml".
        overwrite : bool
            Whether a different file that is there may be replaced.

        Examples
        --------
        >>> import somteach as st
        >>> st.examples.oja().save("oja.toml")
        >>> st.load("oja.toml") == st.examples.oja()
        True
        """
        save_problem(self.to_dict(), path, overwrite)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Problem) and all(
            np.array_equal(mine, theirs, equal_nan=True)
            if isinstance(mine, np.ndarray) and isinstance(theirs, np.ndarray)
            else type(mine) is type(theirs) and mine == theirs
            for mine, theirs in ((getattr(self, key), getattr(other, key)) for key in KEYS)
        )

    def __hash__(self) -> int:
        return hash((self.model, self.steps, self.samples.shape, self.weights.shape))

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Problem, **self.to_dict()), ()

    def __repr__(self) -> str:
        size = f"{counted(len(self.samples), 'sample')}, {counted(self.units, 'unit')}"
        return f"<Problem: {self.title or self.kind.title}, {size}>"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        from somteach.solver.solution import mimebundle

        return mimebundle(self)


def problem_and_length(source: Any) -> tuple[Problem, int]:
    """A problem, and how many steps it has. A resumed run has more than its problem says."""
    if isinstance(source, Trace):
        return source.problem, len(source)
    if isinstance(source, Problem):
        return source, source.steps
    raise InputError(
        f"This needs a Problem or a Trace, not a {type(source).__name__}. "
        "Try st.examples.fausett(), or st.fit(data)."
    )
