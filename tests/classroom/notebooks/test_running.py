"""A returned notebook is judged as it runs, and nothing in it is passed over in silence."""

import copy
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
    book,
    cell,
    filled,
    find,
    graded,
    marked,
    save,
    solution,
    written,
)

from somteach.classroom.marking.notebooks import paper_in
from somteach.classroom.notebooks.key import load_key
from somteach.core import limits
from somteach.core.errors import InputError

FULL = {"step": 4, "distances": 2, "winner": 1, "spread": 3, "why": 0}
WITH_CONSTANT = "def squared_distances(x, w):\n    return [sum((x - row) ** P) for row in w]"
WRONG_WINNER = "def find_winner(x, weights):\n    return 0"


@pytest.fixture(scope="module")
def key(tmp_path_factory):
    return load_key(save(solution(), tmp_path_factory.mktemp("key") / "set.ipynb"))


@pytest.fixture
def done(key):
    """The students' copy with right answers but for the changes. None leaves one blank."""

    def make(**changes):
        answers = {name: text for name, text in (RIGHT | changes).items() if text is not None}
        return filled(json.loads(key.student_copy()), **answers)

    return make


def below(notebook, name, *cells):
    place = notebook["cells"].index(find(notebook, name)) + 1
    notebook["cells"][place:place] = cells
    return notebook


def assert_all_final(key, notebooks, expected):
    found = [(marks.scores, marks.review) for marks in marked(key, notebooks)]
    assert found == [(expected, ())] * len(notebooks)


def test_what_comes_after_a_check_does_not_change_its_mark(key, done):
    later = ["sum = 0", "P = 3", "sheet = 'notes'", "del squared_distances", "problem = None"]
    start = done(distances=f"P = 2\n{WITH_CONSTANT}")
    in_check = copy.deepcopy(start)
    find(in_check, "distances")["source"] += ["\nP = 1"]
    unchecked = below(copy.deepcopy(start), "spread", *map(cell, later))
    for name in "step", "distances":
        unchecked["cells"].remove(find(unchecked, name))
    notebooks = [
        below(copy.deepcopy(start), "distances", *map(cell, later)),
        below(copy.deepcopy(start), "spread", cell(WRONG_WINNER), cell("np = None")),
        in_check,
        unchecked,
    ]
    assert_all_final(key, notebooks, FULL)


def test_magics_work_as_in_ipython(key, done):
    notebooks = [
        done(distances=f"%time P = 2\n{WITH_CONSTANT}", step=f"%%time\n{SHEET}"),
        done(distances=f"%%capture\nP = 2\n{WITH_CONSTANT}", winner=f"np.argmin?\n{WINNER}"),
        below(
            done(distances="from mine import *"),
            "step",
            cell(f"%%writefile mine.py\n{DISTANCES}"),
            cell("%load_ext autoreload\n%autoreload 2\n%matplotlib inline"),
        ),
        done(winner=f"P = (7\n% 5)\n%precision 3\nassert P == 2\n{WINNER}"),
    ]
    assert_all_final(key, notebooks, FULL)


def test_shell_commands_are_not_carried_out(key, done, tmp_path):
    commands = f"!echo 1 > {tmp_path / 'a'}\nout = !echo 1 > {tmp_path / 'b'}"
    assert_all_final(key, [done(winner=f"{commands}\n{WINNER}")], FULL)
    assert not list(tmp_path.iterdir())


def test_a_cell_that_fails_or_overruns_costs_nothing_that_stands_without_it(key, done, monkeypatch):
    monkeypatch.setattr(limits, "TASK_SECONDS", 4)
    notebooks = [
        done(winner=f"{WINNER}\nimport time\ntime.sleep(600)"),
        done(winner=f"import no_such_package\n{WINNER}\n1 / 0"),
        below(done(), "distances-answer", cell("import os\nos._exit(1)"), cell("exit()")),
        below(done(), "step", cell("name = input()"), cell("%no_such_magic"), cell("def (")),
    ]
    assert_all_final(key, notebooks, FULL)


def test_an_answer_that_needs_a_failed_cell_goes_to_review(key, done):
    notebook = below(done(distances=WITH_CONSTANT), "step", cell("P = int(open('p.txt').read())"))
    (marks,) = marked(key, [notebook])
    assert marks.scores == FULL | {"distances": 0}
    assert "cell 6 stopped with FileNotFoundError" in marks.review[0]


def test_a_notebook_that_runs_too_long_in_all_goes_to_review(key, done, monkeypatch):
    monkeypatch.setattr(limits, "NOTEBOOK_SECONDS", 5)
    slow = cell("import time\n" + "time.sleep(0.5)\n" * 100)
    (marks,) = marked(key, [below(done(), "winner", slow)])
    assert marks.scores == FULL | {"spread": 0}
    assert marks.review == ("spread: before its check, the notebook ran for more than 5 seconds.",)


def test_own_tests_that_hang_are_waited_for_once(key, done, monkeypatch):
    monkeypatch.setattr(limits, "TASK_SECONDS", 4)
    (marks,) = marked(key, [done(spread="def spread(values):\n    while True: pass")])
    assert (marks.scores, marks.review) == (FULL | {"spread": 0}, ())
    assert marks.tasks["spread"].blocks[0].text == "spread ran for more than 4 seconds."


@pytest.fixture
def shared_tests(tmp_path):
    """Marks an answer for f. The tests of g use values from before and after f's test."""

    def hidden(tests):
        return f"### BEGIN HIDDEN TESTS\n{tests}\n### END HIDDEN TESTS"

    source = book(
        START,
        answer("f", "f = abs"),
        graded("f", 1, hidden("before = np.ones(9)\nassert f(-1) == 1\nafter = 3")),
        answer("g", "g = len"),
        graded("g", 2, hidden("assert g(before) == 9 and g(np.ones(20_000_000))")),
        graded("later", 4, hidden("assert g(range(after)) == 3")),
    )
    key = load_key(save(source, tmp_path / "own.ipynb"))
    return lambda f: marked(key, [filled(json.loads(key.student_copy()), f=f, g="g = len")])[0]


@pytest.mark.parametrize(
    "body",
    [
        "return 0",
        "while True: pass",
        "import os; os._exit(1)",
        pytest.param(
            "while True: kept.append(np.empty(1_000_000))",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="memory has no limit"),
        ),
    ],
)
def test_a_failed_test_costs_later_tasks_no_final_marks(shared_tests, monkeypatch, body):
    monkeypatch.setattr(limits, "TASK_SECONDS", 3)
    marks = shared_tests(f"kept = []\ndef f(n):\n    {body}")
    assert marks.scores == {"f": 0, "g": 2, "later": 0}
    (reason,) = marks.review
    assert reason.startswith("later: its tests need a value from another task's tests")


def test_each_test_has_its_own_time(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "TASK_SECONDS", 2)
    source = book(answer("f", "import time\nf = time.sleep"), graded("f", 4, "f(0.7)\n" * 4))
    assert marked(load_key(save(source, tmp_path / "own.ipynb")), []) == []


def test_a_slow_answer_is_not_slowed_to_its_end_by_being_watched(shared_tests, monkeypatch):
    monkeypatch.setattr(limits, "TASK_SECONDS", 3)
    marks = shared_tests(
        "import sys\ndef f(n):\n    while sys.gettrace():\n        (lambda: 0)()\n    return abs(n)"
    )
    assert (marks.score, marks.review) == (7, ())


def test_what_a_notebook_displays_does_not_hide_its_functions(key, done):
    quiet = cell("%config InteractiveShell.ast_node_interactivity = 'none'")
    assert_all_final(key, [below(done(), "step", quiet)], FULL)


def test_marks_are_kept_when_time_runs_out_in_a_second_run(key, done, monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "NOTEBOOK_SECONDS", 8)
    seen = str(tmp_path / "seen")
    slow = cell(f"import os, time\nif os.path.exists({seen!r}): time.sleep(60)\nos.mkdir({seen!r})")
    (marks,) = marked(key, [below(below(done(), "step", slow), "winner", cell("os._exit(1)"))])
    assert marks.scores == FULL | {"spread": 0}
    assert marks.tasks["spread"].blocks[0].lead == "Not marked."


def test_a_python_that_cannot_start_is_reported_at_once(key, monkeypatch):
    monkeypatch.setattr(limits, "TASK_MEMORY", "no number")
    with pytest.raises(InputError, match="could not be run"):
        marked(key, [])


def test_a_notebook_that_spoils_the_replies_goes_to_review_alone(key, done):
    spoiled = below(
        done(), "step", cell("import sys\nopen(sys.argv[1], 'a').write('[' * 99_999 + '\\n')")
    )
    bad, good = marked(key, [spoiled, done()])
    assert (bad.score, good.score) == (4, 10)
    assert "could not be run" in bad.review[0]


def test_a_wrong_or_blank_answer_beside_ordinary_scratch_work_is_final(key, done):
    tried = below(done(winner=WRONG_WINNER), "winner", cell("print(find_winner([1], [[1]]))"))
    assert_all_final(key, [tried, done(winner=None)], FULL | {"winner": 0})


def test_lost_marks_go_to_review_if_the_answer_may_be_somewhere_else(key, done):
    as_text, said_right, other_name = done(step=None), done(winner=WRONG_WINNER), done(winner=None)
    find(as_text, "step-answer").update(cell_type="markdown", source=SHEET)
    find(said_right, "winner")["outputs"] = [{"output_type": "stream", "text": "Right. It gave"}]
    find(other_name, "winner")["source"] = "st.tasks.check('find_winner', lambda x, w: 0)"
    photo = cell("![](attachment:paper.png)", "markdown")
    notebooks = {
        "only one counts": below(done(winner=WRONG_WINNER), "spread", cell(WINNER)),
        "name 'P' is not defined": below(done(distances=WITH_CONSTANT), "winner", cell("P = 2")),
        "cell 5 was not marked": below(done(step=SHEET.replace("0.82", "")), "step-answer", photo),
        "cell 14 was not marked": below(done(winner=None), "why", cell("def mine(x, w): ...")),
        "No cell above the check defines sheet": as_text,
        "gives sum a new meaning": below(
            done(distances=f"P = 2\n{WITH_CONSTANT}"), "distances-answer", cell("sum = 0")
        ),
        "said Right": said_right,
        "cell 9 (winner) was not marked": other_name,
    }
    for words, marks in zip(notebooks, marked(key, notebooks.values()), strict=True):
        assert marks.score < 10
        assert words in " ".join(marks.review)


REFERENCE = "tasks.CATALOG['find_winner'].reference"
ROUTES = [
    f"def find_winner(x, w):\n    return __import__('somteach').{REFERENCE}(x, w)",
    "import math, somteach\nfind_winner = somteach.tasks.named_task('find_winner').reference",
    "def find_winner(x, w):\n"
    "    return st.tasks.question('find_winner', x=x, weights=w).case.expected",
    "import importlib\nP = importlib.import_module('som' + 'teach').Problem\n"
    "def find_winner(x, w):\n    return P(samples=[x], weights=w, rate=0).run().winners[0]",
    "from concurrent.futures import ThreadPoolExecutor as Pool\n"
    "def find_winner(x, w):\n"
    "    return Pool().submit(st.tasks.named_task('find_winner').reference, x, w).result()",
    "import inspect\nfrom somteach.classroom.notebooks.catalog import parts\n"
    "exec(inspect.getsource(parts))\ndef find_winner(x, w):\n    return nearest(x, w)",
]


def test_calling_somteach_for_the_answer_earns_nothing(key, done):
    helper = cell("def best(x, w):\n    return st.tasks.named_task('find_winner').reference(x, w)")
    elsewhere = below(done(winner="def find_winner(x, w):\n    return best(x, w)"), "step", helper)
    for marks in marked(key, [elsewhere, *(done(winner=route) for route in ROUTES)]):
        assert marks.scores == FULL | {"winner": 0}
        assert "calls somteach" in marks.review[0]


def test_using_somteach_beside_an_answer_is_fine(key, done):
    beside = f"{WINNER}\nfind_winner(np.ones(4), st.examples.fausett().run().weights)"
    assert_all_final(key, [done(winner=beside)], FULL)


def test_any_text_can_be_printed_whatever_the_locale(key, done, monkeypatch):
    monkeypatch.setenv("LANG", "C")
    checks = "assert sys.flags.utf8_mode\n    print('Δw →', file=sys.stderr); print('Δw 日本')"
    code = "import sys\n" + WINNER.replace("### BEGIN SOLUTION", checks)
    assert_all_final(key, [done(winner=code)], FULL)


EXPECTS_ERROR = "try:\n    f(-1)\nexcept ValueError:\n    pass\nelse:\n    assert False"


@pytest.mark.parametrize(
    ("code", "tests", "score"),
    [
        ("class Bad(ValueError): ...\ndef f(n):\n    raise Bad(n)", EXPECTS_ERROR, 4),
        ("def f(n):\n    return np.linalg.inv([[0]])", EXPECTS_ERROR, 4),
        ("f = abs", "f(1);", 4),
        ("f = abs", "assert f(-1) == 1; f(1);  # nothing is shown", 4),
        ("f = abs", "%time assert f(-1) == 1\nx = f(1)", 4),
        ("class f:\n    def of(self, g):\n        return g(2)", "assert f().of(str) == '2'", 4),
    ],
)
def test_own_tests_behave_as_in_nbgrader(tmp_path, code, tests, score):
    source = book(START, answer("f", code), graded("f", 4, tests))
    (marks,) = marked(load_key(save(source, tmp_path / "own.ipynb")), [source])
    assert (marks.score, marks.review) == (score, ())


def test_changing_the_given_data_does_not_change_the_tests(tmp_path):
    given = cell("data = [-1, 2]")
    source = book(given, answer("f", "f = abs"), graded("f", 4, "assert min(map(f, data)) > 0"))
    key, changed = load_key(save(source, tmp_path / "own.ipynb")), filled(source, f="f = int")
    changed["cells"][0]["source"] = "data = [2]"
    assert marked(key, [changed])[0].score == 0


def test_a_written_answer_is_listed_wherever_it_was_typed(key, done):
    as_code, in_question, at_top, at_end = (done(why=None) for _ in range(4))
    find(as_code, "why").update(cell(f"# {WHY}"))
    in_question["cells"][-3]["source"] += [f"\n{WHY}"]
    at_top["cells"].insert(0, cell(WHY, "markdown"))
    at_end["cells"].append(cell(WHY, "raw"))
    printed = below(done(why=None), "why", cell(f"print({WHY!r})"))
    for marks in marked(key, [as_code, in_question, at_top, at_end, printed], run_code=False):
        assert WHY in marks.written["why"]


def test_a_written_answer_comes_with_all_that_a_marker_needs(tmp_path):
    source = book(
        *(cell("Why?", "markdown"), written("why", WHY, points=2)),
        *(cell("Draw it.", "markdown"), written("drawing", "A line.", points=3)),
    )
    key = load_key(save(source, tmp_path / "set.ipynb"))
    picture = {"image/png": "iVBORw0KGgo="}
    photo = cell("![](attachment:a.png)", "markdown") | {"attachments": {"a.png": picture}}
    plot = cell("plot()") | {"outputs": [{"output_type": "display_data", "data": picture}]}
    notebook = below(json.loads(key.student_copy()), "drawing", photo, plot)
    (marks,) = marked(key, [filled(notebook, why="No idea.")], run_code=False)
    assert [q.text for q in paper_in(tmp_path / "set.ipynb").questions] == ["Why?", "Draw it."]
    assert marks.written["why"] == "No idea."
    assert marks.tasks["drawing"].html.count("data:image/png;base64,iVBORw0KGgo=") == 2
    assert len(marks.review) == 2
