"""A paper of several questions: its page, what comes back, and the pages that are made of it."""

import base64
import gzip
import io
import json
import multiprocessing
import os
import re
from functools import partial

import pytest
from PIL import Image
from sample_class import PAPER, PaperCourse, marks, text_of, zipped

import somteach as st
from somteach.classroom import parallel
from somteach.classroom.assigning import assign
from somteach.core import limits


@pytest.fixture
def course(tmp_path):
    return PaperCourse(tmp_path)


def by_question(row):
    return row["som (7)"], row["som-2 (2.8)"], row["why (4.2)"]


def page_data(course):
    page = (course.hw / "homework.html").read_text(encoding="utf-8")
    return page, json.loads(re.search(r'id="data">(.*?)</script>', page)[1])


def answer_file(course, id_, answers, **changes):
    content = {"format": 1, "paper": page_data(course)[1]["paper"], "id": id_, "answers": answers}
    text = json.dumps(content | changes).replace("<", "\\u003c")
    return f'<script type="application/json" id="somteach-answers">{text}</script>'


def photo(size=(4000, 3000), turned=False):
    saved, exif = io.BytesIO(), Image.Exif()
    exif[0x0112] = 6 if turned else 1  # the orientation, as a phone that is held upright writes it
    Image.new("RGB", size, "ivory").save(saved, "JPEG", exif=exif)
    return saved.getvalue()


def test_each_question_has_its_own_variants(course):
    variants = {path.read_text() for path in course.hw.glob("key/s0?/*.toml")}
    assert len(variants) == 3 * 2
    assert {path.name for path in (course.hw / "students/s01").iterdir()} == {
        "question.html",
        *(f"{id_}.{format}" for id_ in ("som", "som-2") for format in ("csv", "xlsx")),
    }


@pytest.mark.parametrize("start", [None, "spawn"])  # macOS and Windows spawn
def test_several_processes_give_the_same_files_as_one(tmp_path, monkeypatch, start):
    pool = partial(parallel.ProcessPoolExecutor, mp_context=multiprocessing.get_context(start))
    monkeypatch.setattr(parallel, "ProcessPoolExecutor", pool)
    found = []
    for name, fewest in [("one", 1000), ("several", 1)]:
        monkeypatch.setattr(parallel, "FEWEST_JOBS", fewest)
        (tmp_path / name).mkdir()
        course = PaperCourse(tmp_path / name)
        course.grade_zip({"s02/som.csv": course.sheet("s01/som"), "s03/a.jpg": photo((40, 30))})
        files = [*course.hw.rglob("*.*"), *course.out.rglob("*.html"), course.out / "grades.csv"]
        found.append({path.relative_to(course.folder): path.read_bytes() for path in files})
    assert found[0] == found[1]


def test_a_process_that_dies_is_reported_plainly():
    with pytest.raises(st.InputError, match="was stopped, perhaps for lack of memory"):
        parallel.in_parallel(os._exit, [(1,)] * parallel.FEWEST_JOBS)


@pytest.mark.parametrize("text", ["{", "{}", '{"format": 2}'])
def test_a_damaged_record_of_the_assignment_is_named(course, text):
    (course.hw / "key/assignment.json").write_text(text)
    with pytest.raises(st.InputError, match=r"assignment\.json is damaged"):
        course.grade_zip({"s01/som.csv": "step,unit"})


def test_the_page_holds_no_answer_name_id_or_secret(tmp_path):
    people = [(f"770123{n:02}", f"Zyx Wvu{n:02}", f"zw{n:02}@example.org") for n in range(30)]
    course = PaperCourse(tmp_path, text_of([("id", "name", "email"), *people]))
    page, data = page_data(course)
    unpacked = gzip.decompress(base64.b64decode(data["questions"])).decode()
    for private in ("770123", "Wvu0", "example.org", "neighbors can part", "for the tests"):
        assert private not in page + unpacked
    answers = {str(cell) for row in course.rows("77012300/som")[1:] for cell in row[2:]}
    telling = {answer for answer in answers if re.fullmatch(r"\d\.\d[1-9]", answer)}
    variants = json.dumps([question["variants"] for question in json.loads(unpacked)])
    assert len(telling) > 5
    assert telling.isdisjoint(re.findall(r"\d\.\d+", variants))
    assert (len(data["codes"]), list(data["codes"])) == (60, sorted(data["codes"]))
    assert len(page) < 50_000


def test_wording_and_points_may_change_but_not_the_problems(course, tmp_path):
    def assign_again(text):
        (tmp_path / "paper.toml").write_text(text, encoding="utf-8")
        assign(tmp_path / "paper.toml", tmp_path / "roster.csv", course.hw)

    course.answer_all("s01")
    assign_again(PAPER.replace("points = 7", "points = 13").replace("shrink", "fall"))
    assert "fall?" in (course.hw / "exam.html").read_text(encoding="utf-8")
    row = course.grade()["s01"]
    assert (row["score"], row["out_of"]) == ("15.8", "20")
    for old, new in [('"fausett"', '"lvq1"'), ('"why"', '"how"')]:
        with pytest.raises(st.InputError, match="students may be working on it"):
            assign_again(PAPER.replace(old, new))


def test_a_file_finds_its_question_by_name_or_by_its_title(course):
    titles = (course.hw / "students/s02/som-2.csv").read_text().partition("step")[0]
    course.hand_in(
        {
            "s01/HW2 SOM-2 final.csv": course.sheet("s01/som-2"),
            "s01/som (1).csv": course.sheet("s01/som"),
            "Book1.csv": titles + course.sheet("s02/som-2"),
            "s03/answers.csv": course.sheet("s03/som"),
        }
    )
    grades = course.grade()
    assert [by_question(row) for row in grades.values()][:2] == [
        ("7", "2.8", "0"),
        ("0", "2.8", "0"),
    ]
    assert [row["status"] for row in grades.values()] == ["graded", "graded", "unreadable"]
    assert "does not say which question" in grades["s03"]["reason"]


def test_an_ods_sheet_is_marked(course):
    def row(cells):
        cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        return f"<table:table-row>{''.join(map(cell.format, cells))}</table:table-row>"

    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="A">{"".join(map(row, course.rows("s01/som")))}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    files = {"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": content}
    course.hand_in({"s01/som.ods": zipped(files | {"META-INF/manifest.xml": "<manifest/>"})})
    assert marks(course.grade())["s01"] == ("graded", "7")


def test_an_answer_file_is_found_by_the_id_in_it(course):
    _, first, second, *_ = course.rows("s02/som")
    typed = {"1": {"unit 1, distance": str(first[2]), "unit 2, distance": str(second[2])}}
    course.hand_in({"download.html": answer_file(course, "S02", {"som": typed, "why": " "})})
    assert marks(course.grade())["s02"] == ("graded", "0.5")


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"paper": "0"}, "answers another homework"),
        ({"format": 2}, "later release"),
        ({"answers": 3}, "is damaged"),
        ({"answers": {"som": {"9": {"winner": "1"}}}}, "has step 9"),
        ({"answers": {"som": "text"}}, "a.html"),
        ({"answers": {"som": {}, "why": ""}}, "no answers"),
    ],
)
def test_a_bad_answer_file_gets_no_mark_and_a_reason(course, changes, reason):
    content = answer_file(course, "s01", changes.pop("answers", {"why": "So."}), **changes)
    course.hand_in({"s01/a.html": content, "s02/a.html": page_data(course)[0]})
    grades = course.grade()
    assert [row["status"] for row in grades.values()] == ["unreadable", "unreadable", "missing"]
    assert reason in grades["s01"]["reason"]


def test_a_photo_is_shown_upright_beside_its_students_key_and_can_be_marked(course):
    course.answer_all("s01")
    (course.returned / "s01/som.csv").unlink()
    course.hand_in({"s01/som.jpg": photo(turned=True), "s02/Student 02.pdf": b"%PDF-1.7"})
    course.grade()
    answers, files = course.on_marking_page("som")
    source = re.search(r'base64,([^"]*)', files[answers["s01"]["files"][0]])[1]
    assert Image.open(io.BytesIO(base64.b64decode(source))).size == (1200, 1600)
    assert all(str(row[2]) in answers["s01"]["key"] for row in course.rows("s01/som")[1:])
    link = re.search(r'href="(.*?)"', files[answers["s02"]["files"][0]])[1]
    assert (course.out / link).read_bytes() == b"%PDF-1.7"
    assert "Student 0" not in course.text("marking.html")
    course.enter("s01,som,6", "s01,why,4", "s02,som,1", "s02,som-2,1", "s02,why,1")
    assert list(marks(course.grade()).values())[:2] == [("graded", "12.8"), ("graded", "3")]


def test_swapped_work_is_not_printed_on_the_others_feedback(course):
    course.hand_in(
        {
            "s01/som.csv": course.sheet("s02/som"),
            "s02/som.csv": course.sheet("s01/som"),
            "s03/a.html": answer_file(course, "s01", {"why": "Mine."}),
        }
    )
    grades = course.grade()
    assert {row["status"] for row in grades.values()} == {"needs_review"}
    assert "carries the id of Student 01" in grades["s03"]["reason"]
    for id_, other in [("s01", "s02"), ("s02", "s01")]:
        page = course.text(f"feedback/{id_}.html").partition("<body>")[2]
        assert not [row for row in course.rows(f"{other}/som")[1:] if f"{row[2]} " in page]
    assert "Student 0" not in course.text("marking.html")


def test_final_feedback_does_not_ask_for_another_try(course):
    header, *rows = course.rows("s02/som")
    wrong = [[*row[:2], f"{float(row[2]) + 0.13 * n:.2f}", *row[3:]] for n, row in enumerate(rows)]
    course.hand_in(
        {
            "s01/som.csv": text_of(course.rows("s01/som")[:5]),
            "s02/som.csv": text_of([header, *wrong]),
        }
    )
    course.grade()
    pages = course.text("feedback/s01.html") + course.text("feedback/s02.html")
    assert "Unfinished." in pages
    assert "more to fix" in pages
    assert not re.search("so far|check again", pages)


def test_the_report_lists_everyone_and_counts_a_blank_step_as_not_right(course):
    course.hand_in({"s01/som.csv": text_of(course.rows("s01/som")[:5])})
    course.grade()
    report = re.sub(r"<.*?>", " ", course.text("report.html"))
    text = " ".join(report.split())
    assert "Step 2 0 (0%) Step 3 1 (100%) Step 4 1 (100%)" in text
    assert "Student 01 (s01) graded 3.5 3.5 0 0 Student 02 (s02) missing" in text


def test_typed_text_from_a_site_reaches_the_marker_as_text(course):
    typed = "<p>It <b>shrinks</b></p><p>as x &lt; 1</p>"
    course.hand_in({"Student 01_7_assignsubmission_onlinetext/onlinetext.html": typed})
    course.grade()
    assert "It shrinks as x &lt; 1" in course.on_marking_page("why")[0]["s01"]["html"]


def test_a_problem_too_large_for_the_form_is_still_set_on_sheets(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PRACTICE_FIGURES", 5)
    course = PaperCourse(tmp_path)
    assert not (course.hw / "homework.html").exists()
    assert (course.hw / "students/s01/som.csv").exists()
