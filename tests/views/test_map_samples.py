from itertools import combinations
from string import ascii_uppercase

import numpy as np
import pytest
from drawn import color_at, legend_names, still_map, texts

import somteach as st

BLUE, VERMILION = [0x00, 0x72, 0xB2], [0xD5, 0x5E, 0x00]
WEIGHTS = [10, 20, 30, 40, 50, 60]


def test_hits_are_written_on_their_units():
    ax = st.plot.hits(still_map(WEIGHTS, [31, 29, 41], shape=[2, 3]))
    assert {t.get_text(): t.get_position() for t in ax.texts} == {"2": (2, 0), "1": (0, 1)}


def test_over_another_picture_hits_are_areas_and_its_title_stays():
    trace = still_map([0, 9], [0, 9, 9, 9, 9])
    ax = st.plot.hits(trace, ax=st.plot.u_matrix(trace))
    one, four = (path.get_extents().width for path in ax.collections[-1].get_paths())
    assert four == pytest.approx(2 * one)
    assert (ax.get_title(), texts(ax)) == ("U-matrix", [])


def test_labels_are_words_where_they_fit_and_markers_where_not():
    assert texts(st.plot.labels(still_map([0, 5, 9], [0, 0, 0, 9]), list("bbaa"))) == ["b", "a"]
    classes = ["conservative"] * 200 + ["progressive"] * 200
    ax = st.plot.labels(still_map(range(400), shape=[20, 20], labels=classes))
    assert legend_names(ax) == ["conservative", "progressive"]
    assert [color_at(ax, 0, row).tolist() for row in (0, 19)] == [BLUE, VERMILION]


def test_a_pie_is_cut_by_the_shares():
    ax = st.plot.class_shares(still_map([0], [0, 0, 0, 0], labels=list("abbb")))
    quarters = [color_at(ax, x, y).tolist() for x in (0.2, -0.2) for y in (-0.2, 0.2)]
    assert quarters == [BLUE, VERMILION, VERMILION, VERMILION]


def test_rare_classes_are_pooled():
    classes = [*map(str, range(50)), "49"]
    names = legend_names(st.plot.class_shares(still_map([0], np.zeros(51), labels=classes)))
    assert names[-2:] == ["49", "35 others"]


@pytest.mark.parametrize(
    "keys",
    [
        {"shape": [7, 7], "lattice": "hexagon"},
        {"shape": [15, 15]},
        {"shape": [2, 2]},
        {"shape": [20]},
        {"shape": [20], "lattice": "ring"},
    ],
)
def test_names_never_overlap_and_none_goes_uncounted(keys):
    animals = st.datasets.animals()
    ax = st.plot.names(st.fit(animals, **keys), animals)
    ax.figure.canvas.draw()
    stacks = [text for text in ax.texts if not text.get_text().isdigit()]
    assert not any(
        a.overlaps(b) for a, b in combinations([t.get_window_extent() for t in stacks], 2)
    )
    lines = [line for text in stacks for line in text.get_text().splitlines()]
    assert sum(int(line) if line.startswith("+") else 1 for line in lines) == len(animals)


def test_a_border_runs_between_the_clusters_also_over_another_picture():
    trace = still_map([0, 1, 50, 2, 3, 51], shape=[2, 3])
    for under in (None, st.plot.u_matrix(trace)):
        ends = st.plot.clusters(trace, 2, ax=under).lines[-1].get_xydata()
        ends = ends[~np.isnan(ends[:, 0])]
        assert sorted(ends.tolist()) == [[1.5, -0.5], [1.5, 0.5], [1.5, 0.5], [1.5, 1.5]]


def test_titles_stay_apart_and_on_the_page_in_a_row_of_three():
    trace, panels = (
        still_map(np.arange(16.0), np.arange(1500) % 16, shape=[4, 4]),
        st.plot.panels(3),
    )
    for ax in panels:
        st.plot.hits(trace, ax=ax)
    panels.figure.canvas.draw()
    edges = [x for ax in panels for x in ax.title.get_window_extent().intervalx]
    assert (np.diff([0, *edges, panels.figure.bbox.width]) > 0).all()


def test_names_may_include_one_for_a_row_that_fit_left_out():
    trace = st.fit([[0, 0], [np.nan, np.nan], [5, 5]], shape=[2])
    assert sorted(texts(st.plot.names(trace, ["near", "blank", "far"]))) == ["far", "near"]


@pytest.mark.parametrize("picture", ["labels", "class_shares", "clusters"])
def test_26_classes_get_26_colors(picture):
    trace = still_map(range(26), shape=[2, 13], labels=list(ascii_uppercase))
    ax = st.plot.clusters(trace, 26) if picture == "clusters" else getattr(st.plot, picture)(trace)
    colors = ax.collections[picture == "class_shares"].get_facecolors()
    assert len(colors) == 26
    assert min(np.abs(a - b).max() for a, b in combinations(colors, 2)) > 0.06


def test_long_classes_that_differ_only_at_the_end_differ_in_the_key():
    classes = [f"Upper-middle-income economies of Europe and {n}" for n in ("Africa", "Asia")]
    first, second = legend_names(st.plot.class_shares(still_map([0, 1], labels=classes)))
    assert (first[-6:], second[-4:]) == ("Africa", "Asia")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("shape", [[22], [22, 1], [2, 11]])
@pytest.mark.parametrize("over", [False, True])
def test_a_long_key_stays_on_the_page_and_leaves_the_map_its_size(shape, over):
    trace = still_map(range(22), shape=shape, labels=[f"the class {n}" for n in range(22)])
    bare = st.plot.u_matrix(trace)
    keyed = st.plot.class_shares(trace, ax=st.plot.u_matrix(trace) if over else None)
    for ax in (bare, keyed):
        ax.figure.canvas.draw()
    assert all(keyed.figure.bbox.contains(*c) for c in keyed.get_legend().get_tightbbox().corners())
    assert keyed.bbox.width > 0.9 * bare.bbox.width


def test_of_too_many_units_every_second_row_and_column_is_named():
    ax = st.plot.names(still_map(range(900), shape=[30, 30]), [f"n{n}" for n in range(900)])
    assert ax.get_title() == "Names on 225 of 900 units"
    assert {t.get_text(): t.get_position() for t in ax.texts}["n64"] == (4, 2)


@pytest.mark.parametrize("size", [5, (4,), (4, -1), (4, 1e6)])
def test_panels_need_a_width_and_a_height(size):
    with pytest.raises(st.InputError, match="size"):
        st.plot.panels(2, size=size)
