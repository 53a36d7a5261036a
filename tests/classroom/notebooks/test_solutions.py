"""What must hold for every exercise set of the course."""

import json
import re

import pytest
from exercise_books import ROOT, marked

from somteach.classroom.notebooks.cells import read_notebook
from somteach.classroom.notebooks.exercises import make_exercises
from somteach.classroom.notebooks.key import load_key
from somteach.classroom.notebooks.returned import is_copy

SOLUTIONS = sorted((ROOT / "solutions").glob("*.ipynb"))


@pytest.fixture(scope="module", params=SOLUTIONS, ids=lambda path: path.stem)
def path(request):
    return request.param


@pytest.fixture(scope="module")
def key(path):
    return load_key(path)


def test_the_exercises_are_in_step_with_the_solutions():
    report, in_step = make_exercises(ROOT / "solutions", ROOT / "exercises", check=True)
    assert in_step, f"{report}\nRun: somteach exercises solutions exercises"
    assert {path.name for path in (ROOT / "exercises").glob("*.ipynb")} == {
        p.name for p in SOLUTIONS
    }


def test_the_solution_earns_full_marks_and_the_untouched_exercise_nothing(path, key):
    solved, untouched = marked(key, [path.read_bytes(), key.student_copy()], run_code=True)
    written = [task for task in key.tasks if task.kind == "written"]
    assert all(task.points for task in written)
    assert solved.score == key.out_of - sum(task.points for task in written)
    assert solved.review == tuple(f"{name}: needs a marker" for name in solved.written)
    assert all(solved.written.values())
    assert (untouched.score, untouched.review) == (0, ())
    assert not any(untouched.written.values())


def test_the_untouched_exercise_runs_to_the_end_with_everything_still_to_do(key, capsys):
    names = {}
    for cell in key.blank.cells:
        if cell.kind == "code":
            exec(cell.source, names)
            shown = capsys.readouterr().out
            assert not cell.is_graded or shown.startswith("To do."), cell.name


def test_the_set_has_three_to_six_tasks_that_nbgrader_can_mark(key):
    assert 3 <= len(key.tasks) <= 6
    for task in key.tasks:
        assert task.kind == "written" or "tasks.require(" in task.cell.source


def test_a_set_that_tests_ties_says_who_takes_one(key):
    mistakes = [m for t in key.tasks if t.kind == "function" for m in t.asked.mistakes]
    prose = " ".join(cell.source for cell in key.blank.cells if cell.kind == "markdown")
    assert " tie" in prose or "tie_to_highest" not in mistakes


def test_the_solution_is_stored_with_its_outputs_and_no_widget_state(path):
    text = path.read_text(encoding="utf-8")
    assert all(cell.get("execution_count", 1) for cell in json.loads(text)["cells"])
    assert not re.search("vnd.jupyter.widget", text)


def test_no_other_set_is_taken_for_this_one(path, key):
    notebooks = {other: read_notebook(other.read_bytes()) for other in SOLUTIONS}
    assert [other for other in SOLUTIONS if is_copy(key, notebooks[other])] == [path]
