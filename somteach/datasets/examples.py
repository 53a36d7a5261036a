"""Small problems to work by hand, at least one for each model.

Each is a function named for its example, with _ for - or a point: `fausett()`, `three_inputs()`,
`lvq2_1()`, `neural_gas()`. It takes nothing, and returns a Problem.

Examples
--------
>>> import somteach as st
>>> st.examples.fausett()
<Problem: Fausett's four vectors, 4 samples, 2 units>
"""

import re
from collections.abc import Callable

from somteach.core.errors import suggestion
from somteach.models import MODELS
from somteach.models.model import Keys
from somteach.runs.problem import Problem


def _example(name: str, keys: Keys) -> Callable[[], Problem]:
    def example() -> Problem:
        return Problem(**keys)

    example.__name__ = example.__qualname__ = re.sub(r"\W", "_", name)
    example.__doc__ = f"""{keys["title"]}: a problem to work by hand.

    Returns
    -------
    Problem
        To run, solve, check or change.

    Examples
    --------
    >>> import somteach as st
    >>> st.examples.{example.__name__}().title
    {keys["title"]!r}
    """
    return example


# By the names that the command line takes. Each model's folder has its own.
EXAMPLES = {
    name: _example(name, keys) for model in MODELS.values() for name, keys in model.examples.items()
}
BY_FUNCTION_NAME = {example.__name__: example for example in EXAMPLES.values()}
globals().update(BY_FUNCTION_NAME)


def __getattr__(name: str) -> Callable[[], Problem]:
    raise AttributeError(f"There is no example {name!r}. {suggestion(name, BY_FUNCTION_NAME)}")
