import pytest

import somteach as st
from somteach.classroom.paper import read_paper
from somteach.core.errors import InputError

PAPER = """
title = "Homework 2"

[[question]]
id = "som"
problem = "fausett"
points = 6

[[question]]
ID = "mine"
problem = "mine.toml"
points = "2,5"
text = 'Use $\\eta = 0.4$.'

[[question]]
id = "why"
points = 4
text = "Why must the radius shrink?"
answer = "So that the units can part."
"""


def saved(tmp_path, text):
    st.examples.fausett().replace(rate=0.4, decimals=3).save(tmp_path / "mine.toml")
    (tmp_path / "paper.toml").write_text(text, encoding="utf-8")
    return tmp_path / "paper.toml"


def test_a_paper_has_problems_and_written_questions(tmp_path):
    paper = read_paper(saved(tmp_path, PAPER))
    som, mine, why = paper.questions
    assert (paper.title, paper.points) == ("Homework 2", 12.5)
    assert som.problem.decimals == 2
    assert (mine.problem.rate, mine.problem.decimals, mine.text) == (0.4, 3, r"Use $\eta = 0.4$.")
    assert (why.problem, why.answer) == (None, "So that the units can part.")


def test_a_problem_is_a_paper_of_one_question(tmp_path):
    saved(tmp_path, "")
    for source in ("fausett", tmp_path / "mine.toml"):
        (question,) = read_paper(source).questions
        assert (question.id, question.points) == ("sheet", 100)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('id = "why"', 'id = "SOM"', "question 3: Another question has the id"),
        ('id = "why"', 'id = "../why"', "must be one word"),
        ('id = "why"', 'id = "Total"', "other than total or late"),
        ("points = 4", "", "question 3: It has no points"),
        ("points = 4", "points = -1", "points is -1"),
        ("points = 4", "pionts = 4", "Did you mean 'points'"),
        ('text = "Why must the radius shrink?"', "", "It asks nothing"),
        ("Why must", "$\\frac12$ Why must", "single quotes"),
        ("Why must", "![a](gone.png) Why must", "There is no file"),
        ("Why must", "![a](https://example.org/a.png) Why must", "must be a PNG"),
        ('"fausett"', '"faussett"', "Did you mean 'fausett'"),
        ("mine.toml", "gone.toml", "There is no file"),
        ("title", "format = 2\ntitle", "Upgrade"),
    ],
)
def test_a_slip_in_a_paper_is_named(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        read_paper(saved(tmp_path, PAPER.replace(old, new)))


def test_a_picture_may_have_a_title_and_a_link_in_code_stays_text(tmp_path):
    (tmp_path / "map.png").write_bytes(b"abc")
    text = 'Type `![a](b.svg)` to get ![a](map.png "A map")'
    path = saved(tmp_path, f"[[question]]\nid = 'a'\npoints = 1\ntext = '{text}'")
    (question,) = read_paper(path).questions
    assert question.text == "Type `![a](b.svg)` to get ![a](data:image/png;base64,YWJj)"
