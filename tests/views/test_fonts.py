"""Names in scripts that matplotlib's own font lacks."""

import logging
import os
import subprocess
import sys

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import pyplot
from matplotlib.text import Text

import somteach as st
from somteach.views import fonts, style

UNASSIGNED = "\u0378\u0379"  # no font has these
IN_STIX = "のⒶ"  # matplotlib has a font for these, though not the one that it uses


def draw_everything(word, folder):
    """Every picture that shows a user's words, drawn. Returns the texts in them."""
    names = [f"{word}{n}" for n in range(3)]
    rows = [[0, 0, 1], [1, 0, 0], [0, 1, 0]]
    keys = {"samples": rows, "weights": rows, "features": names, "labels": names, "title": word}
    trace = st.Problem(rate=0.1, radius=0, **keys).run()
    lvq = st.Problem(model="lvq1", unit_labels=names, rate=0.1, **keys).run()
    of_a_map = ("mesh", "components", "labels", "class_shares", "samples", "paths")
    pictures = [getattr(st.plot, name)(trace) for name in of_a_map]
    pictures += [st.plot.network(lvq[0]), st.plot.decision_regions(lvq), st.plot.snapshots(lvq)]
    pictures += [st.plot.names(trace, names), st.plot.errors({word: trace, "b": trace})]
    many = trace.problem.replace(samples=rows * 3, labels=names * 3)
    pictures += [st.plot.distances(many), st.plot.tour([[0, 0], [1, 1]], [0, 1], word)]
    for picture in pictures:
        style.png(picture.figure)
    figure, ax = pyplot.subplots()
    st.plot.samples(trace, ax=ax).figure.savefig(folder / "own.png")
    pyplot.close(figure)
    st.export(lvq, folder / "run.gif")
    return ["".join(t.get_text() for t in picture.figure.findobj(Text)) for picture in pictures]


@pytest.mark.filterwarnings("error")
def test_an_installed_font_draws_what_the_usual_one_lacks(tmp_path, caplog):
    assert all(IN_STIX in texts for texts in draw_everything(IN_STIX, tmp_path))
    assert not [record for record in caplog.records if record.levelno >= logging.WARNING]


@pytest.mark.filterwarnings("error")
def test_without_a_font_there_are_numbers_and_one_plain_note(tmp_path, caplog):
    fonts._say_once.cache_clear()
    assert all("[03" in texts for texts in draw_everything(UNASSIGNED, tmp_path))
    assert ["Install a font" in message for message in caplog.messages] == [True]


@pytest.mark.skipif(sys.platform != "linux", reason="fonts are found by XDG_DATA_HOME on Linux")
def test_a_font_installed_after_matplotlib_made_its_list_is_found(tmp_path):
    font = FontBuilder(1000, isTTF=True)
    font.setupGlyphOrder(glyphs := [".notdef", "mark"])
    font.setupCharacterMap({ord(UNASSIGNED[0]): "mark"})
    font.setupGlyf({name: TTGlyphPen(None).glyph() for name in glyphs})
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (500, 0)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Fresh", "styleName": "Regular"})
    font.setupOS2()
    font.setupPost()
    (tmp_path / "fonts").mkdir()
    font.save(tmp_path / "fonts/fresh.ttf")
    code = "from somteach.views.fonts import plain; print(plain('\\u0378')['family'][-1])"
    environment = os.environ | {"XDG_DATA_HOME": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True)
    assert done.stdout.strip() == b"Fresh"
