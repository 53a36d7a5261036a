import io
import shutil
import zipfile
from decimal import Decimal

import openpyxl
import pytest
from by_hand import BY_HAND
from PIL import Image
from sample_class import (
    Course,
    canvas_gradebook,
    marks,
    moodle_worksheet,
    plain_roster,
    table,
    text_of,
    with_slip,
    zipped,
)

import somteach as st
from somteach.checking import solution_rows
from somteach.classroom.marking import papers
from somteach.core import limits

FULL, NONE = ("graded", "100"), ("missing", "")
ONE_CELL_OFF = ("graded", "96.43")  # 27 of 8 distances, 4 winners and 16 weights


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


def test_every_honest_habit_gets_full_marks_and_a_slip_costs_one_cell(tmp_path):
    course = Course(tmp_path, plain_roster(40))
    habits = [{}, {"carry": 2}, {"carry": 3}, {"places": 4}]
    for n in range(1, 41):
        rows = course.rows(f"s{n:02}", **habits[n % 4])
        course.hand_in({f"s{n:02}/sheet.csv": text_of(with_slip(rows) if n > 32 else rows)})
    assert list(marks(course.grade()).values()) == [FULL] * 32 + [ONE_CELL_OFF] * 8
    assert course.text("grades.csv").startswith("id,name,status,score,out_of,")


def replaced_by(values):
    return lambda *_: Decimal(next(values))


@pytest.mark.parametrize("repeats", ["full", "nothing"])
@pytest.mark.parametrize("shortcut", ["zeros", "whole numbers", "copied"])
def test_skipping_the_work_earns_under_a_quarter(tmp_path, shortcut, repeats):
    course = Course(tmp_path, plain_roster(12))
    (course.hw / "marking.toml").write_text(f'repeats_cost = "{repeats}"')
    for id_ in table(tmp_path / "roster.csv"):
        header, *rows = course.rows(id_, places=0 if shortcut == "whole numbers" else 2)
        if shortcut == "zeros":
            rows = [[*row[:2], 0, "x" * (row[1] == 1), "", 0, 0, 0, 0] for row in rows]
        if shortcut == "copied":
            samples = st.load(course.hw / f"key/{id_}.toml").samples.tolist()
            coming = replaced_by(value for x in [*samples[1:], samples[0]] for value in x)
            header, *rows = course.rows(id_, update=coming)
        course.hand_in({f"{id_}.csv": text_of([header, *rows])})
    grades = course.grade().values()
    assert max(float(row["score"]) for row in grades) < 25
    assert {row["status"] for row in grades} == {"needs_review"}


@pytest.mark.parametrize("name", BY_HAND)
def test_any_example_can_be_set_and_its_solution_gets_full_marks(tmp_path, name):
    course = Course(tmp_path, plain_roster(2), name)
    course.hand_in({"s01.csv": text_of(solution_rows(st.load(course.hw / "key/s01.toml")))})
    assert marks(course.grade()) == {"s01": FULL, "s02": NONE}


def test_a_renamed_sheet_is_found_by_its_folder_or_the_id_in_it(tmp_path):
    course = Course(
        tmp_path, text_of([("id", "name"), *((i, "A") for i in ("1", "s02", "s03", "s04", "s05"))])
    )
    workbook = openpyxl.load_workbook(course.hw / "students/s03/sheet.xlsx")
    for r, row in enumerate(course.rows("s03"), 2):
        for c, value in enumerate(row, 1):
            workbook.active.cell(r, c, value)
    workbook.save(course.returned / "my som (2).xlsx")
    course.hand_in(
        {
            "sheet-1.csv": "Student id: s02,,,\n" + course.sheet("s02"),
            "week 1/S04/anything.txt": course.sheet("s04"),
            "homework_s05.zip": zipped({"mine/sheet.csv": course.sheet("s05")}),
        }
    )
    assert list(marks(course.grade()).values()) == [NONE, FULL, FULL, FULL, FULL]


def test_two_sheets_go_to_review_only_if_their_answers_differ(course):
    course.hand_in(
        {
            "s01/sheet.csv": course.sheet("s01"),
            "s01/sheet-1.csv": text_of(with_slip(course.rows("s01"))),
            "s02/sheet.csv": course.sheet("s02"),
            "s02/copy.csv": text_of(course.rows("s02"), ";"),
            "s02/sheet.xlsx": (course.hw / "students/s02/sheet.xlsx").read_bytes(),
            "s02/working.jpg": b"\xff\xd8\xff",
            "s03/sheet.csv": course.sheet("s03"),
            "s03/final.xlsx": b"PK\x03\x04 cut short",
        }
    )
    grades = course.grade()
    assert [row["status"] for row in grades.values()] == ["needs_review", "graded", "needs_review"]
    assert "s01/sheet-1.csv and s01/sheet.csv" in grades["s01"]["reason"]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("IMG_1.jpg", b"\xff\xd8\xff\xe0\0", "a photo"),
        ("sheet.csv", b"", "empty"),
        ("onlinetext.html", b"<p>Sorry, it is late.</p>", "a web page"),
        ("sheet.xlsx", b"PK\x03\x04\0\0", "damaged"),
        ("sheet.ipynb", b'{"cells": [{"cell_ty', "sheet.ipynb"),
        ("sheet.csv", None, "no answers"),
        ("mine.zip", zipped({"../sheet.csv": "x"}), "outside the zip"),
    ],
)
def test_a_bad_file_is_unreadable_with_its_reason_and_the_batch_goes_on(
    course, name, content, reason
):
    blank = (course.hw / "students/s01/sheet.csv").read_bytes()
    course.hand_in(
        {f"s01/{name}": blank if content is None else content, "s02.csv": course.sheet("s02")}
    )
    grades = course.grade()
    assert marks(grades) == {"s01": ("unreadable", ""), "s02": FULL, "s03": NONE}
    assert reason in grades["s01"]["reason"]
    assert reason in course.text("feedback/s01.html")


def test_a_fault_in_the_checker_does_not_stop_the_batch(course, monkeypatch):
    monkeypatch.setattr(papers, "check", lambda *_, **__: 1 / 0)
    course.hand_in({"s01.csv": course.sheet("s01")})
    assert "ZeroDivisionError" in course.grade()["s01"]["reason"]


def test_numbers_are_read_as_they_were_meant(course):
    styles = [
        lambda n: str(n).replace(".", ","),
        lambda n: str(n).removeprefix("0"),
        lambda n: f"{n * 100:.0f}/100" if n else "−0",
    ]
    for id_, style in zip(("s01", "s02", "s03"), styles, strict=True):
        rows = [
            [style(c) if isinstance(c, Decimal) else c for c in row] for row in course.rows(id_)
        ]
        course.hand_in({f"{id_}.csv": text_of(rows)})
    assert set(marks(course.grade()).values()) == {FULL}


def test_a_column_with_an_unknown_heading_is_not_silently_lost(course):
    course.hand_in({"s01.csv": course.sheet("s01").replace("distance", "Abstand")})
    row = course.grade()["s01"]
    assert row["status"] == "needs_review"
    assert "'Abstand' was not read" in row["reason"]


def test_the_results_need_a_folder_of_their_own(course):
    course.out = course.returned
    with pytest.raises(st.InputError, match="folder of their own"):
        course.grade()


def test_a_fraction_that_became_a_date_is_named_and_reviewed(course):
    rows = course.rows("s01")
    rows[1][2] = "2-Jan"
    course.hand_in({"s01.csv": text_of(rows)})
    row = course.grade()["s01"]
    assert (row["status"], row["score"]) == ("needs_review", "96.43")
    assert "unreadable" in row["reason"]
    assert "'2-Jan' is a date" in row["reason"]


def test_an_id_without_its_zeros_is_suggested_and_never_guessed(tmp_path):
    course = Course(tmp_path, "id,name\n00417,Student 01\n")
    course.hand_in({"417.csv": course.sheet("00417"), "notes.txt": "hello"})
    grades = course.grade()
    assert marks(grades) == {"00417": NONE}
    assert "417.csv" in grades["00417"]["reason"]
    for text in (course.said, course.text("report.html")):
        assert "Is it from Student 01 (00417)?" in text
        assert "notes.txt" in text


def test_names_stay_text_and_awkward_ids_stay_apart(tmp_path):
    course = Course(
        tmp_path, text_of([("id", "name"), ("ab", "=1+1"), ("AB", "<b>x"), ("a/b", "C")])
    )
    for key in (course.hw / "key").glob("*.toml"):
        course.hand_in({f"{key.stem}/sheet.csv": course.sheet(key.stem)})
    for _ in range(2):
        grades = course.grade()
        assert marks(grades) == {"ab": FULL, "AB": FULL, "a/b": FULL}
        assert grades["ab"]["name"] == "'=1+1"
    assert not any("<b>x" in page.read_text("utf-8") for page in course.out.rglob("*.html"))


def test_clutter_and_the_results_themselves_are_ignored(course):
    slipped = text_of(with_slip(course.rows("s01")))
    clutter = (
        "__MACOSX/s01/sheet.csv",
        "s01/.ipynb_checkpoints/sheet.csv",
        "s01/~$sheet.xlsx",
        "s02/.DS_Store",
    )
    files = {"s01/sheet.csv": course.sheet("s01")} | dict.fromkeys(clutter, slipped)
    course.hand_in(files)
    course.out = course.returned / "results"
    for grades in (course.grade(), course.grade(), course.grade_zip(files)):
        assert marks(grades) == {"s01": FULL, "s02": NONE, "s03": NONE}
        assert "matches" not in course.said


def test_a_sheet_that_fits_another_variant_is_reviewed_without_blame(course):
    course.hand_in({"s01.csv": course.sheet("s02", carry=2), "s02.csv": course.sheet("s02")})
    grades = course.grade()
    assert [row["status"] for row in grades.values()] == ["needs_review", "graded", "missing"]
    assert (
        "fit the variant of Student 02 (s02); files may have been mixed up"
        in grades["s01"]["reason"]
    )
    feedback = course.text("feedback/s01.html")
    assert "s02" not in feedback
    assert "provisional" in feedback


def test_a_sheet_with_someone_elses_id_is_reviewed(course):
    course.hand_in({"s01/sheet.csv": "Student id: s03\n" + course.sheet("s01")})
    grades = course.grade()
    assert marks(grades) == {"s01": ("needs_review", "100"), "s02": NONE, "s03": NONE}


@pytest.mark.parametrize("joint", ["/", "_/", "_"], ids=["4.1", "older", "flat"])
def test_moodles_zip_fills_its_worksheet_and_gives_a_zip_back(tmp_path, joint):
    course = Course(tmp_path, moodle_worksheet(4))
    sheets = [course.sheet("s01"), text_of(with_slip(course.rows("s02"))), course.sheet("s01")]
    grades = course.grade_zip(
        {
            f"Student 0{n}_900{n}_assignsubmission_file{joint}my sheet.csv": s
            for n, s in enumerate(sheets, 1)
        }
    )
    assert [(row["score"], row["out_of"]) for row in grades.values()][:2] == [
        ("10", "10"),
        ("9.64", "10"),
    ]
    given, filled = (
        table(tmp_path / "roster.csv", "ID number"),
        table(course.out / "moodle.csv", "ID number"),
    )
    assert [row["Grade"] for row in filled.values()] == ["10", "9.64", "", ""]
    assert filled["s01"]["Feedback comments"] == "All correct."
    assert {i: row | {"Grade": "", "Feedback comments": ""} for i, row in filled.items()} == given
    with zipfile.ZipFile(course.out / "feedback.zip") as archive:
        folder = "_assignsubmission_file" + "_" * joint.startswith("_")
        assert archive.namelist() == [f"Student 0{n}_900{n}{folder}/feedback.html" for n in (1, 2)]


def test_a_participant_number_is_never_taken_for_an_id(tmp_path):
    course = Course(tmp_path, "id,name\n9001,Student 02\n9002,Student 01\n")
    grades = course.grade_zip({"Student 01_9001_assignsubmission_file/a.csv": course.sheet("9002")})
    assert marks(grades) == {"9001": NONE, "9002": FULL}


def test_canvas_gets_marks_on_its_own_scale_in_its_own_column(course, tmp_path):
    (tmp_path / "canvas.csv").write_text(canvas_gradebook(4))
    (course.hw / "marking.toml").write_text("out_of = 28")
    files = {
        "01student_501_88001_sheet-1.csv": course.sheet("s01"),
        "student_LATE_502_88002_503_sheet.csv": text_of(with_slip(course.rows("s02"))),
    }
    grades = course.grade_zip(files, roster=tmp_path / "canvas.csv", column="Maps")
    assert [row["score"] for row in grades.values()] == ["28", "27", ""]
    assert course.text("canvas.csv").splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Maps (72)",
        "Points Possible,,,,,20.00",
        '"01, Student",501,s01,login1,A,20',
        '"02, Student",502,s02,login2,A,19.29',
    ]
    assert "Not assigned yet: 04, Student (504)" in course.said
    with zipfile.ZipFile(course.out / "feedback.zip") as archive:
        assert archive.namelist()[1] == "student_LATE_502_88002_feedback.csv"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"s01/../../evil.csv": "x"}, "outside the zip"),
        ({"/tmp/evil.csv": "x"}, "outside the zip"),
        ({"s01.csv": bytes(limits.ZIP_SMALL_BYTES + 1)}, "too large"),
    ],
)
def test_an_unsafe_zip_is_refused_before_anything_is_written(course, files, message):
    with pytest.raises(st.InputError, match=message):
        course.grade_zip(files)
    assert not course.out.exists()


@pytest.mark.parametrize(
    ("settings", "score"),
    [
        ("", 100 * 24 / 28),
        ("out_of = 7\n[marks]\nweight = 0.5\nwinner = 3", 7 * 26 / 28),
        ('[marks]\nweight = 1\nRepeats_Cost = "nothing"', 100 * 27 / 28),
        ('repeats_cost = "half"', 100 * 25.5 / 28),
    ],
)
def test_the_marking_scheme_sets_the_score(course, settings, score):
    slips = iter([True] * 4)  # the four weights of step 1 become w + ηx

    def update(x, w, rate):
        return w + rate * (x if next(slips, False) else x - w)

    course.hand_in({"s01.csv": course.sheet("s01", update=update)})
    if settings:
        (course.hw / "marking.toml").write_text(settings)
    assert float(course.grade()["s01"]["score"]) == pytest.approx(score, abs=0.005)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("[marks]\nwieght = 2", "Did you mean 'weight'"),
        ("out_of = 7,5", "decimals with a point"),
        ("out_of = 7,5  # mine", "decimals with a point"),
        ("repeats_cost = half", "Line 1.*words in quotes"),
        ("[marks]\nh = -1", "h is -1"),
        ("[marks]\ndistance = 0\nwinner = 0\nweight = 0", "no marks"),
    ],
)
def test_a_bad_marking_scheme_is_refused(course, settings, message):
    course.hand_in({"s01.csv": course.sheet("s01")})
    (course.hw / "marking.toml").write_text(settings)
    with pytest.raises(st.InputError, match=f"marking.toml.*{message}"):
        course.grade()


def test_the_report_names_the_commonest_mistake_and_the_worst_step(course):
    slipped = text_of(with_slip(course.rows("s03")))
    course.hand_in(
        {f"{i}.csv": course.sheet(i, root=True) for i in ("s01", "s02")} | {"s03.csv": slipped}
    )
    course.grade()
    report = course.text("report.html")
    assert report.index("Took the square root") < report.index("Arithmetic slip")
    assert "2 (67%)" in report
    assert "Most went wrong at <b>Step 1</b>" in report


def test_an_account_that_is_not_on_the_roster_cannot_claim_a_students_id(tmp_path):
    course = Course(tmp_path, moodle_worksheet(2))
    grades = course.grade_zip(
        {
            "Student 77_77_assignsubmission_file/a.csv": "Student id: s01\n" + course.sheet("s01"),
            "Student 02_78_assignsubmission_file/a.csv": "Student id: s02\n" + course.sheet("s02"),
        }
    )
    assert marks(grades) == {"s01": NONE, "s02": ("graded", "10")}
    assert "from another Moodle assignment" in course.said


def test_feedback_is_held_back_when_two_accounts_sent_one_students_sheet(course):
    sheet = "Student id: s01\n" + course.sheet("s01")
    names = (f"Student {n}_{n}_assignsubmission_file/a.csv" for n in ("01", "77"))
    assert course.grade_zip(dict.fromkeys(names, sheet))["s01"]["status"] == "needs_review"
    assert not (course.out / "feedback.zip").exists()


def test_results_are_never_put_among_the_handouts(course):
    course.out = course.hw / "students/results"
    with pytest.raises(st.InputError, match="handed out to students"):
        course.grade()


def test_an_archive_that_is_no_zip_does_not_make_the_class_missing(course, tmp_path):
    (tmp_path / "all.tar.gz").write_bytes(b"\x1f\x8b")
    with pytest.raises(st.InputError, match="Unpack it"):
        course.grade(tmp_path / "all.tar.gz")


def test_a_column_without_a_canvas_gradebook_is_not_ignored(course):
    with pytest.raises(st.InputError, match="--roster"):
        course.grade(column="Maps")


def test_earlier_results_among_the_submissions_are_nobodys_work(course):
    course.hand_in({"s01.csv": course.sheet("s01")})
    for out in (course.returned / "first try", course.folder / "results"):
        course.out = out
        assert course.grade()["s02"]["status"] == "missing"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("s01/rest.pdf", b"%PDF-1.7"),
        ("s01/IMG_2.HEIC", b"\0\0\0\x18ftypheic"),
        ("s01/onlinetext.html", b"<p>Step 3: 1.86</p>"),
        ("s01/notes.txt", b"the rest is 1.86 and 0.98"),
        ("s1/page 2.jpg", b"\xff\xd8\xff"),
    ],
)
def test_an_unread_file_beside_a_half_filled_sheet_goes_to_review(course, name, content):
    course.hand_in({"s01/sheet.csv": text_of(course.rows("s01")[:5]), name: content})
    row = course.grade()["s01"]
    assert row["status"] == "needs_review"
    assert name.partition("/")[2] in row["reason"]


def test_a_picture_pasted_into_a_half_filled_workbook_goes_to_review(course):
    book, picture = openpyxl.Workbook(), io.BytesIO()
    for row in course.rows("s01")[:5]:
        book.active.append(row)
    Image.new("L", (9, 9)).save(picture, "png")
    book.active.add_image(openpyxl.drawing.image.Image(picture), "A9")
    book.save(course.returned / "s01.xlsx")
    assert "s01.xlsx holds a picture" in course.grade()["s01"]["reason"]


def test_the_handouts_sent_back_beside_a_sheet_need_no_review(course):
    shutil.copytree(course.hw / "students/s01", course.returned / "s01")
    course.hand_in({"s01/sheet.csv": text_of(with_slip(course.rows("s01")))})
    assert marks(course.grade())["s01"] == ONE_CELL_OFF


def test_a_group_is_noticed_beside_the_student_who_has_its_number(tmp_path):
    course = Course(tmp_path, moodle_worksheet(1))
    folders = (f"{name}_9001_assignsubmission_file" for name in ("A team", "Student 01"))
    row = course.grade_zip({f"{each}/sheet.csv": course.sheet("s01") for each in folders})["s01"]
    assert row["status"] == "needs_review"
    assert "from A team, which may be a group" in row["reason"]


def test_canvas_number_without_a_name_is_not_taken_for_a_students_id(tmp_path):
    """Canvas leaves nothing of a name that has no Latin letters."""
    course = Course(tmp_path, "id\n501\n502\n")
    assert marks(course.grade_zip({"_501_77_sheet.csv": course.sheet("501")}))["501"] == NONE
    assert "Nobody matches 1 file" in course.said


def test_feedback_does_not_go_to_a_sender_without_a_name(tmp_path):
    course = Course(tmp_path, "id\ns01\ns02\n")
    course.grade_zip({"_501_77_s01.csv": course.sheet("s01")})
    assert not (course.out / "feedback.zip").exists()


def test_clutter_does_not_count_toward_the_files_in_a_students_zip(course, monkeypatch):
    monkeypatch.setattr(limits, "SUBMISSION_FILES", 3)
    clutter = {f".git/objects/{n}": "x" for n in range(5)}
    course.hand_in({"s01.zip": zipped({"sheet.csv": course.sheet("s01"), **clutter})})
    assert marks(course.grade())["s01"] == FULL


def test_the_instructors_own_feedback_zip_is_left_alone(course):
    course.hand_in({"s01.csv": course.sheet("s01")})
    course.grade()
    (course.out / "feedback.zip").write_bytes(b"mine")
    course.grade()
    assert (course.out / "feedback.zip").read_bytes() == b"mine"
    assert "feedback.zip" not in course.said


def test_a_plain_rosters_status_does_not_make_work_late(course):
    course.hand_in({"s01.csv": course.sheet("s01")})
    (course.folder / "new.csv").write_text("id,name,status\ns01,Student 01,enrolled late\n")
    assert not course.grade(roster=course.folder / "new.csv")["s01"]["reason"]


def test_canvas_points_are_found_however_their_label_is_written(tmp_path):
    course = Course(tmp_path, canvas_gradebook(1).replace("Points Possible", "Points possible"))
    course.hand_in({"501.csv": course.sheet("501")})
    assert marks(course.grade(column="Maps"))["501"] == ("graded", "20")


def test_batches_may_be_given_as_a_tuple(course):
    course.hand_in({"first/s01.csv": course.sheet("s01"), "late/s02.csv": course.sheet("s02")})
    grades = course.grade((course.returned / "first", course.returned / "late"))
    assert list(marks(grades).values()) == [FULL, FULL, NONE]


def test_an_earlier_batch_that_is_gone_is_not_asked_for_by_name(course):
    course.grade_zip({"s01.csv": course.sheet("s01")})
    (course.folder / "all.zip").unlink()
    with pytest.raises(st.InputError, match="Give the earlier files as well"):
        course.grade()
