import numpy as np
import pytest

from somteach.explain.arithmetic import filled_in


@pytest.mark.parametrize(
    ("layout", "text"),
    [
        ("{a} + {a} × ({a} − {a})", "−2 + (−2) × (−2 − (−2))"),
        ("{a} × {a} / {a}", "(−2) × (−2) / (−2)"),
        ("√([{two}² + …])", "√((−0.5)² + 3²)"),
        ("max([|{two} − {two}|, …])", "max(|−0.5 − (−0.5)|, |3 − 3|)"),
        ("{a} − [{ten} − …]", "−2 − 0 − 1 − 2 − 3 − … (6 more)"),
        ("([{none} + …])", "(0)"),
    ],
)
def test_a_layout_gets_its_terms_and_the_parentheses_that_signs_need(layout, text):
    operands = {"a": -2, "two": [-0.5, 3], "ten": range(10), "none": []}
    assert filled_in(layout, {name: np.array(value) for name, value in operands.items()}) == text
