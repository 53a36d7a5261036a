"""What `explore` and `playground` share: a run that is played, and run again on any change."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import ipywidgets as widgets
import numpy as np

from somteach.core.errors import InputError, counted, folded
from somteach.core.numbers import Array, index_of, ordinal
from somteach.explain.tables import hand_sized
from somteach.runs.problem import Problem
from somteach.runs.step import Step
from somteach.runs.trace import Diverged, Trace, run_for
from somteach.views.drawing.layers import among_samples
from somteach.views.drawing.marks import NUMBERED
from somteach.views.drawing.scene import frame_steps, hidden_in_turn, pause_between, step_scene
from somteach.views.pictures.catalog import picture_named, pictures_for
from somteach.views.readout import Measure, Readout, in_words
from somteach.views.renderer import FINE_DPI, FrameRenderer
from somteach.views.widgets.card import Card, button, heading, row
from somteach.views.widgets.controls import (
    NumberControl,
    control_named,
    read_count,
    read_unit,
    read_value,
)
from somteach.views.widgets.problem_code import code_html

Values = Mapping[str, Any]  # of the settings, by name; and under "edits", what dragging has done

PLAYED_STEPS = 150  # of a longer run, Play shows this many
WHOLE = 99  # more parts than any step has
REACH = 0.4  # inches: how far from its target a press may be
SLOW = 0.08  # seconds: a run that takes longer says so, and waits for a slider to be let go
PLAYING = "playing" if hasattr(widgets.Play, "playing") else "_playing"  # in ipywidgets 8, and 7


class Player(Card):
    """A run on screen. It shows itself in a notebook, and keeps up with its controls.

    Attributes
    ----------
    problem, trace, step : Problem, Trace, Step
        Those shown now. The last two are None until a run has worked.
    error : str
        The message on show, or "" if there is none.
    controls : dict
        Each control by its name: an ipywidget with a `value`.
    widget : ipywidgets.VBox
        The whole, to put in a layout of your own.
    """

    trace: Trace | None = None
    step: Step | None = None
    _framed_by: Trace | None = None  # the run that the axes fit
    _run_error = ""  # it stays on show until the next run
    # What a subclass may set
    _title = _subtitle = ""
    _given: Trace | None = None  # a run that is shown as it is, until a setting changes
    _presets: Mapping[str, Callable[[], None]] = {}  # a button for each
    _measures: Mapping[str, Measure] = {}  # of the map, shown at each step
    _drag_hint = ""  # if there is none, nothing can be dragged
    _page: Problem | None = None  # to draw on: the axes fit this, whatever is drawn

    def __init__(self, settings: Values, shown: Any, arithmetic: bool, **first: Any) -> None:
        self._settings, self._arithmetic = settings, arithmetic
        self._edits: Any = ()
        self._first_values = self._shown_values = self._values()
        self._tried_values: Values = {}
        self.problem = self._problem(self._first_values)
        self._resumed = len(self._given) - self.problem.steps if self._given else 0
        self._total = self.problem.steps + self._resumed
        # The step asked for, which outlasts a run that blows up early; and its parts on show.
        self._wanted, self._revealed = 1, 0
        # Text in a small network must be crisp. A big map is played fast, at the screen's size.
        self._renderer = FrameRenderer(FINE_DPI if self.problem.most_units <= NUMBERED else 125)
        super().__init__(self._renderer.figure)
        self._numbers, self._code, self._length = (widgets.HTML() for _ in range(3))
        self._play = widgets.Play(max=10**9, show_repeat=False)  # only a clock: see `_on_tick`
        self._play.observe(self._on_tick, "value")
        self.controls = {
            "step": NumberControl("step", 1, 1, self._total, 1),
            "parts": widgets.ToggleButton(description="In parts"),
            **settings,
            "picture": widgets.ToggleButtons(options=list(pictures_for(self.problem))),
            "unit": widgets.Text(description="also work out unit", continuous_update=False),
            "code": widgets.ToggleButton(description="Code"),
        }
        for name, control in self.controls.items():
            control.observe(partial(self._on_change, name), "value")
            if isinstance(control, NumberControl):
                control.box.observe(partial(self._on_typed, name), "value")
        first["picture"] = picture_named(first["picture"], self.problem)
        self.set(**first)
        self._lay_out(shown)

    @property
    @abstractmethod
    def code(self) -> str:
        """Python that makes the problem shown now."""

    @abstractmethod
    def _problem(self, values: Values) -> Problem: ...

    @abstractmethod
    def _edited(self, path: Array, is_new: bool) -> Any:
        """The edits that stand after a drag through these points of the data space."""

    def set(self, **values: Any) -> None:
        """Move several controls, and run once.

        Parameters
        ----------
        **values
            A value for each control to move, by its name. If one is refused, none moves.

        Examples
        --------
        >>> import somteach as st
        >>> explorer = st.explore(st.examples.fausett())
        >>> explorer.set(rate=0.125, step=2)
        >>> explorer.step.number, explorer.step.rate
        (2, 0.125)
        """
        named = {control_named(name, self.controls): value for name, value in values.items()}
        step = named.pop("step", None)
        moves = {name: read_value(name, self.controls[name], v) for name, v in named.items()}
        if step is not None:
            last = moves.get("steps", self._total)
            self._go_to(last if folded(str(step)) == "last" else read_count("step", step, 1, last))
        self._update(**moves)

    def reset(self) -> None:
        """Put the settings back as they were, and whatever was dragged. The step stays."""
        self._apply(**self._first_values)

    def _apply(self, edits: Any, **values: Any) -> None:
        self._edits = edits
        self.set(**values)

    def _values(self) -> Values:
        return {name: each.value for name, each in self._settings.items()} | {"edits": self._edits}

    def _lay_out(self, wanted: Collection[str] | None) -> None:
        names = [*self.controls, "presets"] if self._presets else list(self.controls)
        is_large = self._arithmetic and not hand_sized(self.problem)
        if wanted is None:
            may_be_large = is_large or "size" in self._settings
            wanted = [name for name in names if name != "unit" or may_be_large]
        elif isinstance(wanted, str) or not np.iterable(wanted):
            wanted = [wanted]
        shown = [control_named(name, names) for name in wanted]

        def some(*names: str) -> list[Any]:
            return [self.controls[name] for name in names if name in shown]

        settings, top = some(*self._settings), [heading(self._title, self._subtitle)]
        if "presets" in shown:
            top += [button(name, action) for name, action in self._presets.items()]
        if settings or self.problem.samples.shape[1] == 2:
            top.append(button("Reset", self.reset))
        back = button("Previous", partial(self._move, -1))
        forward = button("Next", partial(self._move, 1), "primary")
        stepping = [back, forward] if "parts" in shown or self.controls["parts"].value else []
        if "step" in shown:
            stepping = [back, self._play, forward, self.controls["step"], self._length]
        left = widgets.VBox([*some("picture"), self._picture, self._hint, *some("unit")])
        stage = row(left.add_class("st-left"), self._numbers.add_class("st-right"))
        if is_large or not self._arithmetic:
            stage.add_class("st-large" if is_large else "st-bare")
        rows = [top + some("code"), stepping + some("parts"), settings]
        self.widget.children += tuple(row(*children) for children in rows if children)
        self.widget.children += (self._code, self._message, stage.add_class("st-stage"))

    def _go_to(self, number: int, revealed: int = 0, playing: bool = False) -> None:
        """Ask for a step. One that a person asks for pauses Play, which would leave it at once."""
        self._wanted, self._revealed = number, revealed
        setattr(self._play, PLAYING, playing)

    def _move(self, by: int) -> None:
        """Go to the next or the previous part, which may be in another step."""
        step, last_part = self.controls["step"], len(self._hidden_in_turn()) - 1
        part = min(self._revealed, last_part) + by
        if 0 <= part <= last_part:
            self._go_to(step.value, part)
        elif 1 <= step.value + by <= step.max:
            self._go_to(step.value + by, WHOLE if by < 0 else 0)
        self._update()

    def _hidden_in_turn(self) -> list[Any]:
        return hidden_in_turn(self.step) if self.step and self.controls["parts"].value else [()]

    def _on_tick(self, _: Any) -> None:
        """Play goes on from the step shown, and stops at the last. From there it starts again."""
        if getattr(self._play, PLAYING):
            step = self.controls["step"]
            number = next((n for n in frame_steps(step.max, PLAYED_STEPS) if n > step.value), 1)
            self._go_to(number, WHOLE, playing=number < step.max)
            self._update()

    def _on_typed(self, name: str, change: Any) -> None:
        control = self.controls[name]
        if change.new != control.text:
            try:
                self.set(**{name: change.new})
            except InputError as error:
                self._say(f"{error} It stays at {control.text}.")
            control.box.value = control.text

    def _on_change(self, name: str, _: Any) -> None:
        if not self._is_updating:
            if name in ("step", "parts"):
                self._go_to(self.controls["step"].value)
            self._update()

    def _nearest(self, ax: Any, places: Any, point: Array) -> int | None:
        """Which of these places a press is on. Both are in the coordinates of a panel."""
        pixels = ax.transData.transform(places) - ax.transData.transform(point)
        inches = np.linalg.norm(pixels, axis=1) / self._figure.dpi
        return int(np.nanargmin(inches)) if (inches < REACH).any() else None

    def _click(self, point: Array, shift: bool) -> None:
        unit, drawn = None, self._renderer
        for ax, layers in drawn.panels:
            if layers.places and ax.bbox.contains(*point):
                units = layers.places(drawn.view, drawn.scene)
                unit = self._nearest(ax, units, ax.transData.inverted().transform(point))
        self.set(unit="" if unit is None else ordinal(unit))

    def _drag(self, path: Array, seen: int, shift: bool) -> None:
        if self._pointer.drags and (ax := self._figure.axes[0]).bbox.contains(*path[0]):
            self._edits = self._edited(ax.transData.inverted().transform(path), is_new=not seen)
            if not (self._is_dragging and _is_slow(self.problem, self._total)):
                self._update(dragged=True)

    def _update(self, dragged: bool = False, **moves: Any) -> None:
        """Move these controls, run again if a setting has changed, and draw."""
        with self._updating():
            for name, value in moves.items():
                self.controls[name].value = value
            if self._values() != self._tried_values:
                self._run(self._values())
                if not dragged:  # the axes hold still under the pointer
                    self._framed_by = self.trace
            self.error = self._run_error
            if self.trace:
                self._draw(self.trace)

    def _run(self, values: Values) -> None:
        self._tried_values = values
        stale = " The last run that worked is still shown." if self.trace else ""
        self._run_error = f"The run did not finish.{stale}"  # in case it is interrupted
        try:
            problem = self._problem(values)
            total = problem.steps + self._resumed
            self.trace, self._run_error = self._run_while_finite(problem, total)
        except InputError as error:
            self._run_error = f"{error}{stale}"
            return
        if self._wanted == self._total:  # the end of a run stays its end
            self._wanted = total
        self.problem, self._total, self._shown_values = problem, total, values
        self._readout, length = Readout(self.trace, self._measures), len(self.trace)
        self.controls["step"].max = self.controls["step"].slider.max = length
        self._length.value = f'<span class="st-muted">of {length:,}</span>'
        self._play.interval = pause_between(min(length, PLAYED_STEPS))
        in_place = ", or row, column" if len(problem.shape) == 2 else ""
        self.controls["unit"].placeholder = f"1 to {problem.most_units}{in_place}"
        for control in self._settings.values():
            if isinstance(control, NumberControl):
                control.slider.continuous_update = not _is_slow(problem, total)

    def _run_while_finite(self, problem: Problem, steps: int) -> tuple[Trace, str]:
        """The run, or as much of it as came before it blew up, with the reason."""
        if self._given and problem is self._given.problem:
            return self._given, ""
        if _is_slow(problem, steps):
            self._say(f"Working: running {counted(steps, 'step')}…", "status")
        try:
            return run_for(problem, steps, progress=False), ""
        except Diverged as error:
            if (last := error.step - 1) == 0:
                raise
            reason = f"{error} The run is shown up to step {last:,}."
            return run_for(problem, last, progress=False), reason

    def _draw(self, trace: Trace) -> None:
        try:
            unit = read_unit(self.controls["unit"].value, self.problem)
        except InputError as error:
            unit, self.error = None, str(error)
        self.controls["step"].value = self._wanted
        self.step = trace[index_of(self.controls["step"].value)]
        turns = self._hidden_in_turn()
        scene = step_scene(self.step, turns[min(self._revealed, len(turns) - 1)], unit)
        # Only with two features is each point of the picture one of the data space.
        drags = bool(self._drag_hint) and scene.weights.shape[1:] == (2,)
        scene = replace(scene, shows_start=drags and not self._page, is_draft=self._is_dragging)
        name = self.controls["picture"].value
        image = self._renderer.frame(trace, scene, name, self._page or self._framed_by)
        places = self._renderer.panels[0][1].places
        drags = drags and places is among_samples
        hint = "Click a unit for its arithmetic. " if places and self._arithmetic else ""
        self._show(image, hint + self._drag_hint if drags else hint, drags)
        self._numbers.value = self._readout.html(scene, self._arithmetic)
        self._code.value = code_html(self.problem, self.code) if self.controls["code"].value else ""

    def _still(self) -> Any:
        renderer, name = FrameRenderer(100, titled=True), self.controls["picture"].value
        return self.trace and renderer.frame(self.trace, self._renderer.scene, name)

    def __repr__(self) -> str:
        if not (self.step and self.trace):
            return f"<{self._title}: {self.error}>"
        return f"<{self._title}: {in_words(self.step, len(self.trace))}>\n{self.error}".strip()


def _is_slow(problem: Problem, steps: int) -> bool:
    samples_a_step = len(problem.samples) / problem.epoch_length
    return steps * (2e-5 + 3e-9 * problem.weights.size * samples_a_step) > SLOW
