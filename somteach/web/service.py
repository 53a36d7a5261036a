"""What the JavaScript may ask of Python. A notebook's kernel and the page answer in the same way.

Each request brings its problem, as the text of a problem file, and all that has been typed. So the
browser holds the work, and it outlasts any restart of Python.
"""

import json
import secrets
from functools import cached_property, lru_cache
from typing import Any

from somteach.checking import MARKS
from somteach.checking.variants import fair_variant
from somteach.core.errors import InputError
from somteach.core.numbers import index_of
from somteach.explain import html
from somteach.runs.trace import Trace
from somteach.solver.question import problem_blocks
from somteach.solver.solution import solve
from somteach.solver.steps import step_blocks
from somteach.solver.summary import summary_blocks
from somteach.web import problem_form
from somteach.web.answer_form import Typed, describe_form
from somteach.web.attempt import Attempt

Reply = dict[str, Any]
STEPS_PRINTED = 24
SIGNS = MARKS | {"begun": ("…", "", "begun")}


class Requests:
    """A method for each request about one problem."""

    def __init__(self, text: str) -> None:
        self.problem = problem_form.problem_in_file(text)

    @cached_property
    def _trace(self) -> Trace:
        return self.problem.run(progress=False)

    def open(self) -> Reply:
        """The question, and what goes in the fields of the problem form."""
        texts = problem_form.texts_of(self.problem)
        return {
            # Work is kept under this text, so it must not depend on the way that the problem came.
            "problem": problem_form.problem_in_form(texts).to_toml(),
            "title": problem_form.title_of(self.problem),
            "question": html.body(problem_blocks(self.problem)),
            "texts": texts,
        }

    def fresh(self, seen: list[str], seed: int | None = None) -> Reply:
        """Other numbers for the same settings."""
        seed = secrets.randbits(32) if seed is None else seed + len(seen)
        variant = fair_variant(self.problem, seed, [about(text).problem for text in seen])
        return about(variant.to_toml()).open()

    def form(self) -> Reply:
        return describe_form(self.problem)

    def check(self, typed: Typed, step: int, help: str = "status") -> Reply:
        """The marks on a step, and a few words: its status, a hint, or the working."""
        attempt = Attempt(self.problem, typed)
        cells = attempt.cells[step].items()
        return {
            "marks": {str(box): _mark(cell.verdict, cell.text) for box, cell in cells},
            "steps": {number: _mark(attempt.state(int(number))) for number in typed},
            "given": html.body(attempt.given(self._trace[index_of(step)])),
            "message": html.body(attempt.advice(step, help)),
        }

    def worked_step(self, step: int) -> Reply:
        """One step of the solution. The one after the last is the result."""
        trace = self._trace
        blocks = summary_blocks(trace) if step > len(trace) else step_blocks(trace[index_of(step)])
        return {"html": html.body(blocks), "steps": len(trace)}

    def document(self) -> Reply:
        """The solution in one piece, to print or copy. Of a long run: its start and last step."""
        solution = solve(self._trace, f"1-{min(len(self._trace), STEPS_PRINTED)},last")
        return {"html": html.body(solution.blocks), "latex": solution.render("latex")}


about = lru_cache(maxsize=8)(Requests)


def _mark(verdict: str, text: str = "") -> dict[str, str] | None:
    sign, tone, meaning = SIGNS.get(verdict, ("", "", ""))
    return {"sign": sign, "tone": tone, "meaning": meaning, "text": text.strip()} if sign else None


def _carry_out(action: str, problem: str = "", texts: Any = None, **arguments: Any) -> Reply:
    """A request is about the `problem` in a file, or the one in the form's `texts`."""
    try:
        problem = problem if texts is None else problem_form.problem_in_form(texts).to_toml()
        return getattr(about(problem), action)(**arguments)
    except InputError as error:
        return problem_form.beside_field(str(error), texts) if texts else {"error": str(error)}


def answer(request: dict[str, Any]) -> Reply:
    """There is always a reply, since the browser would otherwise wait."""
    try:
        return _carry_out(**request)
    except Exception as error:
        return {"error": f"somteach failed on this problem. {type(error).__name__}: {error}"}


def answer_json(request: str) -> str:
    return json.dumps(answer(json.loads(request)))
