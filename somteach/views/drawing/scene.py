"""What a picture of a run shows: one moment of it, or which moments of a long one."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from somteach.analysis.labels import classes_of
from somteach.core.errors import InputError, counted
from somteach.core.numbers import Array, ordinal
from somteach.explain.tables import MOST_ROWS
from somteach.models.stage import Stage
from somteach.runs.problem import Problem
from somteach.runs.step import Step
from somteach.runs.trace import Trace
from somteach.views.style import NEIGHBOR, UNIT, WINNER, class_style

Source = Problem | Step | Trace

VISIBLE_H = 0.1  # a neighbor with a smaller h than this moves too little to be colored as one


@dataclass(frozen=True, eq=False)
class Scene:
    """A problem's weights at one moment, and the step that led there if that is to be shown."""

    problem: Problem
    state: Any  # all that the network holds
    title: str
    step: Step | None = None
    winner: int | None = None  # the step's one winner. A batch step has many, and some steps none
    h: Array | None = None
    picked: int | None = None  # a unit to point out
    shows_start: bool = False  # of the picked unit, where that can be dragged
    is_draft: bool = False  # a frame of a drag, which must be quick and need not be sharp
    hidden: tuple[Stage, ...] = ()  # the stages that a class has yet to predict
    trace: Trace | None = None  # the run that the moment is from

    def hides(self, key: str) -> bool:
        """Whether a result, such as the "winner", is still hidden.

        One with no stage of its own comes with the first; where activations settle, with the last.
        """
        stages = self.problem.stages
        usual = stages[-1 if self.problem.kind.settles else 0]
        return next((stage for stage in stages if stage.key == key), usual) in self.hidden

    @property
    def weights(self) -> Array:
        return self.state.w

    @property
    def edges(self) -> Array:
        """The pairs of units that are joined: by the state's own edges, or on the lattice."""
        if self.problem.takes("lattice"):
            return self.problem.grid.edges()
        return getattr(self.state, "edges", np.zeros((0, 2), dtype=int))

    @property
    def resets(self) -> tuple[int, ...]:
        """The units that the step tried and turned down."""
        return getattr(self.step.detail, "resets", ()) if self.step and not self.hidden else ()

    @property
    def competing(self) -> Array:
        """The weights that competed for the step's sample, before they moved."""
        return self.weights if self.step is None else self.step.before

    @property
    def unit_colors(self) -> list[str]:
        """One color for the winner, one for the units that learn with it, and one for the rest."""
        colors = [UNIT] * len(self.weights)
        if self.winner is not None:
            if self.h is not None:
                colors = [NEIGHBOR if abs(h) >= VISIBLE_H else UNIT for h in self.h.tolist()]
            colors[self.winner] = WINNER
        return colors

    @property
    def classes(self) -> dict[str, tuple[str, str]]:
        """Each class's color and marker by its name, if the units have classes."""
        if not self.problem.unit_labels:
            return {}
        labels = {*self.problem.unit_labels, *self.problem.labels}
        named = classes_of(labels)
        # To LVQ, a blank label is a class too. It comes last, so the rest keep their colors.
        names = [*named, *sorted(labels.difference(named))]
        return {name: class_style(index) for index, name in enumerate(names)}


def scene_of(source: Source) -> Scene:
    """A Problem is seen at its start, a Step as it happens, and a Trace at its end."""
    if isinstance(source, Problem):
        return Scene(source, source.kind.first_state(source), after_steps(0))
    if isinstance(source, Trace):
        return Scene(source.problem, source.state, after_steps(len(source)), trace=source)
    if not isinstance(source, Step):
        raise InputError(
            f"This picture needs a Problem, a Step or a Trace, not {type(source).__name__}. "
            "Try problem.run(), or one of its steps: problem.run()[0]."
        )
    return step_scene(source)


def step_scene(step: Step, hidden: tuple[Stage, ...] = (), picked: int | None = None) -> Scene:
    """A step, without the results of its `hidden` stages. Nothing moves until none is hidden."""
    state, title = step.state_before if hidden else step.state_after, f"Step {step.number:,}"
    picked = picked if picked in range(len(state.w)) else None
    scene = Scene(step.problem, state, title, step, picked=picked, hidden=hidden)
    if scene.hides("winner") or not isinstance(step.winner, int):
        return scene
    # Where units come and go, the step may leave its winner with another index.
    winner = step.winner if hidden else int(np.argmax(step.origins == step.winner))
    title += f": unit {ordinal(step.winner)} wins"
    return replace(scene, title=title, winner=winner, h=None if scene.hides("h") else step.h)


def hidden_in_turn(step: Step) -> list[tuple[Stage, ...]]:
    """To reveal a step in parts: the stages that are hidden at first, and after each part.

    A part is a stage that has something to say. A large network writes out only its best few
    distances, which would give the winner away, so there the two come together.
    """
    stages, large = step.problem.stages, step.problem.most_units > MOST_ROWS
    return [
        stages[index:]
        for index, stage in enumerate(stages)
        if stage.explain(step.values, None) and not (large and stage.shape == "winner")
    ] + [()]


def after_steps(steps: int) -> str:
    return f"After {counted(steps, 'step')}" if steps else "At the start"


def setting_text(value: float) -> str:
    """A rate or a radius: in full if it is as short as a typed one, and else to three digits."""
    short = f"{value:.6g}"
    return short if short == f"{value:.12g}" else f"{value:.3g}"


def truncated(trace: Any, scene: Scene) -> Trace:
    """A map's run as if it had ended at this scene of one of its steps."""
    done = slice(scene.step.number if scene.step else None)
    return replace(trace, order=trace.order[done], winners=trace.winners[done], state=scene.state)


def frame_steps(total: int, most: int) -> list[int]:
    """Up to `most` step numbers, first and last included, closer together early on.

    That is when a map changes fastest.
    """
    if total <= most:
        return list(range(1, total + 1))
    skipped = np.linspace(0, 1, most) ** 2 * (total - most)
    return (np.arange(1, most + 1) + skipped.round().astype(int)).tolist()


def pause_between(frames: int) -> int:
    """Milliseconds for each of so many frames: a few steps are read, and many are watched."""
    return int(np.clip(8000 / frames, 80, 1200))
