import pytest

import somteach as st
from somteach.models import MODELS


@pytest.mark.parametrize("name", MODELS)
def test_a_models_listing_is_its_rule_and_fits_on_a_screen(name):
    listing = st.source(name)
    assert listing.startswith(f"def {MODELS[name].rule.__name__}(")
    assert len(listing.split("\n\ndef ")[0].splitlines()) < 50
    assert len(listing.splitlines()) < 75


def test_the_mexican_hat_model_and_neighborhood_are_listed_apart():
    model, shape = st.source("mexican-hat"), st.source("mexican-hat neighborhood")
    assert model.count("def mexican_hat(") == shape.count("def ") == 1
    assert shape not in model


def test_a_misspelled_name_gets_a_suggestion():
    with pytest.raises(st.InputError, match="'gaussian'"):
        st.source("gauss")


def test_a_function_with_no_python_code_is_refused():
    with pytest.raises(st.InputError, match="Only Python code"):
        st.source(len)
