"""The answer form as plain data that holds no answers, and what is typed in it as a sheet.

A box is the same at every step, so it is a Place at step 0. A winner's has no unit.
"""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from somteach.core import limits
from somteach.core.errors import InputError, counted, quoted
from somteach.core.numbers import NUMBER, PLAIN_SIGNS
from somteach.explain import html
from somteach.models.stage import Stage
from somteach.runs.problem import Problem
from somteach.sheets.layout import (
    BLANK,
    Figure,
    Place,
    Sheet,
    is_left_blank,
    layout_of,
    numbered,
    read_figure,
    within,
)
from somteach.solver.question import conventions, problem_blocks
from somteach.solver.steps import step_heading

# The text in each box, by step and by the box's label: {"1": {"unit 2, w1": "0.92"}}.
Typed = Mapping[str, Mapping[str, str]]
HOW = "Enter goes to the next box, and a whole row can be pasted."
UNMOVED = " A unit that does not move may stay empty."


class Section(NamedTuple):
    """One stage of a step, as a small table of boxes."""

    title: str
    header: list[str]
    rows: dict[str, list[Place]]


def sections(problem: Problem) -> list[Section]:
    """The boxes of one step, in the order that they are worked."""
    return [_section(problem, stage) for stage in layout_of(problem).asked]


def _section(problem: Problem, stage: Stage) -> Section:
    units = {f"unit {n}": n for n in range(1, problem.units + 1)}
    samples = {f"sample {n}": n for n in range(1, len(problem.samples) + 1)}
    title = f"new {stage.name}" if stage.replaces else stage.name
    title = title.capitalize() if len(title) > 1 else title  # h is not H
    if stage.shape == "winner":
        if not stage.each_sample:
            return Section("Winner", ["unit"], {"": [Place(0, None, stage.column)]})
        rows = {name: [Place(0, None, stage.column, n)] for name, n in samples.items()}
        return Section("Winners", ["unit"], rows)
    if stage.each_sample:
        rows = {
            name: [Place(0, u, stage.column, n) for u in units.values()]
            for name, n in samples.items()
        }
        return Section(title, list(units), rows)
    columns = layout_of(problem).columns_of(stage)
    rows = {name: [Place(0, n, column) for column in columns] for name, n in units.items()}
    return Section(title, columns, rows)


def boxes_of(problem: Problem) -> list[Place]:
    return [box for section in sections(problem) for row in section.rows.values() for box in row]


def describe_form(problem: Problem) -> dict[str, Any]:
    """All that static/answer_form.js needs to draw a problem's form. It gives no answer away."""
    samples = len(problem.samples) if problem.kind.all_samples else 1
    figures = problem.units * (samples + sum(layout_of(problem).widths.values()))
    if figures > limits.PRACTICE_FIGURES or problem.steps > limits.PRACTICE_STEPS:
        raise InputError(
            f"This problem has {counted(problem.steps, 'step')} of {counted(figures, 'figure')}, "
            f"too much to work by hand. The answer form takes up to {limits.PRACTICE_STEPS:,} "
            f"steps of {limits.PRACTICE_FIGURES}. Use a smaller problem."
        )
    return {
        "question": html.body(problem_blocks(problem, whole=True)),
        "precision": conventions(problem).get("Rounding", "Give at least 2 decimals."),
        "how": HOW + UNMOVED if any(stage.due for stage in problem.state_stages) else HOW,
        "steps": [step_heading(step).text for step in problem.run(progress=False)],
        "sections": [_described(section) for section in sections(problem)],
        "grammar": _grammar(problem),
    }


def _described(section: Section) -> dict[str, Any]:
    rows = [{"name": name, "boxes": list(map(str, row))} for name, row in section.rows.items()]
    kind = "winner" if section.header == ["unit"] else "number"
    return section._asdict() | {"rows": rows, "kind": kind}


def _grammar(problem: Problem) -> dict[str, Any]:
    """What can be read in a box, for a host with no Python: rewrites in turn, then a pattern."""
    signs = [(chr(code), plain) for code, plain in PLAIN_SIGNS.items()]
    number = re.sub(r"\?P<\w+>", "?:", NUMBER.pattern)  # JavaScript names its groups another way
    number = rf"{BLANK.pattern}|(?!.*/ ?[0.,]+$){number}"  # and nothing is over zero
    units = "|".join(str(unit) for unit in range(1, problem.units + 1))
    winner = [*_no_winner(problem), f"(?!none$)(?:{BLANK.pattern})", f"(?:unit|#)? ?(?:{units})"]
    return {
        "rewrites": [*signs, ("sqrt", "√"), (".*[=≈]", ""), (r"\s+", " ")],
        "number": {"pattern": number, "advice": "Write a number such as 0.65, 3/5 or 1/√2."},
        "winner": {"pattern": "|".join(winner), "advice": _winner_advice(problem)},
    }


def _no_winner(problem: Problem) -> tuple[str, ...]:
    """The ways to say that no unit wins, if that can happen."""
    return ("none", "no unit") if any(stage.may_be_none for stage in problem.stages) else ()


def _winner_advice(problem: Problem) -> str:
    or_none = ", or none" if _no_winner(problem) else ""
    return f"Type the winner's number, from 1 to {problem.units}{or_none}."


def sheet_of(problem: Problem, typed: Typed) -> Sheet:
    """What was typed in a problem's form, as the answer sheet that `check` takes."""
    boxes, figures = {str(box): box for box in boxes_of(problem)}, {}
    for step_name, texts in typed.items():
        step = within("step", numbered(step_name) or 0, problem, "The form")
        for label, text in texts.items():
            if label not in boxes:
                raise InputError(f"This problem's form has no box {quoted(label)}.")
            place, word = boxes[label]._replace(step=step), text.strip().lower()
            if place.unit:
                if not is_left_blank(text):
                    figures[place] = read_figure(text)
            elif word in _no_winner(problem):
                figures[place] = Figure(text, 0)
            elif (unit := numbered(text)) and 0 < unit <= problem.units:
                figures[place._replace(unit=unit)] = Figure(text, unit)
            elif word == "none" or not is_left_blank(text):
                fault = f"{quoted(text)} is not a unit. {_winner_advice(problem)}"
                figures[place] = Figure(text, fault=fault)
    return Sheet(figures)
