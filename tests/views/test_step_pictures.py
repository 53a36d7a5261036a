import numpy as np
import pytest
from drawn import pixels
from matplotlib.patches import FancyArrowPatch

import somteach as st
from somteach.datasets.examples import EXAMPLES
from somteach.views import style
from somteach.views.drawing.scene import frame_steps, step_scene
from somteach.views.drawing.viewport import viewport_of
from somteach.views.pictures.catalog import pictures_for
from somteach.views.pictures.regions import winners_across
from somteach.views.renderer import FrameRenderer


def texts(ax):
    return [text.get_text() for text in ax.texts]


def numbered(ax):
    """Where each unit's number is written."""
    bold = [text for text in ax.texts if text.get_weight() == "bold"]
    return {int(text.get_text()): text.get_position() for text in bold}


def star(ax):
    return next(line.get_xydata()[0] for line in ax.lines if line.get_marker() == "*")


def test_mesh_shows_the_sample_the_new_weights_and_an_arrow_for_each_move():
    ax = st.plot.mesh(st.examples.neighbors().run()[0])
    # By hand: unit 4 wins (0.9, 0.8), and it and unit 3 go 0.4 of the way there.
    expected = [[0.2, 0.4], [0.4, 0.9], [0.72, 0.5], [0.78, 0.74]]
    assert np.allclose([numbered(ax)[unit] for unit in (1, 2, 3, 4)], expected)
    assert np.allclose(star(ax), [0.9, 0.8])
    assert sum(isinstance(patch, FancyArrowPatch) for patch in ax.patches) == 2
    assert ax.get_title() == "Step 1: unit 4 wins"


def test_mesh_joins_lattice_neighbors_and_no_others():
    weights = [[column, row] for row in range(2) for column in range(3)]
    problem = st.Problem(samples=[[0, 0]], weights=weights, shape=[2, 3], rate=0, radius=0)
    joined = max((line.get_xydata() for line in st.plot.mesh(problem).lines), key=len)
    segments = joined.reshape(-1, 3, 2)[:, :2]
    assert np.linalg.norm(segments[:, 0] - segments[:, 1], axis=1).tolist() == [1] * 7


def test_mesh_keeps_the_original_units_and_names_of_scaled_features():
    trace = st.fit(st.datasets.fruit(), (2, 2))
    ax = st.plot.mesh(trace, features=["weight (g)", 1])
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("weight (g)", "roundness")
    assert np.allclose(numbered(ax)[3], trace.weights[2, [2, 0]])


def test_projection_keeps_distances_between_points_that_lie_in_a_plane():
    rng = np.random.default_rng(0)
    flat = rng.random((20, 2))
    samples = flat @ np.linalg.qr(rng.normal(size=(6, 2)))[0].T + 5
    problem = st.Problem(samples=samples, weights=samples[:3], rate=0.1)
    placed = viewport_of(problem).place(samples)
    assert np.allclose(*(np.linalg.norm(p - p[0], axis=1) for p in (placed, flat)))


def test_a_sample_with_a_missing_value_is_a_line_across_the_picture():
    problem = st.Problem(samples=[[np.nan, 0.9], [0, 0]], weights=[[0, 0], [1, 1]], rate=0.5)
    ax = st.plot.mesh(problem.run()[0])
    dashed = next(line.get_xydata()[:2] for line in ax.lines if line.get_linestyle() == "--")
    assert np.allclose(dashed, [[x, 0.9] for x in ax.get_xlim()])
    assert np.allclose(numbered(ax)[2], [1, 0.95])


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_played_frame_leaves_nothing_behind_in_the_next(name):
    trace = EXAMPLES[name]().run()
    picture, used = next(iter(pictures_for(trace.problem))), FrameRenderer(40)
    first = used.frame(trace, step_scene(trace[0]), picture)
    assert used.frame(trace, step_scene(trace[1]), picture) != first
    assert used.frame(trace, step_scene(trace[0]), picture) == first


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "keys",
    [
        {"samples": [0, 1, 2], "shape": [3], "radius": 1},
        {"samples": [[1, 2]], "weights": [[1, 2]]},
        {"samples": [[1, 1, 1, 1]] * 2, "weights": [[1, 1, 1, 1]]},
        {"samples": [[1, np.nan, 3], [2, np.nan, 1]], "weights": [[0, 0, 0], [1, 1, 1]]},
        {"samples": [1, -2], "weights": [[0.5]], "model": "oja"},
        {"samples": [[1, 2, 3], [3, 1, 2]], "shape": [2], "model": "hebb", "steps": 30},
    ],
)
def test_every_picture_draws_awkward_problems(keys):
    trace = st.Problem(rate=0.5, **keys).run()
    for picture in pictures_for(trace.problem).keys() - {"lattice", "U-matrix"}:
        assert (
            len(FrameRenderer(30).frame(trace, step_scene(trace[-1]), picture).getcolors(20_000))
            > 10
        )


def test_network_writes_each_weight_and_distance_of_the_worked_example():
    written = texts(st.plot.network(st.examples.fausett().run()[0]))
    assert {"0.8 → 0.92", "0.3 → 0.12", "0.9", "d = 1.86", "d = 0.98\nwinner"} <= set(written)


def arrows(step):
    """The weight labels that show a move, which must lie clear of one another."""
    ax = st.plot.network(step)
    ax.figure.canvas.draw()
    boxes = [t.get_bbox_patch().get_window_extent() for t in ax.texts if t.get_bbox_patch()]
    assert all(box.padded(-1).count_overlaps(boxes) == 1 for box in boxes)
    return sorted(text for text in texts(ax) if "→" in text)


@pytest.mark.parametrize("far_units", [0, 20])
def test_the_network_shows_both_moves_of_lvq2_1_however_far_apart_the_units(far_units):
    weights = [[0, 0], *[[9, 9]] * far_units, [1, 1]]
    classes = {"labels": ["B"], "unit_labels": ["A"] * (1 + far_units) + ["B"]}
    keys = {"samples": [[0.4, 0.5]], "weights": weights, "rate": 0.5, "window": 0.3}
    step = st.Problem(model="lvq2.1", **classes, **keys).run()[0]
    assert arrows(step) == ["0 → −0.2", "0 → −0.25", "1 → 0.7", "1 → 0.75"]


@pytest.mark.parametrize("name", ["neighbors", "gaussian", "lvq3", "sanger", "batch"])
def test_the_network_shows_every_move_of_any_model(name):
    for step in EXAMPLES[name]().replace(decimals=2).run()[:2]:
        assert len(arrows(step)) == np.count_nonzero(step.after != step.before)


@pytest.mark.parametrize("features", [1, 3, 5])
def test_where_a_whole_sheet_moves_the_labels_that_fit_are_kept(features):
    keys = {"shape": [4, 4], "neighborhood": "gaussian", "radius": 2, "rate": 0.5}
    trace = st.Problem(samples=np.random.default_rng(0).random((9, features)), **keys).run()
    assert len(arrows(trace[0])) >= 2 * features
    assert FrameRenderer(30).frame(trace, step_scene(trace[0], picked=15), "network")


def test_a_tangled_sheet_of_ten_thousand_units_is_thinned_and_an_ordered_one_is_whole():
    still = {"rate": 0, "radius": 0}

    def lines_drawn(weights):
        problem = st.Problem(samples=[[0, 0], [1, 1]], weights=weights, shape=[100, 100], **still)
        return max(np.isnan(line.get_xdata()).sum() for line in st.plot.mesh(problem).lines)

    ordered = np.indices((100, 100)).reshape(2, -1).T / 99
    assert lines_drawn(ordered) == 2 * 99 * 100
    assert 500 < lines_drawn(np.random.default_rng(0).permutation(ordered)) < 2000


def test_a_big_network_shows_the_winner_and_says_how_much_is_left_out():
    step = st.Problem(samples=np.eye(20)[15:], weights=np.eye(20), rate=0.5).run()[0]
    assert {"16", "8 of 20 units", "8 of 20 inputs"} <= set(texts(st.plot.network(step)))


@pytest.mark.parametrize(("distance", "power"), [("squared", 2), ("manhattan", 1)])
def test_regions_agree_with_the_nearest_unit_by_brute_force(distance, power):
    weights = np.random.default_rng(1).random((12, 2))
    problem = st.Problem(samples=[[0, 0], [1, 1]], weights=weights, rate=0.1, distance=distance)
    view = viewport_of(problem)
    winners = winners_across(problem, weights, view)
    along = np.linspace(*view.page, 2 * len(winners) + 1)[1::2]
    points = np.stack(np.meshgrid(*along.T), axis=-1)[::3, ::3]
    nearest = (np.abs(points[..., None, :] - weights) ** power).sum(axis=-1).argmin(axis=-1)
    assert np.mean(winners[::3, ::3] == nearest) > 0.9995


def test_decision_regions_are_colored_by_class():
    keys = {"samples": [0, 10], "labels": ["A", "B"], "unit_labels": ["A", "B", "A"]}
    ax = st.plot.decision_regions(st.Problem(model="lvq1", weights=[0, 5, 10], rate=0.1, **keys))
    row = ax.images[0].get_array()[0]
    assert (row[0] == row[-1]).all()
    assert (row[0] != row[len(row) // 2]).any()


def test_snapshots_share_one_frame_and_show_the_weights_at_each_count():
    first, second = st.plot.snapshots(st.examples.neighbors().run(), [0, 1]).axes
    assert (first.get_title(), second.get_title()) == ("At the start", "After 1 step")
    assert first.get_xlim() == second.get_xlim()
    assert second.get_xlabel() == "x1"


def test_paths_follow_a_unit_through_every_step():
    ax = st.plot.paths(st.examples.competitive().run(), units=[1])
    path = next(line.get_xydata() for line in ax.lines if line.get_zorder() == 3)
    assert np.allclose(path[[0, 1, 4]], [[0.4, 0.6], [0.28, 0.68], [0.288, 0.768]])


def test_axes_give_each_units_length():
    assert "unit 1: length 1.3" in texts(
        st.plot.axes(st.examples.oja().replace(weights=[[1.2, 0.5]]))
    )


def test_search_lists_the_resets_before_the_winner():
    verdicts = [t for t in texts(st.plot.search(st.examples.art1().run()[2])) if "match" in t]
    assert verdicts == ["match 0.5: reset", "match 0.5: reset", "match 1: wins"]


def test_templates_show_the_bits_that_each_unit_kept():
    cells = st.plot.templates(st.examples.art1().run()).collections
    kept = [(each.get_facecolors()[:, 0] < 0.5).astype(int).tolist() for each in cells]
    assert kept == [[1, 1, 0, 0, 0], [0, 0, 1, 0, 1], [1, 1, 1, 1, 0]]


def test_exemplars_give_the_scores_and_color_the_places_that_differ():
    keys = {"samples": [[1, 1, -1, -1]], "weights": [[1, -1, -1, -1], [-1, -1, -1, 1]]}
    ax = st.plot.exemplars(st.Problem(model="hamming", **keys).run()[0])
    assert texts(ax) == ["sample 1", "unit 1 wins: score 3", "unit 2: score 1"]
    colors = [each.get_facecolors() for each in ax.collections[1:]]
    assert [(each[:, 0] > each[:, 2]).tolist() for each in colors] == [[0, 1, 0, 0], [1, 1, 0, 1]]


@pytest.mark.parametrize(("name", "picture"), [("oja", "axes"), ("neighbors", "regions")])
def test_a_moved_sample_is_drawn_without_a_new_background(name, picture):
    problem, renderer = EXAMPLES[name](), FrameRenderer(40)
    trace, moved = problem.run(), problem.replace(samples=0.9 * problem.samples).run()
    renderer.frame(trace, step_scene(trace[0]), picture, trace)
    axes = renderer.figure.axes
    frame = renderer.frame(moved, step_scene(moved[0]), picture, trace)
    assert renderer.figure.axes == axes
    assert frame == FrameRenderer(40).frame(moved, step_scene(moved[0]), picture, trace)


def test_pictures_draw_on_the_axes_given_and_keep_dollar_signs_as_text():
    problem = st.examples.neighbors().replace(features=[r"$\oops$", "b"])
    panels = st.plot.panels(3)
    for picture, ax in zip((st.plot.mesh, st.plot.network, st.plot.voronoi), panels, strict=True):
        assert picture(problem, ax=ax) is ax
    assert style.png(panels.figure).startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda trace: st.plot.mesh(trace.weights), "needs a Problem, a Step or a Trace"),
        (lambda trace: st.plot.mesh(trace, features=[1, 1]), "all different"),
        (lambda trace: st.plot.paths(trace.problem), "needs a finished run"),
        (lambda trace: st.plot.snapshots(trace, [100]), "ask for 0 to 4"),
        (st.plot.decision_regions, "Use voronoi"),
        (st.plot.axes, "Use mesh"),
        (st.plot.templates, "Only ART1"),
    ],
)
def test_the_wrong_thing_to_draw_is_refused_with_advice(draw, message):
    with pytest.raises(st.InputError, match=message):
        draw(st.examples.fausett().run())


@pytest.mark.parametrize("total", [100, 101, 10**7])
def test_spaced_steps_rise_from_the_first_to_the_last(total):
    steps = frame_steps(total, 100)
    assert (steps[0], steps[-1], len(steps)) == (1, total, 100)
    assert (np.diff(steps) > 0).all()


def test_templates_of_a_data_sets_pictures_keep_their_shape():
    names = [f"pixel {row},{column}" for row in range(1, 8) for column in range(1, 4)]
    problem = st.Problem(model="art1", samples=[[1] * 21], features=names, shape=[1], vigilance=0.5)
    squares = st.plot.templates(problem.run()).collections[0].get_paths()
    corners = np.array([square.vertices[0] for square in squares]).round(6)
    assert [len(set(along)) for along in corners.T] == [3, 7]


def test_one_feature_may_be_given_without_a_list():
    ax = st.plot.voronoi(st.examples.neighbors().run(), features="x2")
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("x2", "unit")


def test_regions_of_more_than_two_features_say_that_they_are_a_slice():
    for problem, sliced in ((st.examples.fausett(), True), (st.examples.neighbors(), False)):
        assert ("a slice through the mean" in texts(st.plot.voronoi(problem.run()[0]))) == sliced


def test_a_networks_long_names_and_numbers_stay_on_the_page():
    named = st.examples.lvq1().replace(
        features=["handicapped infants", "b"],
        labels=["versicolor of the north"] * 4,
        unit_labels=["versicolor of the north"] * 2,
    )
    for step in (named.run()[0], st.examples.hebb().replace(epochs=30).run()[-1]):
        ax = st.plot.network(step)
        ax.figure.set_size_inches(4, 4)
        ax.figure.canvas.draw()
        edges = [text.get_window_extent().intervalx for text in ax.texts]
        assert 0 < np.min(edges) < np.max(edges) < ax.figure.bbox.width


def test_small_weights_do_not_pass_for_zero():
    step = st.Problem(samples=[[4e-5]], weights=[[2e-5]], rate=0.5).run()[0]
    assert {"4e−05", "2e−05 → 3e−05"} <= set(texts(st.plot.network(step)))


@pytest.mark.parametrize("count", [2, 3])
def test_long_feature_names_fit_small_panels(count):
    features = [f"{n}: a very long name of a feature, in thousands of meters" for n in range(count)]
    problem = st.Problem(samples=np.eye(count), weights=np.eye(count), rate=0.5, features=features)
    figure = st.plot.snapshots(problem.run(), [0, 1, 1, 2])
    figure.canvas.draw()
    first = figure.axes[0]
    texts = [first.xaxis.label, first.yaxis.label, *first.texts]
    boxes = [text.get_window_extent() for text in texts if "…" in text.get_text()]
    assert len(boxes) == count
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert not any(box.count_overlaps(boxes) > 1 for box in boxes)


def test_the_count_of_exemplars_is_clear_of_the_legend_and_the_names():
    bits = np.random.default_rng(0).choice([-1, 1], (13, 36))
    ax = st.plot.exemplars(st.Problem(model="hamming", samples=bits[:1], weights=bits[1:]).run()[0])
    ax.figure.canvas.draw()
    *names, count = ax.texts
    others = [each.get_window_extent() for each in (ax.get_legend(), ax.title, *names)]
    assert count.get_text() == "8 of 12 units"
    assert not count.get_window_extent().count_overlaps(others)


def test_the_title_of_a_large_lattice_beside_its_mesh_is_whole():
    trace = st.playground(lattice="hexagon", size=30, steps=100).trace
    image = FrameRenderer(100).frame(trace, step_scene(trace[0]), "linked")
    assert np.asarray(image)[0].min() == 255


def test_long_class_names_leave_a_frame_most_of_its_room():
    x, labels = np.arange(20).reshape(10, 2), [f"a class with a long name {n}" for n in range(10)]
    trace = st.Problem(
        model="lvq1", samples=x, labels=labels, weights=x, unit_labels=labels, rate=0.1
    ).run()
    renderer = FrameRenderer(100)
    renderer.frame(trace, step_scene(trace[0]), "mesh")
    (ax,) = renderer.figure.axes
    assert ax.bbox.height > 0.5 * renderer.figure.bbox.height
    assert len({text.get_text() for text in ax.get_legend().get_texts()}) == 11


def test_a_border_between_regions_is_unbroken_in_a_small_panel():
    ends = [[0, 0.1], [1, 0.9]]
    problem = st.Problem(
        model="lvq1", samples=ends, labels=[1, 2], weights=ends, unit_labels=[1, 2], rate=0
    )
    ax = st.plot.decision_regions(problem, ax=st.plot.panels(4)[0])
    image = pixels(ax)[::-1, :, :3].mean(axis=2)
    (left, bottom), (right, top) = ax.transData.transform([[0.2, 0.3], [0.8, 0.7]]).astype(int)
    assert image[bottom:top, left:right].min(axis=1).max() < 215
