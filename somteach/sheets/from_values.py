"""An answer sheet from plain Python values, as they are typed in a notebook."""

from collections.abc import Iterator, Mapping
from numbers import Real
from typing import Any

from somteach.core import limits
from somteach.core.errors import InputError, counted, quoted, suggestion
from somteach.core.typed_matrices import typed_vector
from somteach.files.tables import Table
from somteach.models.stage import Stage
from somteach.runs.problem import Problem
from somteach.sheets.from_table import sheet_from_table
from somteach.sheets.headings import is_header
from somteach.sheets.layout import (
    Figure,
    Place,
    Sheet,
    is_left_blank,
    layout_of,
    numbered,
    read_figure,
    within,
)

NAME = "The answer"
_SCORES = ("distances", "distance", "outputs", "output", "scores", "score")


def sheet_from_values(values: Any, problem: Problem) -> Sheet:
    """Read rows, a data frame, or a dict of answers."""
    if hasattr(values, "columns"):  # a data frame
        values = (values.reset_index() if any(values.index.names) else values).to_dict("records")
    if _is_list(values):
        limits.refuse_over(len(values), limits.SHEET_CELLS, "rows in the answer")
        are_dicts = all(isinstance(row, Mapping) for row in values)
        if are_dicts and any("unit" in row for row in values):
            header = list(dict.fromkeys(key for row in values for key in row))
            values = [header, *([row.get(key) for key in header] for row in values)]
        rows = [[_text(cell) for cell in row] for row in values if _is_list(row)]
        if len(rows) == len(values) and any(map(is_header, rows[:10])):
            return sheet_from_table(Table(NAME, rows, None), problem)
        if not are_dicts:  # which would be the steps
            are_winners = "winner" in layout_of(problem).working and not rows
            values = {"winners" if are_winners else "weights": values}
    elif not isinstance(values, Mapping):
        raise InputError(
            f"{quoted(values)} is not an answer sheet. Give a file's name, a table as text, or a "
            "dict such as {1: {'distances': [1.86, 0.98], 'winner': 2}} or {'winners': [2, 1]}."
        )
    elif values.keys() == {"steps", "weights", "clusters"}:  # a solution's JSON, which has more
        parts = _stages(problem).keys()
        steps = {step["step"]: {k: step[k] for k in step if k in parts} for step in values["steps"]}
        values = steps | {key: values[key] for key in parts & {"weights"}}
    figures: dict[Place, Figure] = {}
    for number, answers in _steps(values, problem):
        step = _number("step", number, problem)
        if not isinstance(answers, Mapping):
            raise InputError(f"Step {step} must be a dict such as {{'winner': 2}}.")
        for key, value in _items(answers):
            figures.update(_part(step, _stage(key, problem), value, answers.get("winner"), problem))
    return Sheet(figures)


def _steps(values: Any, problem: Problem) -> Iterator[tuple[Any, Any]]:
    """Each step's answers. A part that is named has one for each step, or is the last state."""
    for key, value in _items(values):
        if numbered(str(key)) is not None:
            yield key, value
            continue
        stage = _stage(key, problem)
        # A state with one number for each unit may also be given as a list for each step.
        by_step = stage.shape == "number" and _is_list(value) and any(map(_is_list, value))
        is_only_step = problem.steps == 1 and (key != "winners" or stage.each_sample)
        if stage.replaces and not by_step:
            yield problem.steps, {key: value, "winner": values.get("winner")}
        elif is_only_step:
            yield 1, {key: value}
        elif isinstance(value, Mapping) or _is_list(value):
            yield from ((step, {key: item}) for step, item in _items(value))
        else:
            raise InputError(
                f"{NAME} has {quoted(key)}: {quoted(value)}, but does not say what it is for. "
                f"Give a list, or name the step, as in {{1: {{{quoted(key)}: ...}}}}."
            )


def _stages(problem: Problem) -> dict[str, Stage]:
    """The stage for each key that a step's dict may have."""
    stages = dict.fromkeys(_SCORES, layout_of(problem).stages[0])
    for stage in layout_of(problem).stages:
        singular = () if stage.shape == "vector" else (stage.column,)
        stages |= dict.fromkeys((stage.name, *singular, *stage.other_names), stage)
    return stages


def _stage(key: Any, problem: Problem) -> Stage:
    if key not in (stages := _stages(problem)):
        raise InputError(f"{NAME} has no part {quoted(key)}. {suggestion(key, stages)}")
    return stages[key]


def _part(
    step: int, stage: Stage, value: Any, winner: Any, problem: Problem
) -> Iterator[tuple[Place, Figure]]:
    """The figures of one stage, from lists or dicts that are nested as its result is."""
    width = layout_of(problem).widths.get(stage.column, 0)
    axes = {"winner": [], "number": ["unit"], "vector": ["unit", "weight"]}[stage.shape]
    if stage.shape == "vector" and not isinstance(value, Mapping):
        value = value if _is_list(value) else typed_vector(_text(value))
        is_matrix = any(map(_is_list, value)) or (width == 1 and len(value) == problem.units)
        if not is_matrix and problem.units > 1 and _is_blank(winner):
            raise InputError(
                f"Step {step} has one vector of weights, but no winner. Say whose they are, as in "
                "{'weights': {2: [0.92, 0.76]}}."
            )
        value = value if is_matrix else {winner if problem.units > 1 else 1: value}
    found = [(dict[str, int](), value)]  # each value so far, with its sample, unit and weight
    for axis in ["sample", *axes] if stage.each_sample else axes:
        count = {"unit": problem.units, "weight": width}.get(axis)
        found = [
            (at | {axis: _number(axis, number, problem, width)}, item)
            for at, row in found
            for number, item in _items(_row(row, count, f"Step {step}, {stage.name}", axis))
        ]
    for at, item in found:
        column = f"{stage.column}{at.get('weight', '')}"
        place, text = Place(step, at.get("unit"), column, at.get("sample")), _text(item)
        if stage.shape != "winner":
            yield place, read_figure(text)
            continue
        unit = None if text.lower() == "none" else _number("unit", item, problem)
        fault = "" if unit or stage.may_be_none else "Some unit always wins. Name it."
        yield place._replace(unit=unit), Figure(text, unit or 0, fault=fault)


def _row(value: Any, count: int | None, where: str, axis: str) -> Any:
    """A dict, or a list with an entry for each unit or weight. The list may be typed as text."""
    if isinstance(value, Mapping):
        return value
    if axis == "sample" and not _is_list(value):
        raise InputError(f"{where} has {quoted(value)}. Give a list, with an item for each sample.")
    value = value if _is_list(value) else typed_vector(_text(value))
    if count and len(value) != count:
        raise InputError(
            f"{where} has {counted(len(value), 'item')}, but needs one for each of "
            f"{counted(count, axis)}. Write None for one that you leave out."
        )
    return value


def _items(value: Any) -> list[tuple[Any, Any]]:
    """The filled-in items of a list, counted from 1, or of a dict."""
    limits.refuse_over(len(value), limits.SHEET_CELLS, "figures in the answer")
    items = value.items() if isinstance(value, Mapping) else enumerate(value, 1)
    return [(key, item) for key, item in items if not _is_blank(item)]


def _number(kind: str, value: Any, problem: Problem, width: int = 0) -> int:
    if (number := numbered(_text(value))) is None:
        raise InputError(f"{NAME} has {quoted(value)} where the number of a {kind} belongs.")
    return within(kind, number, problem, NAME, width)


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple) or (hasattr(value, "tolist") and value.ndim > 0)


def _is_blank(value: Any) -> bool:
    if _is_list(value):
        return all(map(_is_blank, value))
    if isinstance(value, str):
        return is_left_blank(value) and value.lower() != "none"
    return value is None or value is ... or (isinstance(value, Real) and value != value)


def _text(value: Any) -> str:
    is_float = isinstance(value, float)
    return "" if _is_blank(value) else f"{value:.12g}" if is_float else str(value)
