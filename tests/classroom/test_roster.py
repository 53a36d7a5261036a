import openpyxl
import pytest
from sample_class import canvas_gradebook, moodle_worksheet

from somteach.classroom.names import file_names
from somteach.classroom.results.gradebook import Canvas, Moodle
from somteach.classroom.roster import read_roster
from somteach.core.errors import InputError

TWO = [("00417", "Student 01"), ("s02", "Student 02")]


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "roster.csv").write_bytes(text.encode(encoding))
        return read_roster(tmp_path / "roster.csv")

    return read


def people(roster):
    return [(student.id, student.name) for student in roster.rows]


@pytest.mark.parametrize(
    "text",
    [
        "id,name\n00417,Student 01\ns02,Student 02\n",
        "Neural networks\n\nName;Student ID\r\n Student  01 ; 00417\r\n;\r\nStudent 02;s02",
        "ID\tFirst name\tLast name\n00417\tStudent\t01\ns02\tStudent\t02\n",
        "id,name\n00417,Student 01\nid,name\ns02,Student 02\n00417,Student 01\n",
        "Matrikelnummer;Vorname;Name\n00417;Student;01\ns02;Student;02\n",
        "id,name\n00417,Student 01\ns02,Student 02\nTotal,2\n",
        "id,name\n00417,Student 01\ns02,Student 02\n\nPrinted on 4 January,\n",
    ],
)
def test_a_plain_roster_reads_the_same_however_it_is_laid_out(read, text):
    assert people(read(text)) == TWO


@pytest.mark.parametrize("text", ["id,name\n1,A\nsum,Su M\n", "name,id\nA,1\nSum,2\n"])
def test_a_last_student_is_not_taken_for_a_total(read, text):
    assert len(read(text).rows) == 2


def test_a_workbook_keeps_the_zeros_that_its_format_shows(tmp_path):
    book = openpyxl.Workbook()
    for row in [("id", "name"), (417, "Student 01"), TWO[1]]:
        book.active.append(row)
    book.active["A2"].number_format = "00000"
    book.save(tmp_path / "roster.xlsx")
    assert people(read_roster(tmp_path / "roster.xlsx")) == TWO


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("s01,Student 01\ns02,Student 02\n", "no column of student ids"),
        ("id,name\n", "no students"),
        ("id,name\ns01,Student 01\ns01,Student 02\n", "row 3: the id 's01' is also in row 2"),
        ("id,name\ns01,Student 01\n,Student 02\n", "row 3: 'Student 02' has no id"),
        ("id,name\n1.23457E+11,Student 01\n", "shortened an id"),
        ("name,id\nOne, Student,s01\n", "row 2 has 3 cells under 2 headings"),
        ("name,id\nStudent 01,s01\nStudent 02,\n", "'Student 02' has no id"),
        ("name,id\nOne,s01\nStudent 02,\n", "'Student 02' has no id"),
    ],
)
def test_a_roster_that_cannot_be_trusted_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_moodle_participant_number_is_not_the_id(read):
    roster = read(moodle_worksheet(2))
    assert [(s.id, s.account) for s in roster.rows] == [
        ("s01", "moodle:9001"),
        ("s02", "moodle:9002"),
    ]


def test_a_german_worksheet_is_filled_with_decimal_commas(read):
    head = "ID;Vollständiger Name;Status;Bewertung;Bestwertung;Feedback als Kommentar\r\n"
    roster = read(head + "Teilnehmer/in77;Student 01;Abgegeben;;12,00;\r\n", "cp1252")
    assert people(roster) == [("77", "Student 01")]
    book = Moodle(roster)
    assert book.out_of == 12
    (student,) = roster.rows
    filled = book.upload_bytes({student: "7.5"}, {student: "Gut"}, 12).decode()
    assert filled.splitlines()[1] == 'Teilnehmer/in77,Student 01,Abgegeben,"7,5","12,00",Gut'


def test_a_worksheet_graded_on_a_scale_is_refused(read):
    with pytest.raises(InputError, match="on a scale"):
        Moodle(read("Identifier,Full name,Grade,Scale\nParticipant 1,A,,Pass\n"))


def test_full_marks_that_cannot_be_read_are_refused(read):
    with pytest.raises(InputError, match="full marks as '#REF!'"):
        Moodle(read(moodle_worksheet(1).replace("10.00", "#REF!")))


def test_canvas_rows_that_are_not_students_are_passed_over(read):
    assert people(read(canvas_gradebook(2))) == [("501", "01, Student"), ("502", "02, Student")]


@pytest.mark.parametrize(
    ("titles", "column", "chosen", "out_of"),
    [
        (["maps"], "", "Maps (72)", 20),
        (["Other"], "essay", "Essay (73)", 50),
        (["Other"], "", "Other", None),
    ],
)
def test_the_canvas_column_is_found_by_name(read, titles, column, chosen, out_of):
    book = Canvas(read(canvas_gradebook(2)), titles, column)
    assert (book.title, book.out_of) == (chosen, out_of)


def test_the_only_empty_canvas_column_is_suggested_and_not_filled(read):
    book = Canvas(read(canvas_gradebook(2).replace("4.00,,,", "4.00,9,,")), ["Other"])
    assert (book.title, book.out_of) == ("Other", None)
    assert "If they belong in 'Essay'," in book.notes[0]


def test_an_unknown_canvas_column_lists_the_choices(read):
    with pytest.raises(InputError, match=r"no column called 'Mapz'.*'Maps \(72\)'"):
        Canvas(read(canvas_gradebook(1)), ["x"], "Mapz")


def test_any_id_gets_a_safe_name_of_its_own():
    ids = ["ab", "AB", "../up", "a/b", "a:b", "CON", ".", "x.", "é" * 300, "00417", "a@example.org"]
    names = file_names(ids)
    assert len({name.casefold() for name in names.values()}) == len(ids)
    assert not any(set(n) & set("/\\:") or n[0] == "." or n[-1] == "." for n in names.values())
    assert max(len(name.encode()) for name in names.values()) < 240
    assert [i for i in ids if names[i] == i] == ["ab", "00417", "a@example.org"]
    assert file_names([*ids, "Ab"]).items() > names.items()
