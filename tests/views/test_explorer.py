import base64
import gc
import re

import ipywidgets as widgets
import numpy as np
import pytest
from matplotlib.artist import Artist
from on_screen import described, made_by, markup, parts, picture, shown

import somteach as st
from somteach.datasets.examples import EXAMPLES
from somteach.runs.loading import from_toml
from somteach.views.rescaling import changed_keys
from somteach.views.widgets import player
from somteach.views.widgets.card import VIEW, Card
from somteach.views.widgets.playground import PRESETS


def sheet(**keys):
    radius = {"decay": "linear", "start": 3, "end": 1}
    usual = {"shape": [4, 5], "neighborhood": "gaussian", "rate": 0.5, "radius": radius}
    return st.Problem(samples=st.datasets.square(100), **usual | keys)


def test_the_sliders_change_the_arithmetic_and_the_picture():
    explorer = st.explore(st.examples.fausett())
    sliders, first = described(explorer), picture(explorer)
    assert "1.86" in shown(explorer)
    sliders["learning rate"].value = 0.3
    assert "0.8 + 0.3 × (1 − 0.8) = 0.86" in shown(explorer)
    sliders["radius"].value = 1
    assert "0.2 + 0.3 × (1 − 0.2) = 0.44" in shown(explorer)
    sliders["step"].value = 3
    assert explorer.step.number == 3
    assert picture(explorer) != first


def test_the_step_stays_through_a_new_setting_and_a_reset():
    problem = st.examples.fausett()
    explorer = st.explore(problem, step=3)
    described(explorer)["neighborhood"].value = "gaussian"
    assert (explorer.step.number, explorer.problem.neighborhood) == (3, "gaussian")
    described(explorer)["Reset"].click()
    assert (explorer.step.number, explorer.problem, explorer.error) == (3, problem, "")


def test_previous_and_next_stop_at_the_ends():
    explorer, seen = st.explore(st.examples.gaussian()), []
    for label in ("Previous", "Next", "Next", "Previous"):
        described(explorer)[label].click()
        seen.append(explorer.step.number)
    assert seen == [1, 2, 2, 1]


def test_play_shows_150_steps_of_a_long_run_and_stops_on_the_last():
    explorer = st.explore(sheet(steps=1234), arithmetic=False)
    play = next(part for part in parts(explorer.widget) if isinstance(part, widgets.Play))
    setattr(play, player.PLAYING, True)
    while getattr(play, player.PLAYING):
        play.value += 1
    assert (explorer.step.number, play.value) == (1234, 149)


@pytest.mark.parametrize(
    ("problem", "name", "typed", "value"),
    [
        (st.examples.neighbors(), "rate", "1/8", 0.125),
        (st.examples.neighbors(), "radius", " 40,25 ", 40.25),
        (st.examples.oja(), "rate", "2e-7", 2e-7),
        (st.examples.art1(), "vigilance", "0,675", 0.675),
        (sheet(steps=1200), "step", "1,000", 1000),
        (sheet(steps=1200), "step", "last", 1200),
    ],
)
def test_a_typed_number_runs_and_shows_as_it_is(problem, name, typed, value):
    explorer = st.explore(problem)
    explorer.controls[name].box.value = typed
    ran = explorer.step.number if name == "step" else getattr(explorer.problem, name)
    assert (ran, float(explorer.controls[name].box.value), explorer.error) == (value, value, "")


@pytest.mark.parametrize("typed", ["", "0.3.1", "1.5", "-0.1", "fast"])
def test_a_typed_rate_that_cannot_run_is_refused_and_the_box_shows_what_does(typed):
    explorer = st.explore(st.examples.fausett())
    explorer.controls["rate"].box.value = typed
    assert "It stays at 0.6." in explorer.error
    assert (explorer.step.rate, explorer.controls["rate"].box.value) == (0.6, "0.6")


def test_a_dragged_value_is_the_round_number_that_its_box_shows():
    playground = st.playground(steps=100, size=3)
    playground.controls["radius"].slider.value = 187  # and 187 × 0.1 is 18.700000000000003
    assert (playground.step.radius, playground.controls["radius"].box.value) == (18.7, "18.7")


def test_the_playground_runs_values_between_its_notches():
    playground = st.playground(rate=0.0000125, radius=1.25, steps=150, size=3)
    assert (playground.step.rate, playground.step.radius) == (0.0000125, 1.25)
    assert len(playground.trace) == 150
    assert "learning rate1.25e-05radius1.25" in shown(playground)


@pytest.mark.parametrize("name", ["neighbors", "competitive", "batch", "lvq3", "sanger", "art1"])
def test_every_control_and_picture_works_for_each_kind_of_model(name):
    explorer = st.explore(EXAMPLES[name]())
    for key in filter(explorer.problem.takes, explorer.controls.keys() - {"neighborhood"}):
        explorer.controls[key].value = 0.9
        assert explorer.error == ""
        assert getattr(explorer.step if key in ("rate", "radius") else explorer.problem, key) == 0.9
    pictures = set()
    for option in explorer.controls["picture"].options:
        explorer.controls["picture"].value = option
        assert explorer.error == ""
        pictures.add(picture(explorer))
    assert len(pictures) == len(explorer.controls["picture"].options)


def test_a_new_rate_scales_the_schedule():
    problem = st.examples.fausett().replace(epochs=3)
    rates = problem.replace(**changed_keys(problem, {"rate": 0.2})).run().rates
    assert np.allclose(rates[::4], [0.2, 0.1, 0.05])


def test_phases_are_scaled_together_with_the_setting_that_they_share():
    phases = [{"steps": 1, "rate": 0.8}, {"steps": 1, "rate": 0.2, "radius": 1}]
    problem = sheet(rate=None, radius=4, phases=phases)
    trace = problem.replace(**changed_keys(problem, {"rate": 0.4, "radius": 2})).run()
    assert (trace.rates.tolist(), trace.radii.tolist()) == ([0.4, 0.1], [2, 0.5])


def test_a_radius_can_be_raised_from_zero_in_phases_that_gave_none():
    problem = st.examples.fausett().replace(phases=[{"steps": 1, "rate": 0.5}] * 2)
    assert problem.replace(**changed_keys(problem, {"radius": 1})).run().radii.tolist() == [1, 1]
    assert problem.replace(**changed_keys(problem, {"neighborhood": "half"})).neighborhood == "half"


def test_a_trace_is_shown_as_it_is_and_keeps_its_length_when_rerun():
    trace = st.examples.fausett().run().resume(epochs=1)
    explorer = st.explore(trace, step="last")
    assert explorer.trace is trace
    explorer.set(rate=0.4)
    assert (explorer.step.number, explorer.step.rate) == (8, 0.2)


def test_a_big_map_works_out_the_unit_that_is_typed():
    explorer = st.explore(sheet())
    assert "w₆," not in shown(explorer)
    explorer.controls["unit"].value = "2, 1"
    assert "w₆," in shown(explorer)
    explorer.controls["unit"].value = "21"
    assert "from 1 to 20" in shown(explorer)


def test_a_run_that_blows_up_says_so_and_shows_what_came_before():
    explorer = st.explore(st.examples.oja().replace(epochs=10, rate=8), step="last")
    assert f"blew up at step {explorer.step.number + 1}" in shown(explorer)
    explorer.set(rate=0.1)
    assert (explorer.error, explorer.step.number) == ("", 40)


def test_the_slider_ends_where_a_run_blew_up_and_the_step_comes_back_after():
    explorer = st.explore(st.examples.oja().replace(epochs=10, rate=0.5), step=20)
    slider, rate = explorer.controls["step"], explorer.controls["rate"]
    rate.value = 8
    assert slider.value == slider.max == len(explorer.trace) < 20
    assert f"of {slider.max}" in shown(explorer)
    rate.value = 0.1
    assert (explorer.step.number, slider.value, slider.max) == (20, 20, 40)


def test_values_from_code_may_be_spelled_as_people_do():
    explorer = st.explore(st.examples.neighbors())
    explorer.set(
        learning_rate=0.2, neighborhood="Gaussian", picture="u-matrix", step="last", unit=2
    )
    step = explorer.step
    assert (step.number, step.rate, step.problem.neighborhood) == (3, 0.2, "gaussian")


@pytest.mark.parametrize(
    "values", [{"rate": 5}, {"step": 9}, {"step": 1.001}, {"neighborhood": "round"}]
)
def test_a_value_that_a_control_cannot_take_is_refused_and_moves_nothing(values):
    explorer = st.explore(st.examples.neighbors())
    with pytest.raises(st.InputError, match=next(iter(values))):
        explorer.set(radius=2, **values)
    assert explorer.controls["radius"].value == 1


def test_an_unexpected_error_shows_in_the_widget(monkeypatch):
    explorer = st.explore(st.examples.fausett())
    monkeypatch.setattr(player, "step_scene", lambda *_, **__: {}["<b>"])
    explorer.controls["step"].value = 2
    assert "KeyError: &#x27;&lt;b&gt;" in markup(explorer)


def test_only_a_long_run_says_that_it_is_working(monkeypatch):
    said = []
    monkeypatch.setattr(Card, "_say", lambda _, text, role="": text and said.append(text))
    st.explore(sheet())
    st.explore(sheet(steps=5000))
    assert said == ["Working: running 5,000 steps…"]


def test_a_lesson_chooses_the_controls():
    explorer = st.explore(st.examples.fausett(), controls=["learning rate"], arithmetic=False)
    assert set(described(explorer)) == {"learning rate", "Reset"}
    assert "1.86" not in shown(explorer)
    with pytest.raises(st.InputError, match="cannot be 'radius'"):
        st.explore(st.examples.art1(), controls=["radius"])


@pytest.mark.parametrize(
    "problem",
    [
        st.examples.three_inputs(),
        st.Problem(title="<b>a nan</b>", samples=[[np.nan, 1]], weights=[[0, 0]], rate=0.5),
        sheet(),
    ],
)
def test_the_code_and_the_file_make_the_problem_on_screen(problem):
    explorer = st.explore(problem)
    explorer.set(rate=0.25, radius=2, code=True)
    assert made_by(explorer.code, problem=problem) == explorer.problem != problem
    file = re.search(r'toml;base64,([^"]+)', markup(explorer))[1]
    assert from_toml(base64.b64decode(file).decode()) == explorer.problem
    assert "<b>a nan" not in markup(explorer)


def test_a_saved_notebook_gets_a_still_and_the_numbers():
    bundle = st.explore(st.examples.fausett())._repr_mimebundle_()
    assert set(bundle) == {VIEW, "image/png", "text/plain"}
    assert base64.b64decode(bundle["image/png"]).startswith(b"\x89PNG")
    assert "unit 2 wins, weights [0.2 0.6 0.5 0.9; 0.92 0.76 0.28 0.12]" in bundle["text/plain"]


def test_a_network_that_does_not_learn_is_shown_with_its_activations():
    bundle = st.explore(st.examples.maxnet())._repr_mimebundle_()
    assert "activations [0 0.08 0.32 0.56]" in bundle["text/plain"]


def test_a_thousand_moves_leak_no_figures_widgets_or_runs():
    def alive():
        gc.collect()
        return sum(
            issubclass(type(o), Artist | widgets.Widget | st.Trace) for o in gc.get_objects()
        )

    explorer = st.explore(sheet(radius=0), arithmetic=False)
    before = alive()
    for lap in range(100):  # of ten moves
        for step in (0, 1, 0, 1, 0, 1, 0, 1, 0):
            explorer.controls["step"].value = 1 + (lap + step) % 100
        explorer.controls["rate"].value = 0.1 + lap % 2 / 5
    assert explorer.error == ""
    assert alive() <= before


def test_the_playgrounds_presets_do_what_they_say():
    playground, errors, width = st.playground(step="last"), {}, {}
    for name in PRESETS:
        described(playground)[name].click()
        errors[name] = st.measures.topographic_error(playground.trace)
        width[name] = np.ptp(playground.trace.weights, axis=0).max()
    assert errors["Unfold"] < 0.01 < errors["Twist"] < 0.5 < errors["Tangle"]
    assert width["Collapse"] < 0.25 < 0.7 < width["Unfold"]
    assert f"topographic error{errors['Tangle']:.3f}" in shown(playground)


def test_the_playground_follows_its_menus_and_gives_code_that_runs():
    playground = st.playground(steps=100, step="last")
    playground.set(data="sphere", lattice="ring", size=3, steps=200, decay="linear")
    assert (playground.error, playground.step.number) == ("", 200)
    assert (playground.problem.weights.shape, playground.problem.lattice) == ((9, 3), "ring")
    assert made_by(playground.code) == playground.problem


def test_settings_that_make_no_problem_leave_the_last_run_on_screen():
    playground = st.playground(steps=100, start="samples", data="clusters")
    playground.set(size=30)
    playground.set(step=5)
    assert "needs a sample for each unit" in playground.error
    assert (playground.problem.units, playground.step.number) == (100, 5)


@pytest.mark.parametrize("controls", [{"rate"}, ("rate",), "rate"])
def test_controls_may_be_any_collection_or_one_name(controls):
    names = described(st.explore(st.examples.neighbors(), controls=controls))
    assert "learning rate" in names
    assert "radius" not in names
