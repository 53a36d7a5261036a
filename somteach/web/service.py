"""What the JavaScript may ask of Python. A notebook's kernel and the page answer in the same way.

Nothing is kept between requests: each brings its problem, as the text of a problem file, and all
that has been typed. So the browser holds the work, and it outlasts any restart of Python.
"""

import json
import secrets
from functools import lru_cache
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

problem_of = lru_cache(maxsize=64)(problem_form.problem_in_file)


@lru_cache(maxsize=4)
def _trace(problem: str) -> Trace:
    return problem_of(problem).run(progress=False)


def read(texts: problem_form.Texts) -> Reply:
    """The problem that the form states, or what is wrong and with which field."""
    try:
        return load(problem_form.problem_in_form(texts).to_toml())
    except InputError as error:
        return problem_form.beside_field(str(error), texts)


def load(problem: str) -> Reply:
    """A problem from a file or a link: the question, and what goes in the form's fields."""
    texts = problem_form.texts_of(loaded := problem_of(problem))
    return {
        # Work is kept under this text, so it must not depend on the way that the problem came.
        "problem": problem_form.problem_in_form(texts).to_toml(),
        "title": problem_form.title_of(loaded),
        "question": html.body(problem_blocks(loaded)),
        "texts": texts,
    }


def fresh(template: str, seen: list[str], seed: int | None = None) -> Reply:
    """Other numbers for the same settings."""
    seed = secrets.randbits(32) if seed is None else seed + len(seen)
    return load(fair_variant(problem_of(template), seed, [*map(problem_of, seen)]).to_toml())


def form(problem: str) -> Reply:
    return describe_form(problem_of(problem))


def check(problem: str, typed: Typed, step: int, help: str = "status") -> Reply:
    """The marks on a step, and a few words: its status, a hint, or the working."""
    attempt = Attempt(problem_of(problem), typed)
    cells, states = attempt.cells[step], {number: attempt.state(int(number)) for number in typed}
    return {
        "marks": {str(box): _mark(cell.verdict, cell.text) for box, cell in cells.items()},
        "steps": {number: _mark(state) for number, state in states.items()},
        "given": html.body(attempt.given(_trace(problem)[index_of(step)])),
        "message": html.body(attempt.advice(step, help)),
    }


def _mark(verdict: str, text: str = "") -> dict[str, str] | None:
    sign, tone, meaning = SIGNS.get(verdict, ("", "", ""))
    return {"sign": sign, "tone": tone, "meaning": meaning, "text": text.strip()} if sign else None


def worked_step(problem: str, step: int) -> Reply:
    """One step of the solution. The one after the last is the result."""
    trace = _trace(problem)
    blocks = summary_blocks(trace) if step > len(trace) else step_blocks(trace[index_of(step)])
    return {"html": html.body(blocks), "steps": len(trace)}


def document(problem: str) -> Reply:
    """The solution in one piece, to print or copy. Of a long run: its start and its last step."""
    trace = _trace(problem)
    solution = solve(trace, f"1-{min(len(trace), STEPS_PRINTED)},last")
    return {"html": html.body(solution.blocks), "latex": solution.render("latex")}


ACTIONS: dict[str, Any] = {
    action.__name__: action for action in (read, load, fresh, form, check, worked_step, document)
}


def answer(action: str, arguments: dict[str, Any]) -> Reply:
    """Carry out a request. There is always a reply, since the form would otherwise wait."""
    try:
        return ACTIONS[action](**arguments)
    except InputError as error:
        return {"error": str(error)}
    except Exception as error:
        return {"error": f"somteach failed on this problem. {type(error).__name__}: {error}"}


def answer_json(request: str) -> str:
    return json.dumps(answer(**json.loads(request)))
