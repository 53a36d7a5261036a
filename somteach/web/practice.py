"""`st.practice`: the answer form in a notebook, where the kernel answers its requests."""

from typing import Any

import anywidget
import traitlets

from somteach.checking import Report, check
from somteach.core.errors import InputError
from somteach.core.settings import whole
from somteach.explain import bundle
from somteach.explain.blocks import Heading, Text
from somteach.runs.problem import Problem, problem_and_length
from somteach.runs.trace import Trace
from somteach.solver.question import problem_blocks
from somteach.web import assets, service
from somteach.web.answer_form import describe_form, sheet_of
from somteach.web.problem_form import describe_problem_form, title_of

NOTE = Text("Run this cell to type your figures and have them checked.", tone="muted")


class Practice(anywidget.AnyWidget):
    """The widget. `problem` is the one on show, and `report` is the check of what is typed."""

    _esm = assets.script("notebook.js")
    _css = assets.style("app.css")
    setup = traitlets.Dict().tag(sync=True)  # all that it needs to draw itself while Python is busy

    def __init__(self, **setup: Any) -> None:
        super().__init__(setup=setup)
        self._shown = setup.get("start", {})  # the last request or reply that named a problem
        self.on_msg(self._answer)

    @property
    def problem(self) -> Problem:
        if not self._shown:
            raise InputError("There is no problem yet. Type one in the form, or pick an example.")
        return service.about(self._shown["problem"]).problem

    @property
    def report(self) -> Report:
        return check(self.problem, sheet_of(self.problem, self._shown.get("typed", {})))

    def _answer(self, _: object, message: dict[str, Any], buffers: object) -> None:
        request = message["request"]
        reply = service.answer(request)
        if ("typed" in request or "texts" in request) and "error" not in reply:
            self._shown = request | reply
        self.send({"id": message["id"], "reply": reply})

    def __repr__(self) -> str:
        if not self._shown:
            return "<Practice: the problem form>"
        step = self._shown.get("step", 1)
        return f"<Practice: {title_of(self.problem)}, step {step:,} of {self.problem.steps:,}>"

    def _repr_mimebundle_(self, **_: Any) -> Any:
        """The live widget, and for a saved notebook the question."""
        question = problem_blocks(self.problem) if self._shown else []
        title = Heading(f"Practice: {title_of(self.problem)}" if self._shown else "Practice")
        live, metadata = super()._repr_mimebundle_() or ({}, {})
        return bundle([title, *question, NOTE]) | live | {"text/plain": repr(self)}, metadata


def practice(problem: Problem | Trace | None = None, seed: int | None = None) -> Practice:
    """Work a problem by hand, step by step, and have each figure checked as you type it.

    You can ask for a hint, for the worked line, or for a fresh problem of the same shape. The
    browser keeps your figures, so they are still there after a restart or a reload.

    Parameters
    ----------
    problem : Problem or Trace, optional
        What to work. Without one, a form asks for it.
    seed : int, optional
        With a seed, the fresh problems are the same each time.

    Returns
    -------
    Practice
        A widget. Its `problem` is the one on show, and its `report` checks what you have typed.

    Examples
    --------
    >>> import somteach as st
    >>> st.practice(st.examples.fausett())
    <Practice: Fausett's four vectors, step 1 of 4>
    """
    seed = None if seed is None else whole("seed", seed, 0)
    if problem is None:
        return Practice(problemForm=describe_problem_form(), seed=seed)
    chosen, _ = problem_and_length(problem)
    form, start = describe_form(chosen), service.about(chosen.to_toml()).open()
    return Practice(form=form, start=start, seed=seed)
