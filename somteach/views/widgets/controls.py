"""The controls of a widget, and the values that each can take."""

import re
from collections.abc import Collection
from typing import Any

import ipywidgets as widgets
import numpy as np
import traitlets

from somteach.core.errors import choice, folded
from somteach.core.numbers import index_of
from somteach.core.settings import flag, number, whole
from somteach.runs.problem import Problem


class NumberControl(widgets.HBox, widgets.ValueWidget):
    """A number from `min` to `max`, with a slider to drag and a box that shows it exactly.

    A browser's slider rounds its value to a notch, and reads "0,3" as 0. So this slider only
    counts notches, up to `top`, and Python reads what is typed. A whole `notch` makes whole values.
    """

    value = traitlets.Any()

    def __init__(
        self, label: str, value: float, low: float, high: float, notch: float, top: float = 0
    ) -> None:
        ends = {"min": round(low / notch), "max": round((top or high) / notch)}
        self.slider = widgets.IntSlider(description=label, readout=False, **ends)
        self.box = widgets.Text(description=label, continuous_update=False)
        super().__init__([self.slider, self.box], _dom_classes=["st-number"])
        self.description, self.min, self.max, self.notch = label, low, high, notch
        self.value = value
        self.slider.observe(self._on_slide, "value")

    @property
    def text(self) -> str:
        return f"{self.value:.12g}"

    @traitlets.validate("value")
    def _clipped(self, proposal: Any) -> float:
        return min(max(proposal.value, self.min), self.max)

    @traitlets.observe("value")
    def _show(self, _: Any) -> None:
        self.slider.value, self.box.value = self._nearest_notch(), self.text

    def _nearest_notch(self) -> int:
        return min(round(self.value / self.notch), self.slider.max)

    def _on_slide(self, change: Any) -> None:
        if change.new != self._nearest_notch():
            self.value = read_value("", self, float(f"{change.new * self.notch:.12g}"))


def menu(label: str, options: Any, value: Any) -> widgets.Dropdown:
    return widgets.Dropdown(options=list(options), value=value, description=label)


def control_named(name: str, names: Collection[str]) -> str:
    """The control that a lesson means. The rate goes by its key or by its label."""
    key = "rate" if folded(str(name)) == "learningrate" else name
    return choice("A control of this widget", key, names)


def read_value(name: str, control: Any, given: Any) -> Any:
    """A value for a control, or an error if it cannot take that."""
    if isinstance(control, NumberControl):
        read = read_count if isinstance(control.notch, int) else number
        return read(control.description, given, control.min, control.max)
    if hasattr(control, "options"):
        return choice(name, given, control.options)
    return str(given) if isinstance(control, widgets.Text) else flag(name, given)


def read_count(name: str, given: Any, low: float, high: float) -> int:
    """A whole number. Typed as "1,000" or "1.000", it is a thousand and not one."""
    if isinstance(given, str) and re.fullmatch(r"[1-9]\d{0,2}([,.\s]\d{3})+", given.strip()):
        given = re.sub(r"\D", "", given)
    return whole(name, given, int(low), high)


def read_unit(text: str, problem: Problem) -> int | None:
    """The index of the unit that a student typed, by its number or by its row and column."""
    words, shape = re.findall(r"[^\s,;()]+", text), problem.shape
    if not words:
        return None
    if len(words) == 1 or len(words) != len(shape):
        return index_of(read_count("The unit", text.strip(), 1, problem.most_units))
    axes = zip(("layer", "row", "column")[-len(words) :], words, shape, strict=True)
    place = [index_of(whole(f"The {axis}", word, 1, side)) for axis, word, side in axes]
    return int(np.ravel_multi_index(place, shape))
