import json

import pytest
from exercise_books import RIGHT, WHY, as_bytes, cell, filled, find, save, solution
from sample_class import Course, marks, plain_roster, table, zipped

import somteach as st
from somteach.classroom.assigning import assign
from somteach.classroom.notebooks import marking
from somteach.cli import main


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path, plain_roster(4), save(solution(), tmp_path / "solutions/set.ipynb"))
    course.blank = (course.hw / "students/s01/set.ipynb").read_bytes()
    course.right = as_bytes(filled(json.loads(course.blank), **RIGHT))
    return course


def test_notebooks_are_found_by_content_and_bad_ones_explained(course):
    assert b"BEGIN SOLUTION" not in course.blank
    course.hand_in(
        {
            "s01/my som (2).ipynb.txt": course.right,
            "s01/set.ipynb": course.blank,
            "s02/set.ipynb": course.right[:200],
            "s03/set.ipynb": course.blank,
        }
    )
    grades = course.grade(run_code=True)
    assert list(marks(grades).values()) == [
        ("graded", "10"),
        *[("unreadable", "")] * 2,
        ("missing", ""),
    ]
    assert grades["s01"]["out_of"] == "10"
    assert "as it was handed out" in grades["s03"]["reason"]
    assert WHY in course.text("marking.html")


def test_code_that_was_not_run_leaves_a_provisional_score(course):
    course.hand_in({"s01.ipynb": course.right})
    row = course.grade()["s01"]
    assert (row["status"], row["score"]) == ("needs_review", "4")
    assert "--run-code" in row["reason"]


def saved_again(data):
    """The same cells after Jupyter has run them, with an empty one at the end."""
    notebook = json.loads(data)
    notebook["metadata"]["language_info"]["version"] = "3.12.1"
    notebook["cells"].append(cell(""))
    return as_bytes(notebook)


def test_running_or_saving_a_notebook_makes_no_new_answers(course):
    blank, right = saved_again(course.blank), saved_again(course.right)
    course.hand_in({"s01/a.ipynb": blank, "s02/a.ipynb": blank, "s03/a.ipynb": right})
    course.hand_in({"s02/b.ipynb": course.right, "s03/b.ipynb": course.right})
    found = list(marks(course.grade(run_code=True)).values())
    assert found[:3] == [("unreadable", ""), ("graded", "10"), ("graded", "10")]


def test_forgetting_run_code_takes_no_marks_away(course):
    course.hand_in({"s01.ipynb": course.right})
    course.grade(run_code=True)
    with pytest.raises(st.InputError, match="Give --run-code again"):
        course.grade()
    assert marks(table(course.out / "grades.csv"))["s01"] == ("graded", "10")


def test_a_score_set_before_the_code_was_run_goes_to_review(course):
    course.hand_in({"s01.ipynb": course.right})
    course.grade()
    assert "Most went wrong" not in course.text("report.html")
    course.enter("s01,total,5")
    row = course.grade(run_code=True)["s01"]
    assert (row["status"], row["score"]) == ("needs_review", "5")
    assert "computed one is 10. The work has changed since" in row["reason"]


def test_a_shell_command_beside_an_answer_costs_nothing(course):
    answers = RIGHT | {"step": RIGHT["step"] + "\nfiles = !ls"}
    course.hand_in({"s01.ipynb": as_bytes(filled(json.loads(course.blank), **answers))})
    assert course.grade()["s01"]["score"] == "4"


def test_a_fault_in_the_checker_does_not_stop_the_batch(course, monkeypatch):
    monkeypatch.setattr(marking, "judge_by_hand", lambda *_, **__: 1 / 0)
    course.hand_in({"s01.ipynb": course.right})
    assert "ZeroDivisionError" in course.grade()["s01"]["reason"]


def test_the_solution_among_the_submissions_is_no_student(course):
    course.hand_in({"ann.ipynb": course.right})
    course.hw = save(solution(), course.returned / "set.ipynb")
    assert list(course.grade()) == ["ann"]


@pytest.mark.parametrize(
    ("paths", "ids"),
    [
        (["class/ann/set.ipynb", "class/bo/week 1/set.ipynb"], ["ann", "bo"]),
        (["class/ann.ipynb", "class/bo.ipynb"], ["ann", "bo"]),
        (["ann/set.ipynb"], ["ann"]),
        (["ann/set_4_1_a.ipynb", "bo/set_4_1_a.ipynb"], ["ann", "bo"]),
        (["student01_501_88_set.ipynb"], ["501"]),
        (["Student 01_77_assignsubmission_file/set.ipynb"], ["77"]),
    ],
)
def test_without_a_roster_students_are_named_by_folder_or_file(course, tmp_path, paths, ids):
    (tmp_path / "all.zip").write_bytes(zipped(dict.fromkeys(paths, course.right)))
    places = [tmp_path / "solutions/set.ipynb", tmp_path / "all.zip", "--out", course.out]
    assert main(["grade", *map(str, places)]) == 0
    assert list(table(course.out / "grades.csv")) == ids


def test_a_notebook_with_other_questions_is_refused(course, tmp_path):
    changed = solution()
    changed["cells"][0]["source"] = "# Another set"
    with pytest.raises(st.InputError, match="other questions"):
        assign(save(changed, tmp_path / "set.ipynb"), tmp_path / "roster.csv", course.hw)


def test_a_fixed_test_regrades_the_code_and_keeps_the_written_marks(tmp_path):
    book = solution()
    find(book, "why")["metadata"]["nbgrader"]["points"] = 2
    right_tests = find(book, "spread")["source"]
    find(book, "spread")["source"] = right_tests.replace("9.75)", "9.75)\nassert spread([1]).size")
    course = Course(tmp_path, plain_roster(2), save(book, tmp_path / "set.ipynb"))
    blank = json.loads((course.hw / "students/s01/set.ipynb").read_bytes())
    plain_spread = "def spread(values):\n    return float(max(values) - min(values))"
    typed = {"why": "As $h_j$ says. <script>x</script>", "spread": plain_spread}
    answered = filled(blank, **RIGHT | typed)
    find(answered, "why")["attachments"] = {"a.png": {"image/png": "AAAA"}}
    course.hand_in({"s01.ipynb": as_bytes(answered)})
    assert "why: It needs a marker." in course.grade(run_code=True)["s01"]["reason"]
    page = json.loads(course.text("marking.html").split('id="data">')[1].split("</script>")[0])
    why = page["questions"][-1]
    assert "Why do neighbors move?" in why["wording"]
    assert WHY in why["model"]
    for part in ("<msub>", "&lt;script&gt;", "data:image/png;base64,AAAA"):
        assert part in why["answers"][0]["html"]
    course.enter("s01,why,2")
    assert course.grade(run_code=True)["s01"]["score"] == "9"
    assert "Not yet" not in course.text("feedback/s01.html")
    find(book, "spread")["source"] = right_tests
    assign(save(book, tmp_path / "set.ipynb"), tmp_path / "roster.csv", course.hw)
    assert marks(course.grade(run_code=True))["s01"] == ("graded", "12")
    assert "why: 2 out of 2" in course.text("feedback/s01.html")


def test_a_photo_beside_a_notebook_may_be_its_written_answer(tmp_path):
    book = solution()
    find(book, "why")["metadata"]["nbgrader"]["points"] = 2
    course = Course(tmp_path, plain_roster(1), save(book, tmp_path / "set.ipynb"))
    blank = json.loads((course.hw / "students/s01/set.ipynb").read_bytes())
    answers = {name: text for name, text in RIGHT.items() if name != "why"}
    course.hand_in({"s01/a.ipynb": as_bytes(filled(blank, **answers)), "s01/b.pdf": b"%PDF-1.7"})
    assert "why: It needs a marker." in course.grade(run_code=True)["s01"]["reason"]


def test_without_a_roster_a_student_is_dropped_only_on_request(course, tmp_path):
    course.hw = tmp_path / "solutions/set.ipynb"
    course.hand_in({"ann.ipynb": course.right, "bo.ipynb": course.right})
    course.grade()
    (course.returned / "bo.ipynb").unlink()
    with pytest.raises(st.InputError, match="the row bo,total,missing"):
        course.grade()
    course.enter("bo,total,missing")
    assert marks(course.grade())["bo"] == ("missing", "")


def test_a_folder_named_with_a_space_does_not_stop_a_class_without_a_roster(course):
    (course.folder / "all.zip").write_bytes(
        zipped({" /ann.ipynb": course.right, "bo.ipynb": course.right})
    )
    solution_file, work = course.folder / "solutions/set.ipynb", course.folder / "all.zip"
    assert main(["grade", str(solution_file), str(work), "--out", str(course.out)]) == 0
    assert len(table(course.out / "grades.csv")) == 2
