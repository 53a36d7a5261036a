"""Problem files: TOML whose keys are a Problem's keywords."""

from pathlib import Path
from typing import Any

import tomli_w

from somteach.core import limits
from somteach.core.errors import InputError
from somteach.core.keys import TABLE_FILE
from somteach.core.problem import Problem
from somteach.files.reading import PathLike, as_path, read_text, refuse_newer
from somteach.files.typed_toml import parse_toml
from somteach.files.writing import write_atomic, write_new

FORMAT = 1  # a file with no `format` key has format 1


def read_problem(path: PathLike) -> Problem:
    """The problem in a file. A table of samples that it names is looked for beside it."""
    file = as_path(path)
    return from_toml(read_text(file, limits.PROBLEM_BYTES), file.name, file.parent)


def from_toml(text: str, name: str = "The problem", folder: Path = Path()) -> Problem:
    """The problem in the text of a problem file."""
    keys = parse_toml(text, name)
    refuse_newer(keys.pop("format", FORMAT), FORMAT, name)
    for key, value in keys.items():
        is_file = isinstance(value, str) and TABLE_FILE.fullmatch(value.strip())
        if key.lower() == "samples" and is_file:
            keys[key] = folder / as_path(value.strip())
    try:
        return Problem(**keys)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def to_toml(problem: Problem) -> str:
    """A problem's keys as a person would lay them out, with every digit kept."""
    lines = (f"{key} = {_written(value)}" for key, value in problem.to_dict().items())
    return "\n".join([f"format = {FORMAT}", *lines]) + "\n"


def _written(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_written(part)}" for key, part in value.items()) + " }"
    if isinstance(value, list):
        items = list(map(_written, value))
        if isinstance(value[0], list | dict) and sum(map(len, items)) > 60:
            return "[\n" + "".join(f"    {item},\n" for item in items) + "]"
        return f"[{', '.join(items)}]"
    if isinstance(value, float):
        return repr(value + 0.0).removesuffix(".0")
    return tomli_w.dumps({"v": value}).removeprefix("v = ").rstrip("\n")


def save_problem(problem: Problem, path: PathLike, overwrite: bool = False) -> None:
    text = to_toml(problem)
    if len(text) > limits.PROBLEM_BYTES:
        raise InputError(
            "This problem is too large for a problem file. Save its run, with trace.save, or keep "
            'the samples in a table and write samples = "table.csv".'
        )
    (write_atomic if overwrite else write_new)(path, text)
