"""What an instructor keeps must open in every later release. Never remake these samples."""

import json
import shutil
from pathlib import Path

import pytest
from sample_class import marks, moodle_worksheet, plain_roster, table

from somteach.classroom.assigning import assign
from somteach.classroom.grading import grade
from somteach.core.errors import InputError


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parent.parent / "stored", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def test_stored_results_regrade_with_their_scheme_and_correction():
    grade("assignment-1", "assignment-1/returned", "results-1")
    grades = table("results-1/grades.csv")
    assert list(marks(grades).values()) == [("graded", s) for s in ("20", "19.38", "12")]
    assert grades["s03"]["comment"] == "Done orally."
    uploads = table("results-1/moodle.csv", "ID number")
    assert [row["Grade"] for row in uploads.values()] == ["10", "9.69", "6"]


def test_a_worksheet_that_the_release_filled_in_may_have_been_uploaded():
    Path("results-1/marks").mkdir()
    Path("results-1/marks/mine.csv").write_text("id,question,mark\ns01,total,50%")
    assert "fresh grading worksheet" in "".join(
        grade("assignment-1", "assignment-1/returned", "results-1")
    )


def test_every_kind_of_correction_in_format_1_moves_to_a_marks_file():
    """The released code wrote these results. s09's sheet changed after its score was set."""
    before = table("corrections-1/results/grades.csv")
    places = [f"corrections-1/{name}" for name in ("assignment", "returned", "results")]
    assert "Your corrections are now in" in "".join(grade(*places))
    for _ in range(2):
        grades = table("corrections-1/results/grades.csv")
        # A score above full marks was in review, and is now not used at all.
        assert marks(grades) == marks(before) | {"s08": ("needs_review", "96.43")}
        assert [row["comment"] for row in grades.values()] == [
            r["comment"] for r in before.values()
        ]
        grade(*places)
    assert "The work has changed since" in grades["s09"]["reason"]
    assert table("corrections-1/results/earlier/grades-format-1.csv") == before
    Path("corrections-1/results/marks/from-format-1.csv").unlink()
    grade(*places)
    assert table("corrections-1/results/grades.csv")["s02"]["score"] == "96.43"


def test_an_edit_that_the_release_had_not_yet_read_stops_the_run():
    edited = Path("results-1/grades.csv").read_bytes().replace(b"19.38", b"17")
    Path("results-1/grades.csv").write_bytes(edited)
    with pytest.raises(InputError, match="id,question,mark,comment"):
        grade("assignment-1", "assignment-1/returned", "results-1")
    assert Path("results-1/grades.csv").read_bytes() == edited


def test_a_stored_paper_with_an_answer_file_and_a_marks_file_regrades():
    """The answer file and the marks file are as the two pages saved them."""
    grade("assignment-2", "assignment-2/returned", "results-2")
    found = marks(table("results-2/grades.csv"))
    assert found == {"s01": ("graded", "12.75"), "s02": ("graded", "EX")}
    Path("roster.csv").write_text(plain_roster(3), encoding="utf-8")
    assert "New: s03" in assign("paper-1.toml", "roster.csv", "assignment-2")[0]


def test_a_stored_assignment_takes_a_late_student():
    variant = Path("assignment-1/key/s01.toml").read_bytes()
    Path("roster.csv").write_text(moodle_worksheet(4), encoding="utf-8")
    assert "New: s04" in assign("fausett", "roster.csv", "assignment-1")[0]
    assert Path("assignment-1/key/s01.toml").read_bytes() == variant


def test_a_stored_exercise_is_graded():
    grade("exercise-1/set.ipynb", "exercise-1/returned", "out")
    assert marks(table("out/grades.csv")) == {"s01": ("graded", "4")}


@pytest.mark.parametrize("is_stale", [False, True])
def test_a_record_that_names_only_its_last_worksheet_keeps_its_reminder(is_stale):
    def regrade(worksheet):
        Path("sheet.csv").write_text(worksheet, encoding="utf-8")
        return "".join(grade("assignment-1", "assignment-1/returned", "out", "sheet.csv"))

    regrade(moodle_worksheet(3))
    record = json.loads(Path("out/.somteach.json").read_text())
    (download,) = record.pop("made_from")
    record |= {"download": download, "download_is_stale": is_stale}
    for worksheet, is_reminded in [(moodle_worksheet(3), is_stale), (moodle_worksheet(4), False)]:
        Path("out/.somteach.json").write_text(json.dumps(record))
        assert ("fresh grading worksheet" in regrade(worksheet)) == is_reminded
