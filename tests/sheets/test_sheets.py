"""Sheets as people save and type them."""

import io
import json
from array import array
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import somteach as st
from somteach.core import limits
from somteach.files.writing import xlsx_bytes
from somteach.sheets.files import blank_rows, read_sheet

PROBLEM = st.Problem(samples=[[1, -1], [0, 0]], weights=[[0, 0.2], [0.6, -0.4]], rate=0.5)
CLEAN = """\
step,unit,distance,winner,w1,w2
1,1,2.44,,,
1,2,0.52,x,0.8,-0.7
2,1,0.04,x,0,0.1
2,2,1.13,,,
"""
MEANT = {
    (1, 1, "distance"): 2.44,
    (1, 2, "distance"): 0.52,
    (1, 2, "winner"): 2,
    (1, 2, "w1"): 0.8,
    (1, 2, "w2"): -0.7,
    (2, 1, "distance"): 0.04,
    (2, 2, "distance"): 1.13,
    (2, 1, "winner"): 1,
    (2, 1, "w1"): 0,
    (2, 1, "w2"): 0.1,
}
HEADER, *LINES = CLEAN.splitlines()


def read(source, problem=PROBLEM):
    return {place[:3]: f.value for place, f in read_sheet(source, problem).figures.items()}


def with_winners(*marks):
    rows = [line.split(",") for line in LINES]
    marked = (",".join([*r[:3], mark, *r[4:]]) for r, mark in zip(rows, marks, strict=True))
    return "\n".join([HEADER, *marked])


def workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["My notes"])
    sheet = book.create_sheet()
    for line in CLEAN.splitlines():
        sheet.append([float(c) if c[-1:].isdigit() and c[0] != "w" else c for c in line.split(",")])
    book.save(file)
    return file.getvalue()


SAME = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "Unicode text": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "a BOM": CLEAN.encode("utf-8-sig"),
    "Windows text under a title": ("Übung 3\nUnit,Neural networks\n\n" + CLEAN).encode("cp1252"),
    "a workbook": workbook(),
    "capitals and empty rows": CLEAN.upper().replace("\n", "\n,,,\n\n"),
    "any order": "\n".join([HEADER, *reversed(LINES)]),
    "the step once": CLEAN.replace("\n1,2", "\n,2").replace("\n2,2", "\n,2"),
    "words": CLEAN.replace("\n1,", "\nStep 1,Unit ") + "Checked by me,,,\n",
    "a header for each step": CLEAN.replace("\n2,1", f"\n{HEADER}\n2,1"),
    "other figures": CLEAN.replace("0.8,-0.7", "4/5,−.7").replace("0.52", "0.16 + 0.36 = 0.52"),
    "dashes": CLEAN.replace(",,,", ",-,same,—"),
    "other headings": CLEAN.replace(HEADER, "Iteration,Neuron,d²,BMU,Weight 1,w₂ (new)"),
    "ticks": with_winners("", "✓", "*", ""),
    "yes and no": with_winners("no", "Yes", "TRUE", "FALSE"),
    "ones and zeros": with_winners("0", "1", "1", "0"),
    "ones": with_winners("", "1", "1", ""),
    "numbers in the first row": with_winners("2", "", "1", ""),
    "numbers in every row": with_winners("2", "2", "unit 1", "1"),
    "a row a step": "step,d1,d2,winner,w1,w2\n1,2.44,.52,2,.8,-.7\n2,.04,1.13,1,0,.1\n",
    "a column a weight": "step,d1,d2,winner,w11,w12,w21,w22\n1,2.44,.52,2,,,.8,-.7\n"
    "2,.04,1.13,1,0,.1,,\n",
    "vectors": "step|unit|distance|winner|weights\n1|1|2.44||\n1|2|.52|x|(0.8, -0.7)\n"
    "2|1|.04|x|[0 .1]\n2|2|1.13||\n",
    "typed with spaces": """
        step  unit  distance  winner  w1   w2
        1     1     2.44
        1     2     0.52      x       0.8  -0.7
        2     1     0.04      x       0    0.1
        2     2     1.13
    """,
    "rows": [line.split(",") for line in CLEAN.splitlines()],
    "a data frame": pd.read_csv(io.StringIO(CLEAN)),
    "an indexed data frame": pd.read_csv(io.StringIO(CLEAN)).set_index(["step", "unit"]),
    "a dict of steps": {
        1: {"distances": [2.44, 0.52], "winner": 2, "weights": [0.8, -0.7], "h": ...},
        2: {"distances": "0.04 1.13", "winner": "1", "weights": {1: np.array([0, 0.1])}},
    },
    "a dict of parts": {
        "distances": [[2.44, 0.52], [0.04, 1.13]],
        "winners": [2, 1],
        1: {"weights": [None, [0.8, -0.7]]},
        "weights": [[0, 0.1], [..., ...]],
    },
}


@pytest.mark.parametrize("form", SAME)
def test_every_form_of_a_sheet_gives_the_same_figures(form):
    assert read(SAME[form]) == MEANT


def test_titles_are_kept():
    assert read_sheet("Student id: 00417\n\n" + CLEAN, PROBLEM).titles == [["Student id: 00417"]]


def test_steps_may_count_within_epochs():
    problem = PROBLEM.replace(epochs=3)
    assert read("epoch,step,unit,w1\n2,1,1,5\n3,6,1,7\n", problem) == {
        (3, 1, "w1"): 5,
        (6, 1, "w1"): 7,
    }
    assert read("epoch,unit,w1\n2,1,5\n", problem) == {(4, 1, "w1"): 5}


@pytest.mark.parametrize(
    "header",
    [
        "step,d1,d2,cluster",
        "t,D(1),D(2),J",
        "Iteration,d1²,d2²,Neuron",
        "step,distance to unit 1,distance to unit 2,winning cluster",
    ],
)
def test_beside_a_column_for_each_unit_the_unit_named_is_the_winner(header):
    report = st.check(PROBLEM, f"{header}\n1,2.44,0.52,2\n2,0.04,1.13,1\n")
    assert [cell.verdict for cell in report.cells if cell.verdict != "blank"] == ["correct"] * 6


def test_d2_alone_is_the_squared_distance():
    assert read(CLEAN.replace("distance", "d2").replace("unit", "cluster")) == MEANT


@pytest.mark.parametrize("root", ["√2/2", "1/√2", "1/sqrt(2)", "√(1/2)", "0.5√2"])
def test_a_root_is_the_same_number_on_a_sheet_as_in_a_problem(root):
    problem = st.Problem(samples=f"{root} 0", weights="0 0; 5 5", rate=1)
    assert problem.samples[0, 0] == pytest.approx(0.5**0.5)
    for sheet in (f"step,unit,w1\n1,1,{root}\n", f"step;unit;weights\n1;1;({root}, 0)\n"):
        assert st.check(problem, sheet).ok
        assert read(sheet, problem)[1, 1, "w1"] == pytest.approx(0.5**0.5)


def test_a_solutions_json_is_a_sheet():
    assert st.check(PROBLEM, json.loads(st.solve(PROBLEM).render("json"))).complete


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (CLEAN + "3,1,0.5,,,\n", "row 6 has step 3, but the problem has 2 steps"),
        (CLEAN + "2,3,0.5,,,\n", "has unit 3, but the problem has 2 units"),
        ("step,unit,distance\n1,0,2.44\n1,1,0.52\n", "units are counted from 1"),
        ("step,winner\n1,1\n2,0\n", "counted from 1"),
        ("step,unit,w0,w1\n1,2,.8,-.7\n", "counted from 1"),
        ("step,unit,w3\n1,2,.8\n", "2 weights a unit"),
        (CLEAN + LINES[0], "row 6 is a duplicate: step 1, unit 1 is already in row 2"),
        (CLEAN.replace(".", ","), "decimal commas"),
        ("\n".join(LINES), "no header row"),
        ("unit,distance\n1,2.44\n", "no step column"),
        ("step,distance\n1,2.44\n", "which unit"),
        ("step,unit,w1,W 1\n1,2,.8,.8\n", "two columns"),
        ("step,unit,d1,d2,winner\n1,1,2.44,.52,2\n", "'unit' and 'winner'"),
        ("step,unit,d1,d2\n1,1,1,1.44\n1,2,.16,.36\n", "duplicate"),
        ({1: {"winner": 0}}, "counted from 1"),
        ({1: {"distances": [1]}}, "1 item, but needs one for each of 2 units"),
        ({1: {"wieghts": [1, 2]}}, "Did you mean 'weights'"),
        ({1: {"weights": [1, 2]}}, "no winner"),
        ({"winner": 2}, "name the step"),
        ({1: {"weights": {2: [1]}}}, "Step 1, unit 2: .weights. has 1 item"),
        ({1: {"weights": [1, 2], "winner": [2]}}, "where the number of a unit belongs"),
        ({"steps": 3, "weights": [], "clusters": []}, "Give a list"),
        (3.5, "not an answer sheet"),
        (b" " * (limits.SHEET_BYTES + 1), "too large"),
    ],
    ids=lambda value: str(value)[:24] if isinstance(value, str) else "",
)
def test_a_sheet_that_does_not_fit_gets_a_message_that_names_the_cause(source, cause):
    with pytest.raises(st.InputError, match=cause):
        read(source)


@pytest.mark.parametrize(
    ("text", "cause"), [("2-Jan", "is a date"), ("=1+1.44", "never run"), ("0.5²", "not a number")]
)
def test_an_unreadable_cell_names_its_cause_and_the_rest_is_checked(text, cause):
    report = st.check(PROBLEM, CLEAN.replace("2.44", text))
    assert [cell.verdict for cell in report.cells] == ["unreadable"] + ["correct"] * 9
    assert cause in report.review[0]


def test_one_winner_in_a_batch_step_is_not_taken_for_the_first_samples():
    with pytest.raises(st.InputError, match="an item for each sample"):
        st.check(st.examples.batch(), {1: {"winner": 1}})


def test_only_art1_can_have_no_winner():
    full = st.examples.art1().replace(shape=[1])
    assert st.check(full, {"winners": [1, "none"]}).ok
    assert not st.check(full, "step,winner\n1,none\n").ok
    assert st.check(st.examples.batch(), {1: {"winners": ["none"]}}).review


def test_a_blank_sheet_too_long_to_fill_in_is_refused_but_some_steps_are_not():
    problem = PROBLEM.replace(steps=1_000_000)
    with pytest.raises(st.InputError, match="fewer steps"):
        blank_rows(problem)
    assert [row[:2] for row in blank_rows(problem, [999_999])[1:]] == [[999_999, 1], [999_999, 2]]


@pytest.mark.parametrize(("yes", "no"), [("✓", "✗"), ("✔️", "x"), ("✅", "❌"), ("W", "L")])
def test_a_sign_for_the_losers_is_not_a_second_winner(yes, no):
    sheet = read_sheet(f"step,unit,winner\n1,1,{no}\n1,2,{yes}\n", st.examples.fausett())
    assert [(place.unit, figure.fault) for place, figure in sheet.figures.items()] == [(2, "")]


@pytest.mark.parametrize("name", ["sheet-1.csv", "sheet-1.xlsx"])
def test_the_stored_sheets_open(name):
    report = st.check(st.examples.three_inputs(), Path(__file__).parents[1] / "stored" / name)
    assert len(report.cells) == 24
    assert [(c.step, c.unit, c.written) for c in report.cells if not c.accepted] == [(4, 1, 1.43)]


def test_a_percentage_is_a_share():
    figures = read_sheet("step;unit;h\n1;1;50%\n1;2;12,5 %\n", st.examples.fausett()).figures
    assert [(f.value, f.decimals) for f in figures.values()] == [(0.5, 2), (0.125, 3)]


def test_rows_that_a_spreadsheet_kept_in_one_column_are_read():
    lines = ["step,unit,distance", '1,1,"1,86"', "1,2,0.98"]
    figures = read_sheet(xlsx_bytes([line] for line in lines), st.examples.fausett()).figures
    assert [figure.value for figure in figures.values()] == [1.86, 0.98]
    with pytest.raises(st.InputError, match="row 2 has all its columns in the first"):
        read_sheet(xlsx_bytes([[lines[0]], ["1,1,", "1,86"]]), st.examples.fausett())


@pytest.mark.parametrize(
    "answers",
    [
        [{"step": 2, "winner": 1}],
        {"steps": [{"step": 2, "winner": 1}]},
        {2: {"sample": 2, "rate": 0.5, "winner": 1}},
        pd.DataFrame({"step": [2], "winner": [1]}),
        pd.DataFrame({"step": [2], "winner": [1]}).set_index("step"),
    ],
)
def test_a_dict_in_a_list_may_name_its_step(answers):
    assert read(answers) == {(2, 1, "winner"): 1}


def test_the_steps_of_a_solutions_json_are_a_sheet():
    assert st.check(PROBLEM, json.loads(st.solve(PROBLEM).render("json"))["steps"]).complete


@pytest.mark.filterwarnings("ignore:the matrix subclass")
def test_any_array_is_read_as_its_lists():
    final = PROBLEM.run().weights
    assert read({"weights": np.matrix(final)}) == read(np.matrix(final)) == read(final.tolist())
    assert read({1: {"distances": array("d", [2.44, 0.52])}})[1, 2, "distance"] == 0.52
    masked = np.ma.array([2.44, 0.52], mask=[True, False])
    assert read({1: {"distances": masked}}) == {(1, 2, "distance"): 0.52}


def test_a_vector_of_question_marks_is_blank():
    assert read({1: {"weights": "(?, ?)"}}) == {}
