"""A student's whole map is run beside the recorded one."""

import json

import pytest
from exercise_books import START, answer, book, checked, filled, marked, save

import somteach as st
from somteach.classroom.notebooks.key import load_key
from somteach.explain import render

OWN = """def my_som(samples, weights, shape, rates, sigmas):
    ### BEGIN SOLUTION
    rows, columns = shape
    grid = np.array([(r, c) for r in range(rows) for c in range(columns)])
    w = weights.copy()
    for t, x in enumerate(samples):
        winner = np.argmin(np.linalg.norm(x - w, axis=1))
        r2 = ((grid - grid[winner]) ** 2).sum(axis=1)
        h = np.exp(-r2 / (2 * sigmas[t] ** 2))
        w += rates[t] * h[:, None] * (x - w)
    return w
    ### END SOLUTION"""


@pytest.fixture
def said(capsys):
    def check(source):
        exec(f"import numpy as np\n{source}", names := {})
        st.tasks.check("train_som", names["my_som"])
        return " ".join(capsys.readouterr().out.split())

    return check


def test_a_natural_map_agrees_at_every_step(said):
    assert said(OWN) == "Right. Your map and the recorded run agree at every step."


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ("argmin", "argmax", ["Step 1, compete", "smallest distance wins"]),
        ("x - w, axis=1", "x - w, 1, axis=1", ["Step 1, compete", "must be squared"]),
        ("norm(x - w", "norm(x - weights", ["Step 2, compete"]),
        ("2 * sigmas[t]", "sigmas[t]", ["Step 1, cooperate", "The 2 in"]),
        ("-r2", "r2", ["Step 1, cooperate"]),
        ("grid - grid[winner]", "w - w[winner]", ["Step 1, cooperate"]),
        ("h[:, None]", "1", ["Step 1, cooperate"]),
        ("sigmas[t]", "sigmas[0]", ["Step 2, cooperate", "the first σ"]),
        ("rates[t]", "rates[0]", ["Step 2, adapt", "the first rate"]),
        ("rates[t] * ", "", ["Step 1, adapt", "at the rate 1, not"]),
        ("w +=", "w -=", ["Step 1, adapt", "move away"]),
        ("* (x - w)", "* x", ["Step 1, adapt", "straight toward x"]),
        ("* (x - w)", "* np.nan", ["Step 1, adapt"]),
        ("    return w", "        return w", ["Step 2, adapt", "inside the loop"]),
        ("return w", "return w.reshape(rows, columns, -1)", ["should come out"]),
        ("weights.copy()", "weights", ["Work on weights.copy()"]),
    ],
)
def test_a_slip_is_traced_to_its_step_and_stage(said, right, wrong, words):
    text = said(OWN.replace(right, wrong))
    assert [part for part in words if part not in text] == [], text


def test_a_student_meets_the_same_runs_again(said):
    assert len({said(OWN.replace("-r2", "r2")) for _ in range(2)}) == 1


def test_it_is_graded_like_any_other_task(tmp_path):
    source = book(START, answer("som", OWN), checked("som", 5, '"train_som", my_som'))
    key = load_key(save(source, tmp_path / "set.ipynb"))
    codes = OWN, OWN.replace("sigmas[t]", "sigmas[0]")
    right, wrong = marked(key, [filled(json.loads(key.student_copy()), som=c) for c in codes])
    assert (right.score, wrong.score, wrong.review) == (5, 0, ())
    assert "Step 2, cooperate" in render(wrong.tasks["som"].blocks, "text")
