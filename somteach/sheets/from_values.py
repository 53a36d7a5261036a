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
_SOLUTION_KEYS = {"step", "sample", "rate", "radius"}  # a step of a solution's JSON is read too


def sheet_from_values(values: Any, problem: Problem) -> Sheet:
    """Read rows, a data frame, or a dict of answers."""
    if hasattr(values, "columns"):  # a data frame
        values = (values.reset_index() if any(values.index.names) else values).to_dict("records")
    values = _plain(values)
    if _is_list(values):
        limits.refuse_over(len(values), limits.SHEET_CELLS, "rows in the answer")
        if rows := _table_rows(values):
            return sheet_from_table(Table(NAME, rows, None), problem)
        are_steps = all(isinstance(item, Mapping) for item in values)
        are_winners = "winner" in layout_of(problem).working and not any(map(_is_list, values))
        values = {"steps" if are_steps else "winners" if are_winners else "weights": values}
    if not isinstance(values, Mapping):
        raise InputError(
            f"{quoted(values)} is not an answer sheet. Give a file's name, a table as text, or a "
            "dict such as {1: {'distances': [1.86, 0.98], 'winner': 2}} or {'winners': [2, 1]}."
        )
    figures: dict[Place, Figure] = {}
    for number, answers in _steps(values, problem):
        figures.update(_step(_number("step", number, problem), answers, problem))
    return Sheet(figures)


def _table_rows(values: Any) -> list[list[str]]:
    """The rows, header and all, if a list is laid out as a sheet is."""
    if all(isinstance(row, Mapping) for row in values) and any("unit" in row for row in values):
        header = list(dict.fromkeys(key for row in values for key in row))
        values = [header, *([row.get(key) for key in header] for row in values)]
    if not all(map(_is_list, values)):
        return []
    rows = [[_text(cell) for cell in _plain(row)] for row in values]
    return rows if any(map(is_header, rows[:10])) else []


def _steps(values: Mapping, problem: Problem) -> Iterator[tuple[Any, Any]]:
    """Each step's number and answers, from a dict by step or by part."""
    for key, value in _items(values):
        if numbered(str(key)) is not None:
            yield key, value
        elif key == "steps":  # a list of dicts, which may say what step each is for
            for number, answers in _each_step(key, value):
                named = answers.get("step", number) if isinstance(answers, Mapping) else number
                yield named, answers
        elif key in ("weights", "clusters") and "steps" in values and key not in _stages(problem):
            continue  # the rest of a solution's JSON
        elif _is_final_state(_stage(key, problem), value):
            yield problem.steps, {key: value, "winner": values.get("winner")}
        elif problem.steps == 1 and (key != "winners" or _stage(key, problem).each_sample):
            yield 1, {key: value}
        else:
            yield from ((number, {key: item}) for number, item in _each_step(key, value))


def _is_final_state(stage: Stage, value: Any) -> bool:
    """A state with one number for each unit may also be given as a list for each step."""
    by_step = stage.shape == "number" and _is_list(value) and any(map(_is_list, value))
    return bool(stage.replaces) and not by_step


def _each_step(key: str, value: Any) -> list[tuple[Any, Any]]:
    if not (isinstance(value, Mapping) or _is_list(value)):
        raise InputError(
            f"{NAME} has {quoted(key)}: {quoted(value)}, but does not say what it is for. "
            f"Give a list, or name the step, as in {{1: {{{quoted(key)}: ...}}}}."
        )
    return _items(value)


def _step(step: int, answers: Any, problem: Problem) -> Iterator[tuple[Place, Figure]]:
    if not isinstance(answers, Mapping):
        raise InputError(f"Step {step} must be a dict such as {{'winner': 2}}.")
    is_solution = answers.keys() >= _SOLUTION_KEYS  # which has more than a sheet does
    for key, value in _items(answers):
        if key in _SOLUTION_KEYS or (is_solution and key not in _stages(problem)):
            continue
        stage = _stage(key, problem)
        if stage.shape == "vector":
            value = _by_unit(step, stage, value, answers.get("winner"), problem)
        yield from _part(stage, value, {"step": step}, problem)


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


def _by_unit(step: int, stage: Stage, value: Any, winner: Any, problem: Problem) -> Any:
    """Vectors as a list or a dict by unit. One vector alone is the winner's."""
    if isinstance(value, Mapping):
        return value
    value = value if _is_list(value) else typed_vector(_text(value))
    if _is_blank(value):
        return {}
    width = layout_of(problem).widths[stage.column]
    if any(map(_is_list, value)) or (width == 1 and len(value) == problem.units):
        return value
    if problem.units > 1 and _is_blank(winner):
        raise InputError(
            f"Step {step} has one vector of weights, but no winner. Say whose they are, as in "
            "{'weights': {2: [0.92, 0.76]}}."
        )
    return {_number("unit", winner, problem) if problem.units > 1 else 1: value}


def _part(
    stage: Stage, value: Any, at: dict[str, int], problem: Problem
) -> Iterator[tuple[Place, Figure]]:
    """The figures of one stage, from lists or dicts that are nested as its result is.

    `at` has the numbers of the step and, so far as they are known, the sample, unit and weight.
    """
    axes = ["sample"] if stage.each_sample else []
    axes += {"winner": [], "number": ["unit"], "vector": ["unit", "weight"]}[stage.shape]
    axis = next((axis for axis in axes if axis not in at), None)
    if axis is None:
        yield _figure(stage, value, at, problem)
        return
    width = layout_of(problem).widths[stage.column] if axis == "weight" else 0
    count = problem.units if axis == "unit" else width
    where = ", ".join(f"{name} {number}" for name, number in at.items()).capitalize()
    for number, item in _items(_row(value, count, f"{where}: {quoted(stage.name)}", axis)):
        yield from _part(stage, item, at | {axis: _number(axis, number, problem, width)}, problem)


def _figure(stage: Stage, value: Any, at: dict[str, int], problem: Problem) -> tuple[Place, Figure]:
    text = _text(value)
    column = f"{stage.column}{at.get('weight', '')}"
    place = Place(at["step"], at.get("unit"), column, at.get("sample"))
    if stage.shape != "winner":
        return place, read_figure(text)
    unit = None if text.lower() == "none" else _number("unit", value, problem)
    fault = "" if unit or stage.may_be_none else "Some unit always wins. Name it."
    return place._replace(unit=unit), Figure(text, unit or 0, fault=fault)


def _row(value: Any, count: int, where: str, axis: str) -> Any:
    """A dict, or a list with an entry for each unit or weight. The list may be typed as text."""
    if isinstance(value, Mapping):
        return value
    if axis == "sample" and not _is_list(value):
        raise InputError(f"{where} is {quoted(value)}. Give a list, with an item for each sample.")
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
    return [(key, _plain(item)) for key, item in items if not _is_blank(item)]


def _number(kind: str, value: Any, problem: Problem, width: int = 0) -> int:
    if (number := numbered(_text(value))) is None:
        raise InputError(f"{NAME} has {quoted(value)} where the number of a {kind} belongs.")
    return within(kind, number, problem, NAME, width)


def _plain(value: Any) -> Any:
    """Any library's array or matrix as lists, and its numbers as Python's."""
    return value.tolist() if hasattr(value, "tolist") else value


def _is_list(value: Any) -> bool:
    return isinstance(_plain(value), list | tuple)


def _is_blank(value: Any) -> bool:
    value = _plain(value)
    if _is_list(value):
        return all(map(_is_blank, value))
    if isinstance(value, str):
        return is_left_blank(value) and value.lower() != "none"
    return value is None or value is ... or (isinstance(value, Real) and value != value)


def _text(value: Any) -> str:
    is_float = isinstance(value, float)
    return "" if _is_blank(value) else f"{value:.12g}" if is_float else str(value)
