import json
import re

import pytest
from by_hand import BY_HAND
from web_forms import right_answers

import somteach as st
from somteach.web import assets
from somteach.web.answer_form import describe_form, sheet_of


@pytest.mark.parametrize("name", BY_HAND)
def test_the_form_has_a_box_for_every_figure_of_the_solution(name):
    problem = BY_HAND[name]()
    form, typed = json.loads(json.dumps(describe_form(problem))), right_answers(problem)
    labels = [box for part in form["sections"] for row in part["rows"] for box in row["boxes"]]
    assert len(set(labels)) == len(labels)
    assert len(form["steps"]) == problem.steps
    assert all(texts.keys() <= set(labels) for texts in typed.values())
    report = st.check(problem, sheet_of(problem, typed))
    assert report.ok and report.complete


def test_the_description_holds_no_answer():
    problem = st.examples.fausett()
    text = json.dumps(describe_form(problem))
    figures = {text for step in right_answers(problem).values() for text in step.values()}
    worked = [figure for figure in figures if re.fullmatch(r"\d\.\d[1-9]", figure)]
    assert len(worked) > 10
    assert [figure for figure in worked if figure in text] == []


@pytest.mark.parametrize("typed", [{"5": {"winner": "1"}}, {"1": {"unit 3, w1": "1"}}])
def test_answers_to_another_problem_are_refused(typed):
    with pytest.raises(st.InputError, match=r"has 4 steps|no box 'unit 3, w1'"):
        sheet_of(st.examples.fausett(), typed)


def test_a_module_comes_with_what_it_imports_once():
    script = assets.script("practice.js")
    assert script.count("function make(") == 1
    assert "import " not in script
