import json
import sys

import pytest
from exercise_books import (
    DISTANCES,
    RIGHT,
    SHEET,
    START,
    WHY,
    WINNER,
    answer,
    as_bytes,
    book,
    cell,
    checked,
    filled,
    find,
    graded,
    marked,
    save,
    solution,
    written,
)

from somteach import InputError
from somteach.classroom.notebooks.cells import read_notebook
from somteach.classroom.notebooks.key import load_key
from somteach.core import limits
from somteach.explain import render

FULL = {"step": 4, "distances": 2, "winner": 1, "spread": 3, "why": 0}


@pytest.fixture(scope="module")
def key(tmp_path_factory):
    return load_key(save(solution(), tmp_path_factory.mktemp("key") / "set.ipynb"))


@pytest.fixture
def done(key):
    """The students' copy with right answers, but for the changes."""
    return lambda **changes: filled(json.loads(key.student_copy()), **RIGHT | changes)


def mark(key, notebook, run_code=True):
    return marked(key, [as_bytes(notebook)], run_code)[0]


def feedback(marks):
    blocks = [block for task in marks.tasks.values() for block in task.blocks]
    return " ".join(render(blocks, "text").split())


def winner_that(*lines):
    return "\n    ".join(["def find_winner(x, weights):", *lines])


def test_right_work_earns_everything_and_untouched_work_nothing(key, done):
    right, untouched = marked(key, [as_bytes(done()), key.student_copy()], True)
    assert (right.scores, right.score, key.out_of) == (FULL, 10, 10)
    assert (right.review, right.written) == ((), {"why": WHY})
    assert (untouched.score, untouched.review, untouched.written) == (0, (), {"why": ""})


def test_without_run_code_nothing_runs_and_no_zero_is_silent(key, done, tmp_path):
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')"
    marks = mark(key, done(winner=winner_that(trap), step=f"{trap}\n{SHEET}"), run_code=False)
    assert not (tmp_path / "ran").exists()
    assert marks.score == 4
    assert [name for name, task in marks.tasks.items() if task.reasons] == list(FULL)[1:4]
    assert ["--run-code" in reason for reason in marks.review] == [True] * 3
    assert "not run" in feedback(marks)
    assert marked(key, [key.student_copy()], False)[0].review == ()


def test_one_slip_costs_one_cell_and_mistakes_are_named(key, done):
    rooted = DISTANCES.replace("axis=1)", "axis=1) ** 0.5")
    marks = mark(key, done(step=SHEET.replace("0.82", "0.28"), distances=rooted))
    assert marks.scores == FULL | {"step": 3.2, "distances": 0}
    assert marks.tasks["step"].mistakes == ("digits-swapped",)
    assert marks.tasks["distances"].mistakes == ("root-taken",)


def test_the_problem_points_and_tests_come_from_the_key(key, done):
    easy = SHEET.replace("0.82 | 0.24", "1 | 0")
    notebook = done(step=easy, spread="def spread(values):\n    return 3")
    notebook["cells"][2]["source"] = "".join(notebook["cells"][2]["source"]).replace("0.4", "1")
    find(notebook, "spread")["source"] = "pass"
    find(notebook, "winner")["metadata"]["nbgrader"]["points"] = 50
    marks = mark(key, notebook)
    assert marks.scores == FULL | {"step": 2.4, "spread": 0}
    assert "A hidden test failed" in feedback(marks)
    assert "9.75" not in feedback(marks)


def test_stripped_metadata_and_ids_change_nothing(key, done):
    notebook = done() | {"metadata": {}}
    for stored in notebook["cells"]:
        stored["metadata"] = {}
        del stored["id"]
    marks = mark(key, notebook)
    assert (marks.scores, marks.written, marks.review) == (FULL, {"why": WHY}, ())


def test_answers_pasted_into_a_new_notebook_are_found(key):
    pasted = book(cell("\n".join(["import numpy as np", *list(RIGHT.values())[:4]])))
    assert mark(key, pasted).score == 10


def test_another_notebook_does_not_belong(key):
    other = as_bytes(book(cell("# A lesson", "markdown"), START, cell(WINNER)))
    with pytest.raises(InputError, match="another notebook"):
        marked(key, [other], False)


def test_unreadable_files_get_their_reason(done):
    good = as_bytes(done())
    files = {
        good[:500]: "cut short",
        b"": "empty",
        b"\xff\xd8\xff\xe0" + bytes(range(256)): "a photo",
        b"print(1)": "not a notebook",
        b"[1, 2]": "not a notebook",
        '{"cells": [], "metadata": {"title": "très"}}'.encode("cp1252"): "not in UTF-8",
        b'{"cells": [{"cell_type": "code", "source": 7}]}': "damaged",
        b"[" * 100_000: "not a notebook",
        as_bytes(done(winner="#" * (limits.NOTEBOOK_CODE + 1))): "Too many characters",
    }
    for data, words in files.items():
        with pytest.raises(InputError, match=words):
            read_notebook(data)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_notebook_saved_by_a_windows_editor_is_read(key, done, encoding):
    text = json.dumps(
        done(why="Gauß, für Übungen", step=SHEET.replace("\n", "\r\n")), ensure_ascii=False
    )
    marks = marked(key, [text.encode(encoding)], False)[0]
    assert (marks.score, marks.written["why"]) == (4, "Gauß, für Übungen")


@pytest.mark.parametrize("name", ["step", "winner"])
def test_a_blank_duplicate_after_the_real_answer_goes_to_review(key, done, name):
    notebook = done()
    blank = find(json.loads(key.student_copy()), f"{name}-answer")
    notebook["cells"].insert(notebook["cells"].index(find(notebook, name)), blank)
    marks = mark(key, notebook)
    assert marks.scores[name] == 0
    assert "only one counts" in marks.review[0]


def test_a_function_that_hangs_fails_alone(key, done, monkeypatch):
    monkeypatch.setattr(limits, "TASK_SECONDS", 3)
    marks = mark(key, done(winner=winner_that("while True: pass")))
    assert marks.scores == FULL | {"winner": 0}
    assert "find_winner ran for more than 3 seconds" in feedback(marks)


def test_a_function_that_asks_exits_or_grows_fails_alone(key, done):
    bodies = {
        "return int(input())": "EOFError",
        "import sys; sys.exit()": "SystemExit",
        "import os; os._exit(0)": "ended Python",
        "return find_winner(x, weights)": "RecursionError",
        "return np.full(50_000, 0.1 / 3)": "far too large",
        "return object()": "not an array of numbers",
        "return (": "SyntaxError",
    }
    if sys.platform == "linux":
        bodies["return len(bytes(3_000_000_000))"] = "MemoryError"
    files = [as_bytes(done(winner=winner_that(body))) for body in bodies]
    for marks, words in zip(marked(key, files, True), bodies.values(), strict=True):
        assert marks.scores == FULL | {"winner": 0}
        assert words in feedback(marks)


def test_warnings_prints_helpers_imports_and_magics_cost_nothing(key, done, capfd):
    code = """%matplotlib inline
import warnings
from math import *
POWERS = {}
POWERS["distance"] = 2
def gap(a, b):
    print("checking", np.log(0))
    warnings.warn("careful")
    return fsum((a - b) ** POWERS["distance"])
def find_winner(x, weights):
    return min(range(len(weights)), key=lambda j: gap(x, weights[j]))
weights = input()
!ls"""
    notebook = done(winner=code)
    notebook["cells"].insert(0, cell("this is not Python"))
    marks = mark(key, notebook)
    assert (marks.scores, marks.review) == (FULL, ())
    assert capfd.readouterr() == ("", "")


def test_code_runs_in_a_scratch_folder_without_the_graders_environment(
    key, done, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COURSE_SETTING", "1")
    checks = "import os", "assert 'COURSE_SETTING' not in os.environ", "open('mine.txt', 'w')"
    code = winner_that(*checks, "return ((x - weights) ** 2).sum(1).argmin()")
    assert mark(key, done(winner=code)).score == 10
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"winner": WINNER.replace("find_winner", "best")}, "No cell defines find_winner"),
        ({"winner": "import nowhere\n" + winner_that("return nowhere.best(x)")}, "No module"),
        (
            {
                "winner": winner_that(
                    "return st.Problem(samples=[x], weights=weights, rate=0).run().winners[0]"
                )
            },
            "calls somteach",
        ),
        ({"step": "sheet = solve(problem)"}, "computed by code"),
        ({"step": SHEET.removesuffix('"""')}, "cannot run"),
        ({"step": 'sheet = "see my photo"'}, "cannot be read"),
    ],
)
def test_doubtful_work_goes_to_review(key, done, changes, words):
    (reason,) = mark(key, done(**changes)).review
    assert words in reason


def test_names_that_are_assigned_together_each_get_their_own_value(tmp_path):
    asked = 'x, w = [1, 0], [[3, 0]]\nq = st.tasks.question("fields", x=x, weights=w, decimals=0)'
    typed = 'mine = """\n### BEGIN SOLUTION\n3\n### END SOLUTION\n"""'
    notebook = book(START, cell(asked), answer("field", typed), checked("field", 1, "q, mine"))
    key = load_key(save(notebook, tmp_path / "set.ipynb"))
    copy = filled(json.loads(key.student_copy()), field='note, mine = "7", "3"')
    assert mark(key, copy, run_code=False).scores == {"field": 1}


def test_a_written_answer_is_found_in_a_new_cell_or_under_the_question(key, done):
    below, under = json.loads(key.student_copy()), json.loads(key.student_copy())
    below["cells"].insert(-1, cell("<b>Order</b>", "markdown"))
    under["cells"][-3]["source"] += ["\n<b>Order</b>"]
    for notebook in below, under:
        assert mark(key, notebook).written == {"why": "<b>Order</b>"}


def test_a_written_answer_with_points_waits_for_the_instructor(tmp_path):
    source = book(cell("Why?", "markdown"), written("why", WHY, points=2))
    key = load_key(save(source, tmp_path / "set.ipynb"))
    answered, untouched = marked(key, [as_bytes(source), key.student_copy()], True)
    assert (answered.score, key.out_of, untouched.review) == (0, 2, ())
    assert "needs a mark" in answered.review[0]


def own(tmp_path, code, tests, *given):
    source = book(START, *given, answer("f", code), graded("f", 4, tests))
    key = load_key(save(source, tmp_path / "own.ipynb"))
    return lambda *codes: marked(key, [as_bytes(filled(source, f=c)) for c in codes], True)


def test_own_tests_can_use_values_errors_keywords_and_given_data(tmp_path):
    right = """LIMIT = 3
def halved(values, by=2):
    if not len(values):
        raise ValueError("empty")
    return {"values": values / by, "count": (len(values),)}"""
    tests = """before = data.copy()
result = halved(data, by=4)
np.testing.assert_allclose(result["values"], [0.25, 0.5])
assert result["count"] == (2,) and LIMIT == 3 and (data == before).all()
try:
    halved([])
    assert False
except ValueError:
    print("fine")"""
    in_place = right.replace("values / by", "np.divide(values, by, out=values)")
    codes = right, in_place, right.replace("ValueError", "KeyError"), right.replace("3", "2")
    marks = own(tmp_path, right, tests, cell("data = np.array([1.0, 2.0])"))(*codes)
    assert [m.score for m in marks] == [4, 0, 0, 0]
    assert "This test failed: assert result['count']" in feedback(marks[1])


def test_own_tests_that_end_in_a_number_give_partial_credit(tmp_path):
    marks = own(tmp_path, "f = abs", "sum(f(n) == abs(n) for n in (-1, 1, 2, 3))")("f = int")
    assert marks[0].score == 3


def test_a_key_that_fails_its_own_tests_grades_nobody(tmp_path):
    with pytest.raises(InputError, match="the solution itself fails the task f"):
        own(tmp_path, "f = abs", "assert f(-1) == -1")("f = int")


def test_the_students_copy_is_not_taken_for_the_solution(key, tmp_path):
    (tmp_path / "copy.ipynb").write_bytes(key.student_copy())
    with pytest.raises(InputError, match="is the students' copy"):
        load_key(tmp_path / "copy.ipynb")
