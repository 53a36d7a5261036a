"""The problem form, files and links, and the solution, as the page and the widget ask for them."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import somteach as st
from somteach.models import MODELS
from somteach.runs.loading import from_toml
from somteach.web.problem_form import describe_problem_form, problem_in_form, texts_of
from somteach.web.service import answer_json

EXAMPLES = st.examples.EXAMPLES
TYPED = {"samples": "1 0\n0 1", "weights": ".2 .6\n.8 .4", "rate": "0.5"}


def ask(action, **arguments):
    return json.loads(answer_json(json.dumps({"action": action, **arguments})))


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_is_stated_by_fields_in_view_and_is_solved(name):
    problem = EXAMPLES[name]()
    texts, fields = texts_of(problem), describe_problem_form()["models"][problem.model]
    assert texts.keys() <= {field["key"] for field in fields} - {"other"}
    assert not any(field["folded"] for field in fields if field["key"] in problem.kind.required)
    text = ask("open", texts=texts)["problem"]
    assert from_toml(text) == problem
    assert ask("open", problem=problem.to_toml())["problem"] == text  # so the same work is found
    assert "Step 1" in ask("worked_step", problem=text, step=1)["html"]
    assert "Result after" in ask("worked_step", problem=text, step=problem.steps + 1)["html"]
    assert ask("document", problem=text)["latex"] == st.solve(problem, "all").render("latex")


@pytest.mark.parametrize("name", MODELS)
def test_what_was_typed_for_another_model_is_passed_over(name):
    example = st.Problem(**next(iter(MODELS[name].examples.values())))
    asked = {field["key"] for field in describe_problem_form()["models"][name]}
    others = {key: text for make in EXAMPLES.values() for key, text in texts_of(make()).items()}
    left_over = {key: text for key, text in others.items() if key not in asked}
    assert left_over
    assert problem_in_form(left_over | texts_of(example)) == example


@pytest.mark.parametrize(
    "keys",
    [
        {"rate": {"decay": "table", "values": [0.5, 0.25], "every": "epoch"}, "epochs": 2},
        {"rate": {"decay": "linear", "start": 0.5, "end": 0.1, "floor": 0.2, "every": 3}},
        {"radius": {"decay": "exponential", "start": 2, "time_constant": 1e-7}},
        {"phases": [{"steps": 2, "rate": 0.5, "radius": 1}, {"steps": 1, "rate": 0.1}]},
        {"neighborhood": [1, 0.4], "order": [2, 1, 1], "wrap": True, "normalize": False},
        {"samples": [[1, float("nan"), 0, 1 / 3]], "features": ["a b", "c,", "d", "e"]},
        {"weights": [[0.2, 0.8], [0.6, 0.4], [0.5, 0.7], [0.9, 0.3]], "units_in": "columns"},
        {"weights": "random", "shape": [2, 3], "lattice": "hexagon", "seed": 4},
        {"samples": [[0.5], [2]], "weights": [[0], [1]], "title": ' "x" \n y '},
        {"model": "lvq1", "labels": ["a, b", "c d"] * 2, "unit_labels": ["a, b", "c d"]},
    ],
)
def test_any_problem_comes_through_the_fields_unchanged(keys):
    problem = st.examples.fausett().replace(**keys)
    assert from_toml(ask("open", problem=problem.to_toml())["problem"]) == problem


@pytest.mark.parametrize(
    "samples", ["(1, 0), (0, 1)", "[1 0; 0 1]", "1\t0\r\n0\t1\r\n", "1,0 0,0\n0 1"]
)
def test_a_matrix_is_pasted_as_it_is_printed(samples):
    assert problem_in_form(TYPED | {"samples": samples}).samples.tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize(
    "text", ["0.6 0.3", "0.6, 0.3", "0.6,0.3", "[0.6, 0.3]", "0,6; 0,3", "0,6 0,3"]
)
def test_a_list_is_typed_in_any_usual_way(text):
    problem = problem_in_form(TYPED | {"rate": text, "rate.decay": "table"})
    assert problem.run().rates.tolist() == [0.6, 0.3]


@pytest.mark.parametrize(
    "changes, field, words",
    [
        ({"samples": ""}, "samples", "needs samples"),
        ({"samples": "1 0\n0 1 1"}, "samples", "row"),
        ({"samples": "data.csv"}, "samples", "Paste its numbers"),
        ({"weights": ""}, "weights", "How many units?"),
        ({"weights": "1 2 3\n4 5 6"}, "weights", "set “each unit is” to “a column”"),
        ({"rate": ""}, "rate", "needs a learning rate, such as 0.5."),
        ({"rate": "fast"}, "rate", "must be a number"),
        ({"rate.decay": "geometric"}, "rate.factor", "must be a number"),
        ({"neighborhood": "gaussian"}, "radius", "needs a radius"),
        ({"order": "list", "order.values": "1 3"}, "order", "only 2 samples"),
        ({"carry": "rounded"}, "decimals", "needs decimals"),
        ({"epochs": "1000000"}, "epochs", "too large"),
        ({"model": "lvq1", "labels": "A B"}, "unit_labels", "“classes of the units”"),
        ({"model": "art1", "vigilance": "2"}, "vigilance", "from 0 to 1"),
        ({"other": "rate = 0.1"}, "rate", "Keep one"),
        ({"other": "colour = 1"}, "other", "no key 'colour'"),
    ],
)
def test_an_error_goes_beside_its_field(changes, field, words):
    reply = ask("open", texts=TYPED | changes)
    assert reply["field"] == field
    assert words in reply["error"]


@pytest.mark.parametrize("key", ["samples", "Samples", "sam_ples"])
def test_a_problem_from_someone_else_opens_no_file(key, tmp_path):
    (table := tmp_path / "own.csv").write_text("1,0\n0,1\n")
    text = f"{key} = '{table}'\nweights = [[0.2, 0.6]]\nrate = 0.5"
    assert "names a file" in ask("open", problem=text)["error"]


def test_a_problems_words_stay_text():
    markup = "<img src=x>"
    problem = st.examples.lvq1()
    renamed = {label: label + markup for label in problem.unit_labels}
    text = problem.replace(
        title=markup,
        features=[markup, "b"],
        labels=[renamed[label] for label in problem.labels],
        unit_labels=[renamed[label] for label in problem.unit_labels],
    ).to_toml()
    checked = ask("check", problem=text, typed={"1": {"winner": markup}}, step=1)
    shown = [
        *(ask(action, problem=text)["question"] for action in ("open", "form")),
        ask("worked_step", problem=text, step=1)["html"],
        ask("document", problem=text)["html"],
        checked["given"],
        checked["message"],
    ]
    assert all("&lt;img" in html and markup not in html for html in shown)


def test_a_problem_stored_with_the_release_opens():
    path = Path(__file__).parents[1] / "stored" / "problem-1.toml"
    assert from_toml(ask("open", problem=path.read_text("utf-8"))["problem"]) == st.load(path)


def test_the_page_needs_no_library_that_it_does_not_carry():
    code = (
        "import sys; before = set(sys.modules); import somteach.web.service;"
        "print(*sorted({name.split('.')[0] for name in sys.modules.keys() - before}"
        " - sys.stdlib_module_names))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    libraries = [name for name in done.stdout.split() if "cython" not in name]  # NumPy's own
    assert libraries == ["numpy", "somteach", "tomli_w"]
