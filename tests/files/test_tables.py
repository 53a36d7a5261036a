import datetime
import io
import zipfile

import openpyxl
import pytest
from sample_class import zipped

from somteach.classroom.roster import read_roster
from somteach.core.errors import InputError
from somteach.files import reading, tables
from somteach.files.tables import parse_table, parse_text_table

SHEET = "xl/worksheets/sheet1.xml"


def cells(text):
    rows = parse_text_table(text, "typed").rows
    return [[cell.strip() for cell in row] for row in rows if not tables.is_blank(row)]


def workbook(*sheets, prepare=lambda sheet: None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        prepare(sheet)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def with_sheet_xml(data, old, new):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    assert old in members[SHEET]
    members[SHEET] = members[SHEET].replace(old, new)
    return zipped(members)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    ["é", "très bien", "1;×;€\n", "id,name\n1,Zoë O’Brien\n", "µ,°C\n1,–2\n", "1,2\n" * 3000 + "ß"],
)
def test_short_files_decode_in_every_usual_encoding(text, encoding):
    assert reading.decode(text.encode(encoding), "a", "") == text


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", ["Bożena Głowacka", "Řehoř Šťastný", "Michał Wróbel"]),
        ("cp1251", ["Сергей Лебедев", "Наталья Козлова"]),
        ("cp1254", ["Işıl Güneş", "Oğuz Yıldırım", "Şule Çınar"]),
        ("cp932", ["小林直子", "加藤大輔", "吉田ひろみ"]),
        ("gbk", ["周建国", "吴秀英", "孙晓明", "郑海燕"]),
    ],
)
def test_a_roster_in_a_national_encoding_keeps_its_names(encoding, names, tmp_path):
    lines = ["id,name", *(f"s{number},{name}" for number, name in enumerate(names))]
    (tmp_path / "class.csv").write_bytes("\r\n".join(lines).encode(encoding))
    assert [student.name for student in read_roster(tmp_path / "class.csv").rows] == names


@pytest.mark.parametrize("text", ["1,1,✓,−0.5\n", "名前,id\n李雷,1\n", "✓", "# coding: cp1252\né"])
def test_valid_utf8_is_always_read_as_utf8(text):
    assert reading.decode(text.encode(), "a", "") == text


@pytest.mark.parametrize(
    ("text", "delimiter"),
    [
        ("a,b\n1,2\n", ","),
        ("1,5;2,5\n3,5;4,5\n", ";"),
        ("1,5; 2,5\n3,5; 4,5\n", ";"),
        ("1,5\t2,5\n", "\t"),
        ("1,5 2,5\n3,5 4,5\n", " "),
        ("Homework 2, week 3\nDoe, Jane\n\nstep;unit;distance\n1;1;1,86\n", ";"),
        ("Homework; week 3\nstep,unit\n1,2\n", ","),
        ("Homework 2 of 3\nstep, unit\n1, 2\n", ","),
        ("id;name\n1;Doe, Jane\n2;Roe, Jo\n", ";"),
        ("id,groups\n1,a;b;c\n2,d;e;f\n", ","),
        ('id,name\n1,"a;b\nc;d\ne;f\ng;h"\n', ","),
        ("name,id\nStudent 01,1\nStudent 02,2\n", ","),
        ("name\nStudent 01\nStudent 02\n", ","),
        ("sep=;\na,b;c\n", ";"),
        ("a|b\n1,5|2,5\n", "|"),
        ("name\tage\n\tvan Dyke\n", "\t"),
    ],
)
def test_the_delimiter_is_found_despite_titles_names_and_decimal_commas(text, delimiter):
    assert parse_text_table(text, "typed").delimiter == delimiter


def test_rows_keep_the_numbers_that_a_person_sees():
    table = parse_text_table("sep=;\r\nTitle\r\n\r\na; b\r\n1;2", "typed")
    assert table.rows == [["Title"], [], ["a", " b"], ["1", "2"]]
    assert tables.find_header(table, lambda row: "a" in row) == 2
    assert tables.find_header(table, lambda row: "z" in row) is None


def test_a_byte_order_mark_under_a_title_is_no_part_of_the_header():
    data = b"Class list\n" + "id,name\n1,Zoë\n".encode("utf-8-sig")
    assert parse_table(data, "a.csv").rows[1:] == [["id", "name"], ["1", "Zoë"]]


def test_markdown_tables_lose_their_borders_and_rule():
    text = "| a | b |\n|:--|--:|\n|   | 2 |\n| - | - |"
    assert cells(text) == [["a", "b"], ["", "2"], ["-", "-"]]


def test_typed_cells_go_under_their_headings():
    text = """
        My answers to the first sheet of the term
        step unit distance winner   w1   w2
        1    1    1,86
             2    0,98     x       .92  .76
        2    1                     .5
    """
    assert cells(text)[1:] == [
        ["step", "unit", "distance", "winner", "w1", "w2"],
        ["1", "1", "1,86", "", "", ""],
        ["", "2", "0,98", "x", ".92", ".76"],
        ["2", "1", "", "", ".5", ""],
    ]


def test_names_may_hold_spaces_between_wide_gaps():
    text = "petal length  kind\n1.5           wild rose\n"
    assert cells(text) == [["petal length", "kind"], ["1.5", "wild rose"]]


def test_a_space_may_come_before_a_quoted_cell():
    assert cells('id, name\n1, "Doe, Jane"') == [["id", "name"], ["1", "Doe, Jane"]]


@pytest.mark.parametrize("rest", ["", "\n", "\n3,4\n", '\n3,4\n5,"6"\n'])
def test_an_unclosed_quote_does_not_swallow_the_rest(rest):
    with pytest.raises(InputError, match=r"row 2.*never closed"):
        cells(f'a,b\n1,"2{rest}')


def test_more_may_be_typed_after_a_closing_quote():
    text = '"Fruit" of 2026\na,b\n"Big" Al,"1,5" \n"two\nlines",3\n'
    assert cells(text) == [["Fruit of 2026"], ["a", "b"], ["Big Al", "1,5"], ["two\nlines", "3"]]


def test_workbook_cells_read_as_they_are_seen():
    def pad(sheet):
        sheet["G2"].number_format = "00000"
        sheet["K9"].number_format = "@"

    row = [417.0, 0.1 + 0.2, datetime.date(2026, 1, 2), "=1+1", True, None, 417]
    table = parse_table(workbook([[], row], prepare=pad), "misnamed.csv")
    assert table.rows == [[""] * 7, ["417", "0.3", "2026-01-02", "=1+1", "TRUE", "", "00417"]]
    assert table.delimiter is None


@pytest.mark.parametrize(("format", "seen"), [("0.00%", "85%"), ('0.00"%"', "0.85")])
def test_a_percentage_reads_as_it_does_from_csv(format, seen):
    def dress(sheet):
        sheet["A1"].number_format = format

    assert parse_table(workbook([[0.85]], prepare=dress), "a.xlsx").rows == [[seen]]


def test_a_formula_gives_its_saved_result():
    data = workbook([["=1+1", "a"]])
    empty = b"<v/>" if b"<v/>" in zipfile.ZipFile(io.BytesIO(data)).read(SHEET) else b"<v />"
    assert parse_table(with_sheet_xml(data, empty, b"<v>2</v>"), "a.xlsx").rows == [["2", "a"]]


def test_the_worksheet_with_the_header_is_chosen():
    data = workbook([], [["notes"]], [["step"], [1]])
    assert parse_table(data, "a.xlsx").rows == [["notes"]]
    assert parse_table(data, "a.xlsx", is_header=lambda row: "step" in row).rows[1] == ["1"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf,,\r\n \r\n", "empty"),
        (workbook([]), "empty"),
        (b"%PDF-1.7 text", "a PDF"),
        (b"\xff\xd8\xff\xe0JFIF", "a photo"),
        (bytes(range(256)), "not text"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "has a password"),
        (zipped({"content.xml": ""}), "damaged"),
        (zipped({"a.csv": "1"}), "or zip"),
        (workbook([[1]])[:500], "damaged"),
        (zipped({"xl/workbook.xml": "<"}), "damaged"),
        (zipped({"xl/workbook.xml": bytes(11_000_000)}), "too large"),
        (b"1," * 600_000, "too large"),
        (workbook([[1]], prepare=lambda sheet: sheet.cell(5000, 16_000, 1)), "Too many cells"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_refused_with_the_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        parse_table(data, "sheet", max_bytes=1_000_000)


def test_missing_files_and_folders_are_named(tmp_path):
    with pytest.raises(InputError, match="no file"):
        tables.read_table(tmp_path / "a.csv")
    with pytest.raises(InputError, match="is a folder"):
        reading.read_text(tmp_path)


@pytest.mark.parametrize("path", ["../a.csv", "/a.csv", "b\\..\\..\\a.csv", "C:/a.csv"])
def test_zips_with_paths_that_lead_outside_are_refused(path):
    with pytest.raises(InputError, match="outside"):
        reading.open_zip(zipped({path: "1"}), "a.zip")


def test_zip_members_are_read_within_their_own_limit():
    with reading.open_zip(zipped({"a": "12345"}), "a.zip") as archive:
        member = archive.getinfo("a")
        assert reading.read_member(archive, member, max_bytes=5) == b"12345"
        with pytest.raises(InputError, match="too large"):
            reading.read_member(archive, member, max_bytes=4)


def test_dates_are_told_from_numbers_and_words():
    dates = ["2-Jan", "Jan-02", "02.Jan", "01. Feb", "3-Mär", "2026-01-02", "1/2/2026", "02-janv."]
    assert all(map(tables.looks_like_date, dates))
    assert not any(map(tables.looks_like_date, ["1/2", "1.2", "-1", "x", "unit 2", "1e-3", ""]))
