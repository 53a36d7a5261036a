"""The live source of a rule, for a lesson to show, so that no lesson holds a copy."""

import inspect
import re
from collections.abc import Callable
from typing import Any

from somteach.core.distances import DISTANCES
from somteach.core.errors import InputError, choice
from somteach.core.neighborhoods import NEIGHBORHOODS
from somteach.models import MODELS

Function = Callable[..., Any]

NAMED: dict[str, list[Function]] = {name: [each.measure] for name, each in DISTANCES.items()}
NAMED |= {name: [shape] for name, shape in NEIGHBORHOODS.items()}
NAMED |= {name: [model.rule, *model.parts, *NAMED.get(name, ())] for name, model in MODELS.items()}


class Listing(str):
    """Python code, which a notebook shows highlighted."""

    def __repr__(self) -> str:
        return str(self)

    def _repr_markdown_(self) -> str:
        return f"```python\n{self}\n```"


def source(*things: str | Function) -> Listing:
    """The live Python code of a model, a neighborhood, a distance or any function.

    Parameters
    ----------
    *things : str or function
        Functions, or names such as "som", "gaussian" and "manhattan". "mexican-hat" gives
        the network, and then the neighborhood of that name.

    Returns
    -------
    str
        The code. A notebook shows it highlighted.

    Examples
    --------
    >>> import somteach as st
    >>> "def " in st.source("gaussian")
    True
    """
    functions: list[Function] = []
    for thing in things:
        functions += [thing] if callable(thing) else NAMED[choice("source", thing, NAMED)]
    try:
        return Listing("\n\n".join(map(_code, dict.fromkeys(functions))).rstrip())
    except (TypeError, OSError) as error:
        raise InputError('Only Python code can be shown. Try st.source("som").') from error


def _code(function: Function) -> str:
    """A function's source, less its docstring's reference sections, which would bury the code."""
    sections = r'\n\n +Parameters\n +-+\n.*?"""'
    return re.sub(sections, '"""', inspect.getsource(function), count=1, flags=re.DOTALL)
