"""The key to an exercise: a solution notebook's tasks, read without running any of it."""

import ast
import hashlib
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import nbformat

from somteach.classroom.notebooks.catalog import named_task
from somteach.classroom.notebooks.cells import (
    Notebook,
    NotebookCell,
    Statement,
    defined_in,
    errors_in,
    read_notebook,
    statements,
    typed_value,
)
from somteach.classroom.notebooks.hand import HandQuestion, judge_by_hand, question
from somteach.classroom.notebooks.handout import handout
from somteach.core import limits
from somteach.core.errors import InputError, choice, quoted
from somteach.datasets.examples import BY_FUNCTION_NAME
from somteach.explain import render
from somteach.files.reading import PathLike, read_bytes
from somteach.runs.problem import Problem

_MAKERS: dict[str, Any] = {"Problem": Problem, "question": question, "dict": dict, "array": list}


@dataclass(frozen=True, eq=False)
class Task:
    kind: str  # "hand", "function", "tests" (the instructor's own) or "written"
    cell: NotebookCell  # the one that names the task, and carries its points
    points: float
    answers: tuple[str, ...] = ()  # the names that the student defines
    asked: Any = None  # a Problem, a HandQuestion or a FunctionTask


@dataclass(frozen=True, eq=False)
class NotebookKey:
    file_name: str
    solution: Notebook
    tasks: Sequence[Task]
    blank: Notebook  # the students' copy, cell for cell

    @property
    def title(self) -> str:
        lines = (c.source.partition("\n")[0] for c in self.blank.cells if c.kind == "markdown")
        headings = (line[2:].strip() for line in lines if line.startswith("# "))
        return next(headings, Path(self.file_name).stem)

    @property
    def out_of(self) -> float:
        return sum(task.points for task in self.tasks)

    @property
    def coded(self) -> list[Task]:
        return [task for task in self.tasks if task.kind in ("function", "tests")]

    @cached_property
    def cases(self) -> dict[Task, list[Any]]:
        """The inputs that the whole class is graded on, which are unknown without the key."""
        text = "".join(cell.source for cell in self.solution.cells)
        seed = int.from_bytes(hashlib.sha256(text.encode()).digest()[:8])
        return {task: task.asked.cases(seed) for task in self.tasks if task.kind == "function"}

    def student_copy(self) -> bytes:
        return f"{nbformat.v4.writes(self.blank.node)}\n".encode(errors="replace")


def load_key(path: PathLike) -> NotebookKey:
    """Read a solution notebook, refusing one whose students' copy would give anything away."""
    name, tasks = Path(path).name, []
    solution = read_notebook(read_bytes(path, limits.NOTEBOOK_BYTES), name)
    if solution.stamp == solution.digest:
        raise InputError(f"{name} is the students' copy. Give its solution instead.")
    for cell in solution.cells:
        if cell.is_graded:
            with errors_in(name, cell):
                tasks.append(_task(cell, solution.cells[: cell.index]))
    if not tasks:
        raise InputError(
            f"{name} has no graded cell, so nothing says which parts are answers. Give its cells "
            "nbgrader's metadata, or move it out of the solutions."
        )
    by_hand = [(task.answers[0], task.asked) for task in tasks if task.kind == "hand"]
    _refuse_twice(name, "grade_id", [cell.name for cell in solution.cells if cell.name])
    _refuse_twice(name, "answer", [answer for answer, _ in by_hand])
    blank = handout(solution, dict(by_hand), name)
    for task in tasks:
        with errors_in(name, task.cell):
            _refuse_answered(task, blank)
            if task.kind == "hand":
                _refuse_filled(task, solution, blank)
    return NotebookKey(name, solution, tasks, blank)


def _task(cell: NotebookCell, earlier: Sequence[NotebookCell]) -> Task:
    points = cell.grading.get("points")
    if not cell.name or not isinstance(points, int | float) or not 0 <= points < math.inf:
        raise InputError("A graded cell needs a grade_id, and points of 0 or more.")
    if not cell.is_test:
        return Task("written", cell, points)
    tests, written = cell.statements, defined_in(c for c in earlier if c.is_answer)
    if tests and tests[0].source.startswith("raise SyntaxError"):
        raise InputError(f"It cannot run: {tests[0].source.removeprefix('raise ')}.")
    calls = [test.check for test in tests if test.check]
    if not calls:
        used = {n.id for test in tests for n in ast.walk(test.node) if isinstance(n, ast.Name)}
        if not written or not used & (defined_in(earlier) | {"get_ipython"}):
            raise InputError(
                "These tests use nothing that an answer cell above defines. Check that the "
                "answer's cell has solution: true in its nbgrader metadata."
            )
        return Task("tests", cell, points, tuple(sorted(used & written or written)))
    arguments = {tuple(map(ast.unparse, call.args)) for call in calls}
    if len(calls) < len(tests) or len(arguments) > 1 or len(calls[0].args) != 2:
        raise InputError(
            "A graded cell holds one st.tasks.check(task, answer), with the same "
            "st.tasks.require, and nothing else. Move the rest to a cell of its own."
        )
    answer = ast.unparse(calls[0].args[1])
    if answer not in written:
        raise InputError(
            f"{quoted(answer)} is not defined in an answer cell above, so its solution would be "
            "handed out. Define it in a cell whose nbgrader metadata has solution: true."
        )
    asked = _value(calls[0].args[0], statements(c for c in earlier if not c.is_answer))
    if isinstance(asked, Problem | HandQuestion):
        return Task("hand", cell, points, (answer,), asked)
    return Task("function", cell, points, (answer,), named_task(asked))


def _value(node: ast.expr, program: Sequence[Statement]) -> Any:
    """The value of an expression made of plain values, earlier names and the calls that ask."""
    match node:
        case ast.Name(name):
            makers = [i for i, s in enumerate(program) if name in s.defines]
            if makers and (value := program[makers[-1]].value_of(name)):
                return _value(value, program[: makers[-1]])
        case ast.List(items) | ast.Tuple(items):
            return [_value(item, program) for item in items]
        case ast.Call(function, args, keywords) if all(keyword.arg for keyword in keywords):
            if maker := _maker(function, program):
                keys = {str(keyword.arg): _value(keyword.value, program) for keyword in keywords}
                try:
                    return maker(*(_value(arg, program) for arg in args), **keys)
                except TypeError as error:
                    raise InputError(f"{quoted(ast.unparse(node))} fails: {error}") from error
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError):
        raise InputError(
            f"{quoted(ast.unparse(node))} cannot be read without running the notebook. Set the "
            "task with plain numbers, by st.Problem(...), st.examples.NAME(), .replace(...) or "
            "st.tasks.question(...), outside any answer cell."
        ) from None


def _maker(function: ast.expr, program: Sequence[Statement]) -> Any:
    *owners, name = ast.unparse(function).split(".")
    if isinstance(function, ast.Attribute) and name == "replace":
        owner = _value(function.value, program)
        return owner.replace if isinstance(owner, Problem) else None
    if owners[-1:] == ["examples"]:
        return BY_FUNCTION_NAME[choice("An example", name, BY_FUNCTION_NAME)]
    return _MAKERS.get(name)


def _refuse_twice(file_name: str, what: str, names: Sequence[str]) -> None:
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"{file_name} has the {what} {twice[0]!r} twice. Give each its own name.")


def _refuse_answered(task: Task, blank: Notebook) -> None:
    """Stop unless the task is open, but runnable, in the students' copy."""
    for name in task.answers:
        homes = [cell for cell in blank.cells if name in cell.defines]
        if task.kind == "tests":  # other cells may well reuse the name of a mere value
            homes = [cell for cell in homes if re.search(rf"(?m)^def {name}\b", cell.source)]
        elif not homes:
            raise InputError(
                f"The students' copy would not define {name}. Put ### BEGIN SOLUTION and "
                "### END SOLUTION inside the function, or inside the answer's triple quotes."
            )
        if given := [cell for cell in homes if not cell.is_answer]:
            raise InputError(f"{name} is also defined in {given[0]}, which is handed out as it is.")
        versions = [s.source for s in statements(homes) if name in s.defines]
        if task.kind == "function" and not all("NotImplementedError" in v for v in versions):
            raise InputError(f"{name} has no ### BEGIN SOLUTION in its body. Add one.")


def _refuse_filled(task: Task, solution: Notebook, blank: Notebook) -> None:
    """Stop unless a hand calculation is right in the solution, and empty in the students' copy."""
    name, end = task.answers[0], task.cell.index
    typed = [typed_value(name, statements(each.cells[:end])) for each in (solution, blank)]
    if not all(isinstance(text, str) for text in typed):
        raise InputError(f'Write the answer as {name} = """...""", in plain text.')
    solved, left = (judge_by_hand(task.asked, text, hint=False) for text in typed)
    if solved.share < 1:
        raise InputError(f"{name} does not earn full marks.\n{render(solved.blocks, 'text')}")
    if left.share > 0 or left.review:
        raise InputError(
            f"Part of {name} would be handed out. Keep only a header, with | between its columns, "
            "outside ### BEGIN SOLUTION and ### END SOLUTION."
        )
