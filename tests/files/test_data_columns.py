"""Which rows and columns of a table become the samples."""

import io

import numpy as np
import pandas as pd
import pytest
from sample_class import zipped
from sklearn.datasets import load_iris

import somteach as st
from somteach.cli import main
from somteach.core import limits
from somteach.files.data_table import read_data

VALUES = np.random.default_rng(5).uniform(1, 90, (12, 3)).round(1)
BIRDS = pd.DataFrame(VALUES, columns=["wing", "beak", "tail"]).assign(kind=["tit", "jay"] * 6)
NAMES = [f"bird {letter}" for letter in "abcdefghijkl"]
SHUFFLED = [41, 17, 23, 58, 12, 36, 29, 64, 11, 47, 33, 52]


@pytest.fixture
def saved(tmp_path):
    def saved(content, name="table.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return saved


def spaced(frame):
    return frame.to_csv(sep=" ", header=False, index=False)


def with_first(name, values):
    return pd.concat([pd.DataFrame({name: values}), BIRDS], axis=1)


def assert_birds(data, features=("wing", "beak", "tail")):
    np.testing.assert_array_equal(data.samples, VALUES)
    assert (data.features, data.labels) == (features, tuple(BIRDS.kind))


@pytest.mark.parametrize(
    ("header", "values"),
    [
        ("probe,0,15,30", VALUES),
        ("gene,0,5,60", VALUES.astype(int)),
        ("country,1990,2000,2010", VALUES.astype(int)),
        ("sample,400.5,401.5,402.5", VALUES),
    ],
)
def test_times_years_and_wavelengths_are_a_header(saved, header, values):
    data = read_data(saved(header + "\n" + pd.DataFrame(values, NAMES).to_csv(header=False)))
    np.testing.assert_array_equal(data.samples, values)
    assert (data.features, data.ids) == (tuple(header.split(",")[1:]), tuple(NAMES))


@pytest.mark.parametrize("first", ["wren,2.5,3.5,4.5", "dose,20,10,0"])
def test_a_first_row_that_could_be_either_is_settled_by_an_option(saved, first):
    path = saved(first + "\n" + pd.DataFrame(VALUES, NAMES).to_csv(header=False))
    with pytest.raises(st.InputError, match="--header"):
        read_data(path)
    assert [len(read_data(path, header=header)) for header in (True, False)] == [12, 13]


@pytest.mark.parametrize("first", [",2.5,3.5", "NA,2,3"])
def test_a_first_sample_with_a_missing_value_is_no_header(saved, first):
    assert len(read_data(saved(f"{first}\n7,5,4\n1,9,2\n"))) == 3


def test_names_that_may_leave_out_a_numbered_class_are_not_guessed_at(saved):
    path = saved("# wing beak tail\n" + spaced(BIRDS.assign(kind=[0, 1] * 6)))
    with pytest.raises(st.InputError, match="4 cells, but the header has 3"):
        read_data(path)
    assert read_data(path, label=4, header=False).labels == (0, 1) * 6


@pytest.mark.parametrize("name", ["NO", "No", "CO", "number of eggs"])
def test_distinct_whole_numbers_are_still_a_feature(saved, name):
    data = read_data(saved(with_first(name, SHUFFLED).to_csv(index=False)))
    assert (data.features[0], data.ids) == (name, None)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("ring_no", SHUFFLED),
        ("RingNumber", SHUFFLED),
        ("Unnamed: 0", SHUFFLED),
        ("visit", range(501, 513)),
        ("seen", [20231225 + day for day in (0, 1, 2, 3, 4, 5)] * 2),
        ("start_date", SHUFFLED),
        ("DateOfBirth", SHUFFLED),
        ("day", [45_300 + day for day in SHUFFLED]),
        ("created_at", [1_700_000_000 + 977 * second for second in SHUFFLED]),
        ("period", [202_400 + month for month in (3, 1, 2)] * 4),
        ("sold", [20_240_301, None, 20_240_229] * 4),
        ("due", ["03/2024", "11/2023"] * 6),
        ("when", pd.date_range("2025-01-01", periods=12, freq="7h", tz="UTC")),
        ("target", [0, 1, 1] * 4),
    ],
)
def test_a_column_that_measures_nothing_is_left_out_and_named(saved, name, values):
    frame = with_first(name, values)
    for source in (frame, saved(frame.to_csv(index=False))):
        data = read_data(source)
        np.testing.assert_array_equal(data.samples, VALUES)
        assert name in (data.id_column, data.label_column, *dict(data.left_out_columns))
        assert repr(name) in repr(data)
        if name not in ("when", "due"):
            assert read_data(source, keep=name).features == (name, "wing", "beak", "tail")


@pytest.mark.parametrize(("name", "start"), [("salary", 45_300), ("time", 0), ("updates", 0)])
def test_numbers_that_only_might_be_dates_are_a_feature(name, start):
    data = read_data(with_first(name, np.add(start, SHUFFLED)))
    assert data.features[0] == name
    assert ("may be dates" in repr(data)) == bool(start)


@pytest.mark.parametrize("index", [range(12), SHUFFLED])
@pytest.mark.parametrize("options", [{}, {"id": "name"}])
def test_the_index_that_pandas_writes_is_never_a_feature(saved, index, options):
    data = read_data(saved(with_first("name", NAMES).set_axis(index).to_csv()), **options)
    assert_birds(data)
    assert data.ids == tuple(NAMES)


def test_a_file_a_data_frame_and_an_array_give_the_same_map(saved):
    frame = with_first("n", range(1, 13)).drop(columns="kind")
    array = frame.to_numpy()
    files = saved(frame.to_csv(index=False)), saved(spaced(frame), "birds.data")
    traces = [st.fit(source, (2, 2), steps=20) for source in (*files, frame, array)]
    for trace in traces:
        np.testing.assert_array_equal(trace.problem.samples, VALUES)
        np.testing.assert_array_equal(trace.weights, traces[0].weights)
    np.testing.assert_array_equal(traces[-1].predict(array), traces[-2].predict(frame))
    assert st.fit(array, (2, 2), steps=20, keep=1, drop=[3, 4]).problem.features == ("x1", "x2")


def test_a_frames_target_is_its_label_and_keeps_its_type(saved):
    iris = load_iris(as_frame=True)
    for data in map(read_data, (iris.frame, saved(iris.frame.to_csv(index=False)))):
        np.testing.assert_array_equal(data.samples, iris.data)
        assert data.labels == tuple(iris.target) and type(data.labels[0]) is int
    assert read_data(iris.frame.astype({"target": str})).labels[0] == "0"


@pytest.mark.parametrize(
    "top",
    [
        "3\n#n wing beak tail\n",
        "# Birds, measured\n3\n#l kind\n#n wing beak tail\n",
        "#n wing beak tail\n",
        "# wing beak tail\n",
        "# Birds of one garden, in spring\n# wing beak tail kind\n",
        "wing beak tail\n",
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_names_go_over_their_own_columns(saved, top, ending):
    assert_birds(read_data(saved((top + spaced(BIRDS)).replace("\n", ending), "birds.data")))


@pytest.mark.parametrize("first", ["3", "3 hexa 4 3 bubble"])
def test_a_som_pak_file_needs_no_names(saved, first):
    assert_birds(read_data(saved(f"{first}\n{spaced(BIRDS)}")), ("x1", "x2", "x3"))


def test_som_pak_has_missing_values_and_labels_on_some_rows_only(saved):
    data = read_data(saved("2\n1 x\n# a remark\n3 4 7 weight=2\nx 6 8\n"))
    np.testing.assert_array_equal(data.samples, [[1, np.nan], [3, 4], [np.nan, 6]])
    assert (data.labels, data.rows) == (("", 7, 8), (2, 4, 5))
    assert read_data(saved("2\n1 2\n3 4\n")).notes == ()
    assert read_data(saved("2\n7\n4\n")).samples.tolist() == [[2], [7], [4]]
    with pytest.raises(st.InputError, match="row 3 has 1 value"):
        read_data(saved("2\n1 2\n3\n"))


@pytest.mark.parametrize(
    ("text", "format"),
    [
        ("% birds\n\n@RELATION birds\n@ATTRIBUTE wing REAL\n@DATA\n1.5\n", "ARFF"),
        ("# birds\r\n% 1\r\n% 2\r\n% 9\t1\r\n% Key\twing\r\n1\t1.5\r\n", "ESOM"),
        ("name\twing\nstring\tcontinuous\nmeta\t\ntit\t1.5\n", "Orange"),
        ('[{"wing": 1.5}]', "JSON"),
    ],
)
def test_another_programs_format_is_named(saved, text, format):
    with pytest.raises(st.InputError, match=f"{format}.*Save it as CSV"):
        read_data(saved(text))


def test_a_faulty_column_is_named_with_the_option_that_drops_it(saved, tmp_path, capsys):
    path = saved(with_first("place", [1, "=2", "=2", *range(4, 13)]).to_csv(index=False))
    assert main(["map", str(path), "--out", str(tmp_path / "map")]) == 2
    assert "column 'place': '=2' is not a number" in (error := capsys.readouterr().err)
    assert "--drop 'place'" in error
    assert_birds(read_data(path, drop="place"))
    options = ["--drop", "place", "--drop", "3", "--shape", "2x2", "--out", str(tmp_path / "map")]
    assert main(["map", str(path), *options]) == 0
    assert st.load(tmp_path / "map" / "run.npz").problem.features == ("wing", "tail")


def test_a_problem_says_which_numbers_of_its_table_it_left_out(saved):
    path = saved(with_first("visit", range(12)).to_csv(index=False))
    with pytest.warns(UserWarning, match=r"visit \(counts the rows\)"):
        assert st.Problem(samples=path, shape=[2], rate=0.5, radius=0).features[0] == "wing"


def test_labels_given_apart_replace_the_tables_own():
    trace = st.fit(with_first("class", [0, 1] * 6), (2, 2), steps=20, labels=NAMES)
    assert trace.problem.labels == tuple(NAMES)
    assert "'class' (classes)" in trace._repr_mimebundle_()["text/plain"].replace("\n", " ")


def test_a_file_given_as_new_samples_is_to_be_read_first(saved):
    path = saved(BIRDS.to_csv(index=False))
    trace = st.fit(path, (2, 2), steps=20)
    for x in (path, str(path)):
        with pytest.raises(st.InputError, match="Read it first"):
            trace.predict(x)
    assert trace.predict(read_data(path)).tolist() == trace.clusters.tolist()


def test_a_column_has_one_use():
    with pytest.raises(st.InputError, match="twice"):
        read_data(BIRDS, keep="wing", drop="wing")


def test_one_row_over_the_limit_is_refused_before_the_rest_is_read(saved, monkeypatch):
    monkeypatch.setattr(limits, "SAMPLES", 500)
    assert len(read_data(saved("Title\n\na,b\n" + "1,2\n" * 500 + "\n"))) == 500
    with pytest.raises(st.InputError, match="Too many rows"):
        read_data(saved("a,b\n" + "1,2\n" * 500 + '"1,2\n'))


def test_an_ods_workbook_is_read(saved):
    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string" office:string-value="{value}"/>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    rows = io.StringIO()
    for row in [BIRDS.columns, *BIRDS.values]:
        rows.write(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>")
    book = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f'<table:table table:name="A">{rows.getvalue()}</table:table>',
    }
    assert_birds(read_data(saved(zipped(book), "birds.ods")))


@pytest.mark.parametrize(("name", "keys"), [("id", {}), ("class", {}), ("c", {"drop": "c"})])
def test_a_column_that_is_no_feature_does_not_decide_the_decimal_mark(saved, name, keys):
    with pytest.raises(st.InputError, match="could be"):
        read_data(saved(f"{name};mass\n1.1;4,976\n1.2;3,100\n"), **keys)
    data = read_data(saved(f"{name};mass;width\n1.1;4,976;0,5\n1.2;3,100;1\n"), **keys)
    assert data.samples[:, 0].tolist() == [4.976, 3.1]


@pytest.mark.parametrize(("name", "start"), [("FeNO", 0), ("income per month", 31_000)])
def test_a_name_that_only_ends_like_an_id_or_a_time_is_a_feature(name, start):
    assert read_data(with_first(name, np.add(start, SHUFFLED))).features[0] == name


def test_a_frames_heading_may_have_a_stray_space():
    assert read_data(with_first("Class ", SHUFFLED)).label_column == "Class "


def test_only_a_last_row_of_totals_may_be_too_long(saved):
    table = "name,a,b\nx,1,2\nmean,1,5,2,5\n"
    assert len(read_data(saved(table))) == 1
    with pytest.raises(st.InputError, match="row 3 has 5 cells"):
        read_data(saved(f"{table}y,3,4\n"))
