import re

import pytest

import somteach as st
from somteach.models import MODELS


@pytest.mark.parametrize("name", MODELS)
def test_a_models_listing_is_its_rule_and_fits_on_a_screen(name):
    listing = st.source(name)
    assert listing.startswith(f"def {MODELS[name].rule.__name__}(")
    assert len(listing.split("\n\ndef ")[0].splitlines()) < 50
    assert len(listing.splitlines()) < 75


def test_the_mexican_hat_network_comes_before_the_neighborhood():
    names = re.findall(r"^def (\w+)", st.source("mexican-hat"), re.MULTILINE)
    assert (names[0], names[-1]) == ("mexican_hat_net", "mexican_hat")
    assert len(names) == len(set(names))


def test_a_misspelled_name_gets_a_suggestion():
    with pytest.raises(st.InputError, match="'gaussian'"):
        st.source("gauss")


def test_a_function_with_no_python_code_is_refused():
    with pytest.raises(st.InputError, match="Only Python code"):
        st.source(len)
