"""`st.practice`, asked what its JavaScript would ask."""

import json
import re
from html import unescape

import pytest
from by_hand import BY_HAND
from web_forms import right_answers

import somteach as st
from somteach.checking import LESSONS
from somteach.models import MODELS

FIRST_STEP = ["1.86", "0.98", "2", "", "", "", "", ".92", "0,76", "7/25", "0.12"]


def words(markup):
    return " ".join(unescape(re.sub("<[^>]*>", " ", markup)).split())


class Form:
    """Stands in for the browser: it holds the work, and sends requests to the widget."""

    def __init__(self, problem, seed=0):
        self.widget, self.typed, self.step = st.practice(problem, seed), {}, 1
        self.problem, sections = (
            self.widget.setup["start"]["problem"],
            self.widget.setup["form"]["sections"],
        )
        self.boxes = [box for part in sections for row in part["rows"] for box in row["boxes"]]

    def ask(self, action, **arguments):
        sent = []
        self.widget.send = sent.append
        request = json.loads(json.dumps({"id": 7, "request": {"action": action, **arguments}}))
        self.widget._handle_custom_msg(request, [])
        assert sent[0]["id"] == 7
        return json.loads(json.dumps(sent[0]["reply"], allow_nan=False))

    def check(self, help="status"):
        return self.ask("check", problem=self.problem, typed=self.typed, step=self.step, help=help)

    def say(self, help="status"):
        return words(self.check(help)["message"])

    def fill(self, texts):
        self.typed[str(self.step)] = dict(zip(self.boxes, texts, strict=False))

    def marks(self):
        marks = self.check()["marks"]
        return "".join(marks[box]["sign"] if marks.get(box) else "." for box in self.boxes)


@pytest.fixture
def form():
    return Form(st.examples.fausett())


def test_figures_are_checked_as_they_are_typed(form):
    form.fill(FIRST_STEP[:2])
    assert form.marks() == "✓✓........."
    form.fill(FIRST_STEP)
    assert form.marks() == "✓✓✓....✓✓✓✓"
    assert form.say() == "Step 1 is right. Go on to step 2."


def test_a_hint_names_the_mistake_and_only_the_working_gives_the_number(form):
    form.fill([*FIRST_STEP[:7], "0.68"])
    assert form.marks() == "✓✓✓....✗..."
    assert LESSONS["sign-reversed"].text in form.say("hint")
    assert "0.92" not in json.dumps([form.check(), form.check("hint")])
    assert "0.8 + 0.6 × (1 − 0.8) = 0.92" in form.say("working")


def test_an_empty_box_has_a_hint_and_a_working(form):
    assert "Σ (x − w)²" in form.say("hint")
    assert "= 1.86" in form.say("working")
    form.fill(FIRST_STEP[:2])
    assert "winner = unit 2" in form.say("working")


def test_the_next_step_goes_on_from_the_students_own_slip(form):
    form.fill([*FIRST_STEP[:7], "0.5", *FIRST_STEP[8:]])
    form.step = 2
    assert "2 0.5 0.76 0.28 0.12" in words(form.check()["given"])
    form.fill(["0.66"])
    assert "(0 − 0.5)²" in form.say("working")
    form.fill(["0.66", "1.68"])  # 0.25 + 0.5776 + 0.0784 + 0.7744
    assert form.marks().startswith("✓→")
    assert [mark["sign"] for mark in form.check()["steps"].values()] == ["✗", "…"]


def test_moving_on_gives_no_answer_away(form):
    form.fill(["1.86"])
    form.step = 2
    assert "1 ? ? ? ? 2 ? ? ? ?" in words(form.check()["given"])


def test_problem_and_report_follow_what_is_on_show(form):
    assert form.widget.problem == st.examples.fausett()
    form.fill(["1.86", "oops"])
    form.check()
    assert [cell.text for cell in form.widget.report.cells if cell.text] == ["1.86", "oops"]
    drawn = form.ask("fresh", problem=form.problem, seen=[form.problem], seed=1)
    assert drawn == form.ask("fresh", problem=form.problem, seen=[form.problem], seed=1)
    form.problem, form.typed = drawn["problem"], {}
    form.check()
    assert form.widget.problem != st.examples.fausett()
    assert form.widget.problem.weights.shape == (2, 4)
    assert not any(cell.text for cell in form.widget.report.cells)


@pytest.mark.parametrize(
    "box, text, message",
    [
        ("winner", "0", "from 1 to 2"),
        ("winner", "none", "from 1 to 2"),
        ("unit 1, distance", "<b>1</b>", "'<b>1</b>' is not a number"),
    ],
)
def test_what_cannot_be_read_is_explained(form, box, text, message):
    form.typed = {"1": {box: text}}
    assert form.check()["marks"][box]["sign"] == "?"
    assert message in form.say()
    assert form.say("working")


@pytest.mark.parametrize("name", BY_HAND)
def test_every_model_can_be_worked_to_the_end_with_help_all_the_way(name):
    form = Form(BY_HAND[name]())
    for step, texts in right_answers(BY_HAND[name]()).items():
        form.step, form.typed[step] = int(step), {}
        assert "?" not in words(form.check()["given"])
        for box in filter(texts.get, form.boxes):
            if step == "1":
                assert form.say("hint") != form.say("working")
            form.typed[step][box] = texts[box]
        marks = form.check()["marks"]
        assert {box: (marks[box]["sign"], marks[box]["text"]) for box in texts} == {
            box: ("✓", text) for box, text in texts.items()
        }
    assert form.say().startswith("Solved.")


def test_art1_may_have_no_winner():
    form = Form(st.Problem(model="art1", samples=[[1, 0], [0, 1]], shape=[1], vigilance=0.9))
    form.step, form.typed = 2, {"2": {"winner": "None"}}
    mark = form.check()["marks"]["winner"]
    assert (mark["sign"], mark["text"]) == ("✓", "None")


def test_a_problem_with_no_fair_variant_says_so():
    form = Form(st.examples.fausett().replace(epochs=200))
    assert "no fair variant" in form.ask("fresh", problem=form.problem, seen=[])["error"]


def test_a_saved_notebook_shows_the_question(form):
    shown, _ = form.widget._repr_mimebundle_()
    assert shown["text/plain"] == "<Practice: Fausett's four vectors, step 1 of 4>"
    assert "Starting weights" in shown["text/html"]


def test_with_no_problem_the_form_asks_for_one():
    widget = st.practice()
    assert widget.setup["problemForm"]["models"].keys() == MODELS.keys()
    with pytest.raises(st.InputError, match="no problem yet"):
        _ = widget.report


def test_a_large_problem_is_refused():
    with pytest.raises(st.InputError, match="too much to work by hand"):
        st.practice(st.examples.gaussian().replace(weights="random", shape=[10, 10]))


def test_a_phases_own_radius_is_shown_though_the_problems_is_zero():
    phases = [{"steps": 1, "radius": 2}, {"steps": 1}]
    form = Form(st.examples.neighbors().replace(phases=phases, rate=0.4, radius=0))
    assert form.check()["given"].count("in this phase") == 2  # η and the radius
