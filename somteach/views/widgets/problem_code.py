"""A widget's current problem, as code to copy and as a file to keep."""

import base64
from collections.abc import Mapping
from html import escape
from pprint import pformat
from typing import Any

from somteach.core.settings import plain
from somteach.runs.problem import Problem

LINKED_NUMBERS = 100_000  # a problem with more is too large to hold in a link


def assignment(function: str, keys: Mapping[str, Any], **code: str) -> str:
    """An assignment to `problem`, a keyword to a line. `code` is set down as it is."""
    for key, value in keys.items():
        text = pformat(plain(value), width=86 - len(key), compact=True, sort_dicts=False)
        code[key] = text.replace("\n", "\n" + " " * (5 + len(key)))
    lines = "".join(f"    {key}={text},\n" for key, text in code.items())
    return f"problem = {function}(\n{lines})" if lines else f"problem = {function}()"


def code_html(problem: Problem, code: str) -> str:
    offer = 'This one is too large for a link: use <code>.problem.save("problem.toml")</code>'
    if problem.samples.size + problem.weights.size <= LINKED_NUMBERS:
        file = base64.b64encode(problem.to_toml().encode()).decode()
        offer = (
            f'<a download="problem.toml" href="data:application/toml;base64,{file}">Download '
            'problem.toml</a> to open with <code>st.load("problem.toml")</code>'
        )
    return f'<pre class="st-code">{escape(code)}</pre><div>{offer}</div>'
