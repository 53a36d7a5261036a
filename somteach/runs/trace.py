"""A recorded run. It keeps the winners and a few checkpoints, and replays any step from those."""

import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from somteach.core.distances import NO_WINNER
from somteach.core.errors import InputError, counted
from somteach.core.matrices import as_matrix, columns_named, empty_rows
from somteach.core.nearest import nearest
from somteach.core.network import Network
from somteach.core.numbers import Array, ordinal
from somteach.core.schedules import rates_and_radii
from somteach.core.settings import whole
from somteach.files.data_table import read_data
from somteach.models.values import StepValues
from somteach.runs import loop
from somteach.runs.keys import names_a_table
from somteach.runs.loop import Recording, State
from somteach.runs.saved_run import save_run
from somteach.runs.step import Step

if TYPE_CHECKING:
    from somteach.runs.problem import Problem


class Diverged(InputError):
    """The weights grew without bound. `step` is the first step (from 1) that went too far."""

    step: int


class Interrupted(KeyboardInterrupt):
    """Ctrl-C in a run. `trace` has the steps so far, and can be resumed."""

    trace: "Trace"


@dataclass(frozen=True, eq=False, repr=False)
class Trace(Sequence[Step]):
    """A recorded run: a sequence of Steps, so that `trace[3]` is the fourth.

    In a notebook it shows the worked solution. Its arrays count from 0, and are read-only.

    Attributes
    ----------
    problem : Problem
        What was run.
    order : ndarray
        Each step's sample.
    winners : ndarray
        Each step's winner, or -1 where there is none. For a batch run, steps × samples.
    state : named tuple
        All that the network has learned, such as ART1's weights `w` and templates `t`.

    Examples
    --------
    >>> import somteach as st
    >>> trace = st.examples.fausett().run()
    >>> len(trace), trace.winners.tolist()
    (4, [1, 0, 1, 0])
    """

    problem: "Problem"
    order: Array
    winners: Array
    interval: int
    checkpoints: list[State]  # before steps 0, interval, 2 × interval, ...
    state: State

    def __post_init__(self) -> None:
        for array in (self.order, self.winners, *self.state):
            array.flags.writeable = False

    def __len__(self) -> int:
        return len(self.winners)

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> list[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | list[Step]:
        if isinstance(index, slice):
            return list(self.steps(range(len(self))[index]))
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"There is no trace[{index}]: indices go from 0 to {len(self) - 1}.")
        return next(self.steps([operator.index(index) % len(self)]))

    def __iter__(self) -> Iterator[Step]:
        return self.steps(range(len(self)))

    def steps(self, indices: Sequence[int]) -> Iterator[Step]:
        """The Steps at these indices. In rising order, each stretch is replayed only once."""
        problem, at, state = self.problem, -1, self.state
        for index in indices:
            checkpoint = index // self.interval
            if not checkpoint * self.interval <= at <= index:
                at = checkpoint * self.interval
                state = loop.laid_out(self.checkpoints[checkpoint])
            inputs = loop.inputs_of(problem, self.order, at, index + 1)
            with loop.training_mode(state):
                for record in loop.apply_rule(problem.network, state, inputs):
                    before, state = state, loop.state_after(state, record)
            for part in (*before, *state):  # the steps beside this one share them
                part.flags.writeable = False
            at, sample = index + 1, None if problem.kind.all_samples else int(self.order[index])
            given = loop.inputs_at(problem, self.order, index)
            yield Step(problem, index, sample, record, given, before, state)

    @property
    def weights(self) -> Array:
        """The final weights: units × features. For Maxnet and the Mexican hat, the activations."""
        return self.state.w

    def weights_after(self, counts: Sequence[int]) -> Any:
        """The weights as they stood at several times.

        Parameters
        ----------
        counts : sequence of int
            Numbers of steps done. 0 is the start.

        Returns
        -------
        ndarray
            A matrix of weights for each count. If units come and go, a list of matrices.

        Examples
        --------
        >>> import somteach as st
        >>> st.examples.fausett().run().weights_after([0, 1])[:, 1].round(2).tolist()
        [[0.8, 0.4, 0.7, 0.3], [0.92, 0.76, 0.28, 0.12]]
        """
        weights = [state.w for state in self.states_after(counts)]
        return weights if self.problem.kind.grows_to else np.array(weights)

    def states_after(self, counts: Sequence[int]) -> list[State]:
        """As `weights_after`, but each is the whole state."""
        if len(counts) and not 0 <= min(counts) <= max(counts) <= len(self):
            raise InputError(
                f"This run has {counted(len(self), 'step')}: ask for 0 to {len(self)}."
            )
        steps = self.steps([count - 1 for count in counts if count])
        start = loop.laid_out(self.checkpoints[0])
        return [next(steps).state_after if count else start for count in counts]

    @property
    def rates(self) -> Array:
        """The learning rate at each step."""
        return rates_and_radii(self.problem.plan, 0, len(self))[0]

    @property
    def radii(self) -> Array:
        """The radius at each step."""
        return rates_and_radii(self.problem.plan, 0, len(self))[1]

    def resume(self, steps: int | None = None, epochs: int | None = None) -> "Trace":
        """This run and some more of it, with the schedules going on where they were.

        Parameters
        ----------
        steps, epochs : int, optional
            How much more. Give one of them; with neither, it is one epoch.

        Returns
        -------
        Trace
            The longer run. This one does not change.

        Examples
        --------
        >>> import somteach as st
        >>> len(st.examples.fausett().run().resume(epochs=2))
        12
        """
        if steps is not None and epochs is not None:
            raise InputError("Both steps and epochs are given. Keep one.")
        epoch_steps = whole("epochs", 1 if epochs is None else epochs) * self.problem.epoch_length
        more = epoch_steps if steps is None else whole("steps", steps)
        return run_for(self.problem, len(self) + more, self)

    def as_samples(self, x: Any) -> tuple[Network, Array, bool]:
        """The network for new samples, their matrix, and whether just one vector was given."""
        problem, features = self.problem, self.problem.samples.shape[1]
        if names_a_table(x):
            raise InputError(f"x is the file {x}. Read it first, with st.datasets.read_data.")
        x = _text_as_numbers(columns_named(x, problem.features), problem.features)
        samples = as_matrix(
            "x",
            [x] if np.isscalar(x) and not isinstance(x, str) else x,
            True,
            flat_is_row=features > 1,
            empty_rows_allowed=True,
        )
        single = samples.ndim == 1 and len(samples) == features
        samples = (
            samples.reshape(-1, 1) if features == 1 == samples.ndim else np.atleast_2d(samples)
        )
        if samples.shape[1] != features:
            found = counted(samples.shape[1], "feature")
            raise InputError(f"x has {found}, but the network was trained on {features}.")
        gaps = bool(np.isnan(samples).any())
        if gaps and not problem.kind.has_prototypes:
            raise InputError(f"{problem.kind.title} cannot leave out missing values. Fill them in.")
        return Network(problem, missing=True) if gaps else problem.network, samples, single

    def predict(self, x: Any) -> Any:
        """The winner for new samples, with no more learning.

        Parameters
        ----------
        x : vector, matrix or data frame
            One sample, or a row for each. A data frame's columns are matched by name.

        Returns
        -------
        int or ndarray
            The winning unit's index, or one for each sample. It is -1 for a sample with no values,
            and for one that no unit of ART1 accepts. A PCA network or counterpropagation gives
            its outputs.

        Examples
        --------
        >>> import somteach as st
        >>> st.examples.fausett().run().predict([1, 0, 0, 0])
        1
        """
        net, samples, single = self.as_samples(x)
        result = self._predicted(net, samples)
        if net.missing:
            result[empty_rows(samples)] = NO_WINNER if result.ndim == 1 else np.nan
        return result if not single else result[0] if result.ndim > 1 else int(result[0])

    def _predicted(self, net: Network, samples: Array) -> Array:
        model = self.problem.kind
        if model.predict is None:
            raise InputError(f"{model.title} learns nothing, so it has nothing to predict with.")
        values = loop.constants(net) | self.state._asdict() | {"x": samples}
        return StepValues({}, values).call(model.predict)

    @cached_property
    def clusters(self) -> Array:
        """The nearest unit to each of the problem's samples or, with no prototypes, `predict`."""
        net, samples = self.problem.network, self.problem.samples
        if self.problem.kind.has_prototypes:
            clusters = nearest(net, self.weights, samples)
        else:
            clusters = self._predicted(net, samples)
        clusters.flags.writeable = False
        return clusters

    @property
    def notes(self) -> list[str]:
        """What deserves a second look, such as dead units or samples never shown."""
        notes = (_never_shown(self), *(note(self) for note in self.problem.kind.notes))
        return [note for note in notes if note]

    def save(self, path: str | Path, overwrite: bool = False) -> None:
        """Write the run to one .npz file, which `somteach.load` reads.

        Parameters
        ----------
        path : str or Path
            Where to write it.
        overwrite : bool
            Whether a different file that is there may be replaced.

        Examples
        --------
        >>> import somteach as st
        >>> st.examples.fausett().run().save("run.npz")
        >>> len(st.load("run.npz"))
        4
        """
        save_run(self.problem.as_written(), self.order, self.recording, path, overwrite)

    @property
    def recording(self) -> Recording:
        """What the training loop kept."""
        return Recording(self.winners, self.interval, self.checkpoints, self.state)

    def __repr__(self) -> str:
        title = self.problem.title or self.problem.kind.title
        return " ".join([f"<Trace: {title}, {counted(len(self), 'step')}.", *self.notes]) + ">"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        from somteach.solver.solution import mimebundle

        return mimebundle(self)


def _never_shown(trace: Trace) -> str:
    samples = len(trace.problem.samples)
    unseen = np.count_nonzero(np.bincount(trace.order, minlength=samples) == 0)
    if not unseen or trace.problem.kind.all_samples:
        return ""
    return (
        f"{counted(int(unseen), 'sample')} {'was' if unseen == 1 else 'were'} never shown, out of "
        f"{samples:,}: a step shows one sample, and this run has {counted(len(trace), 'step')}. "
        "An epoch shows them all."
    )


def _text_as_numbers(x: Any, features: Sequence[str]) -> Any:
    """A data frame of the features, with cells such as yes and 45% read as they are in training."""
    is_matched = hasattr(x, "columns") and list(map(str, x.columns)) == list(features)
    if is_matched and any(dtype.kind == "O" for dtype in x.dtypes):
        return read_data(x, keep=features, keep_empty=True).samples
    return x


def run_for(
    problem: "Problem", steps: int, so_far: Trace | None = None, progress: bool = True
) -> Trace:
    """A run of so many steps, whatever the problem's own length. It may go on from `so_far`."""
    order = problem.sample_order(steps)
    start = so_far.recording if so_far else loop.not_begun(problem, loop.first_state(problem))
    inputs = loop.inputs_of(problem, order, len(start.winners), steps)
    return finished(problem, order, loop.train(problem.network, start, inputs, steps, progress))


def cut_back(trace: Trace, steps: int) -> Trace:
    """The run as it stood after so many steps: all of them, or a multiple of its interval."""
    if steps == len(trace):
        return trace
    *earlier, state = trace.checkpoints[: steps // trace.interval + 1]
    recording = Recording(trace.winners[:steps], trace.interval, earlier, loop.laid_out(state))
    return Trace(trace.problem, trace.order[:steps], *recording)


def finished(problem: "Problem", order: Array, recording: Recording) -> Trace:
    """The Trace of a run that reached its end; otherwise, the error that says why it did not."""
    done = len(recording.winners)
    trace = Trace(problem, order[:done], *recording)
    if loop.has_blown_up(trace.state):
        last_stretch = trace.steps(range((done - 1) // trace.interval * trace.interval, done))
        number = next(ordinal(s.index) for s in last_stretch if loop.has_blown_up(s.state_after))
        diverged = Diverged(
            f"The weights blew up at step {number:,}, passing {loop.DIVERGED:.0e}: "
            f"{problem.kind.why_it_diverges}."
        )
        diverged.step = number
        raise diverged
    if done < len(order):
        interrupted = Interrupted(
            f"Stopped after {done:,} of {len(order):,} steps. To have those, run: "
            "import sys; trace = sys.last_value.trace"
        )
        interrupted.trace = trace
        raise interrupted
    return trace
