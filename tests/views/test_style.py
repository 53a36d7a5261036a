import gc
import weakref

import matplotlib
import pytest
from drawn import legend_names, pixels, still_map
from IPython.core.formatters import DisplayFormatter
from matplotlib import pyplot

import somteach as st
from somteach.views import style

MAP = still_map([10, 20, 30, 40, 50, 60], shape=[2, 3], labels=list("aabbcc"))
PICTURES = [
    *("lattice", "neighborhoods", "schedules", "errors", "u_matrix", "hits", "labels"),
    *("class_shares", "clusters", "colors", "images", "samples", "components"),
]


@pytest.mark.parametrize("name", PICTURES)
def test_a_picture_shows_once_with_plain_text_and_leaves_matplotlib_alone(name):
    settings, figures = dict(matplotlib.rcParams.copy()), pyplot.get_fignums()
    shown, _ = DisplayFormatter().format(getattr(st.plot, name)(MAP))
    assert shown.keys() == {"text/plain", "image/png"}
    assert shown["text/plain"] == "<Picture>"
    assert pyplot.get_fignums() == figures
    assert dict(matplotlib.rcParams.copy()) == settings


@pytest.mark.parametrize("name", PICTURES)
def test_a_picture_draws_on_pyplot_axes(name, tmp_path):
    figure, ax = pyplot.subplots()
    try:
        assert getattr(st.plot, name)(MAP, ax=ax) is ax
        assert ax.has_data()
        assert figure.get_layout_engine() is None
        figure.savefig(tmp_path / "picture.svg")
    finally:
        pyplot.close(figure)


def test_pictures_are_opaque_whatever_the_settings():
    with matplotlib.rc_context({"savefig.transparent": True, "figure.facecolor": "none"}):
        image = pixels(st.plot.hits(MAP))
    assert (image[..., 3] == 255).all()
    assert (image[0, 0] == 255).all()


def test_a_picture_is_freed_once_dropped():
    ax = st.plot.u_matrix(MAP)
    style.png(ax.figure)
    figure = weakref.ref(ax.figure)
    del ax
    gc.collect()
    assert figure() is None


def test_panels_share_one_figure_that_any_of_them_shows():
    panels = left, right = st.plot.panels(2)
    st.plot.hits(MAP, ax=left)
    assert st.plot.labels(MAP, ax=right).figure is left.figure is panels.figure
    assert DisplayFormatter().format(panels)[0].keys() == {"text/plain", "image/png"}
    assert st.plot.panels(6)[0].get_gridspec().get_geometry() == (2, 3)
    with pytest.raises(st.InputError, match="number of panels"):
        st.plot.panels(0)


def test_users_words_are_never_read_as_formulas():
    odd = [r"$\nonsense{$", "_hidden"]
    trace = still_map([[0, 1], [1, 0]], features=odd, labels=odd, title=odd[0])
    for draw in (st.plot.components, st.plot.labels, st.plot.class_shares):
        assert style.png(draw(trace).figure)
    assert style.png(st.plot.names(trace, odd).figure)
    ax = st.plot.samples(trace)
    assert style.png(ax.figure)
    assert legend_names(ax) == [r"\$\nonsense{\$", "_hidden"]


def test_fifty_classes_all_look_different():
    assert len({style.class_style(index) for index in range(50)}) == 50
