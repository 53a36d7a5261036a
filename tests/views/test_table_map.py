import csv
from pathlib import Path

import numpy as np
import pytest

import somteach as st
from somteach.cli import main
from somteach.files.writing import xlsx_bytes
from somteach.views import table_map

ROWS = [
    ["name", "width", "grams", "kind"],
    *([f"a{i}", 1 + i / 10, 1000 + 7 * i % 5, "small"] for i in range(8)),
    ["blank", "", "", "small"],
    *([f"b{i}", 5 + i / 10, 1100 + 7 * i % 5, "=large"] for i in range(8)),
]


def text(delimiter=",", mark="."):
    return "\n".join(delimiter.join(map(str, row)) for row in ROWS).replace(".", mark)


def read(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(autouse=True)
def fruit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("fruit.csv").write_text(text())


@pytest.fixture
def no_pictures(monkeypatch):
    monkeypatch.setattr(table_map, "save_map_pictures", lambda *_: [])


def test_a_table_gets_a_unit_for_each_row_a_summary_and_pictures(capsys):
    assert main(["map", "fruit.csv", "--label", "kind", "--id", "name", "--shape", "3x4"]) == 0
    rows, units = read("fruit-map/rows.csv"), read("fruit-map/units.csv")
    assert [row["name"] for row in rows] == [row[0] for row in ROWS[1:]]
    assert [row["row"] for row in rows] == [str(line) for line in range(2, 19)]
    assert list(rows.pop(8).values()) == ["10", "blank", "", "", "small", "", "", "", "", ""]
    x = np.array([row[1:3] for row in ROWS[1:] if row[1]])
    weights = np.array([[unit["width"], unit["grams"]] for unit in units], dtype=float)
    for row, sample in zip(rows, x, strict=True):
        distances = np.linalg.norm((sample - weights) / x.std(axis=0), axis=1)
        assert int(row["unit"]) == distances.argmin() + 1
        assert int(row["unit"]) == 4 * (int(row["map_row"]) - 1) + int(row["map_column"])
        assert float(row["distance"]) == pytest.approx(distances.min(), rel=1e-4)
    assert len({(row["kind"], row["cluster"]) for row in rows}) == 2
    assert {unit["label"] for unit in units} == {"small", "'=large", ""}  # text, not a formula
    np.testing.assert_allclose(st.load("fruit-map/run.npz").weights, weights)
    assert Path("fruit-map/u-matrix.png").read_bytes().startswith(b"\x89PNG")
    said = " ".join(capsys.readouterr().out.split())
    for words in ("scaled to count equally", "3×4 rectangle", "no values: row 10", "2 clusters"):
        assert words in said


def test_the_same_table_saved_in_other_ways_gives_the_same_map(no_pictures):
    Path("german.csv").write_text("Fruit of 2026\n\n" + text(";", ","))
    Path("book.xlsx").write_bytes(xlsx_bytes(ROWS))
    for name in ("fruit.csv", "german.csv", "book.xlsx"):
        assert main(["map", name, "--shape", "2x3"]) == 0
    assert read("fruit-map/units.csv") == read("german-map/units.csv") == read("book-map/units.csv")


def test_features_get_decimal_points_and_all_else_stays_as_typed(no_pictures):
    table = (
        "id;a;b;zip;class;part no;note\n"
        "1.200;1,50;1.200;114 550;1,2;7.000;1,2 or so\n"
        "008;-2;1.234,5;n.a.;1,3;5.000;x.y\n"
    )
    Path("german.csv").write_text(table)
    assert main(["map", "german.csv", "--drop", "zip", "--shape", "2"]) == 0
    assert [list(row.values())[1:8] for row in read("german-map/rows.csv")] == [
        ["1.200", "1.50", "1200", "114 550", "1,2", "7.000", "1,2 or so"],
        ["008", "-2", "1234.5", "n.a.", "1,3", "5.000", "x.y"],
    ]


def test_a_bad_count_of_clusters_is_refused_by_its_option(capsys):
    assert main(["map", "fruit.csv", "--clusters", "0"]) != 0
    assert "--clusters" in capsys.readouterr().err


def test_earlier_results_are_never_overwritten(no_pictures, capsys):
    Path("fruit-map").mkdir()
    Path("fruit-map/rows.csv").write_text("my notes")
    assert main(["map", "fruit.csv", "--shape", "2", "--out", "fruit-map"]) == 2
    assert "already exists" in capsys.readouterr().err
    assert main(["map", "fruit.csv", "--shape", "2"]) == 0
    assert Path("fruit-map/rows.csv").read_text() == "my notes"
    assert list(read("fruit-map-2/rows.csv")[0]) == ["row", *ROWS[0], "unit", "cluster", "distance"]


@pytest.mark.parametrize("table", ["x\n0\n1\n2", "x,y\n1,2", "x,y\n1,2\n1,2\n1,2"])
def test_tiny_tables_are_mapped_and_drawn(table):
    Path("tiny.csv").write_text(table)
    assert main(["map", "tiny.csv"]) == 0
    assert len(read("tiny-map/rows.csv")) == table.count("\n")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--label", "knid"], "Did you mean 'kind'"),
        (["--shape", "big"], "shape"),
        (["--shape", "2x2", "--clusters", "9"], "no more clusters"),
        (["--lattice", "hexagone"], "hexagon"),
        (["--format", "jpg"], "png"),
        (["--dpi", "99999"], "dpi"),
        (["--encode", "kind", "--label", "kind"], "asked for twice"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(options, message, capsys):
    assert main(["map", "fruit.csv", *options]) == 2
    assert message in capsys.readouterr().err
    assert not Path("fruit-map").exists()


def test_a_map_in_three_dimensions_gets_its_pictures():
    table_map.map_table("fruit.csv", "out", shape=[2, 2, 2], epochs=2)
    assert Path("out/u-matrix.png").is_file()


def test_a_folder_under_the_home_folder_must_be_empty_too(tmp_path, monkeypatch, capsys):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    Path("mine").mkdir()
    Path("mine/notes.txt").write_text("my notes")
    assert main(["map", "fruit.csv", "--out=~/mine"]) == 2
    assert "new or empty folder" in capsys.readouterr().err


def test_a_long_table_is_trained_on_some_rows_and_all_are_placed(no_pictures, monkeypatch, capsys):
    monkeypatch.setattr(table_map, "TRAINING_ROWS", 40)
    x = np.random.default_rng(0).normal(size=(200, 2)).round(3)
    lines = [f"{a},{b},{1.5 if row == 150 else ''}" for row, (a, b) in enumerate(x)]
    Path("long.csv").write_text("\n".join(["a,b,rare", *lines]))
    assert main(["map", "long.csv", "--shape", "3x3"]) == 0
    trace, rows = st.load("long-map/run.npz"), read("long-map/rows.csv")
    assert len(trace.problem.samples) == 40
    expected = trace.predict(st.datasets.read_data("long.csv")) + 1
    assert [int(row["unit"]) for row in rows] == expected.tolist()
    assert sum(int(unit["hits"]) for unit in read("long-map/units.csv")) == 200
    assert {row["cluster"] for row in rows} == {"1"}
    said = " ".join(capsys.readouterr().out.split())
    assert "at random from the 200 rows" in said and "no clear clusters" in said


def test_rows_keep_the_tables_own_cells_and_names(no_pictures):
    Path("shops.csv").write_text("code,cluster,distance,color\n007,x,1.50,Red\n008,=y,9,blue\n")
    assert main(["map", "shops.csv", "--id", "code", "--encode", "color", "--shape", "2"]) == 0
    first, second = read("shops-map/rows.csv")
    assert list(first.values())[:5] == ["2", "007", "x", "1.50", "Red"]
    assert list(first)[5:] == ["unit", "som_cluster", "som_distance"]
    assert second["cluster"] == "'=y"
    assert list(read("shops-map/units.csv")[0])[-3:] == ["distance", "color=blue", "color=red"]
