"""A problem's own solution, as a filled-in answer sheet."""

from collections.abc import Sequence

import numpy as np

from somteach.checking.cells import Judged
from somteach.checking.figures import asked_decimals, due_units, for_each_figure
from somteach.checking.judge import Judge
from somteach.core.distances import NO_WINNER
from somteach.core.numbers import fixed, index_of, ordinal, trimmed
from somteach.files.writing import Cell
from somteach.runs.problem import Problem
from somteach.sheets.files import blank_rows, read_sheet
from somteach.sheets.layout import Place, layout_of, places_of


def due_figures(
    problem: Problem, steps: Sequence[int] | None = None, every_share: bool = False
) -> dict[Place, float]:
    """The right figure for each cell that must be filled in. A winner's is its unit's number."""
    figures: dict[Place, float] = {}
    numbers = range(1, problem.steps + 1) if steps is None else steps
    for step in problem.run(progress=False).steps([index_of(number) for number in numbers]):
        values = step.values.changed(decimals=asked_decimals(problem))
        for stage in layout_of(problem).asked:
            result = np.asarray(values[stage.key])
            if stage.shape == "winner":
                for contest, unit in enumerate(result.ravel().tolist()):
                    sample = ordinal(contest) if stage.each_sample else None
                    if unit != NO_WINNER:
                        figures[Place(step.number, ordinal(unit), "winner", sample)] = ordinal(unit)
                continue
            due = for_each_figure(due_units(stage, values), stage, result.shape)
            due = due | (every_share and stage.need == "optional")
            places = places_of(stage, step.number, result.shape)
            figures |= {places[index]: result.item(index) for index in np.flatnonzero(due)}
    return figures


def solution_rows(problem: Problem, steps: Sequence[int] | None = None) -> list[list[Cell]]:
    """`blank_rows`, filled in rightly. The weights of a unit that does not move stay blank."""
    header, *rows = blank_rows(problem, steps)
    figures, keys = due_figures(problem, steps, every_share=True), layout_of(problem).keys
    filled = [header]
    for row in rows:
        names: dict = {key: number or None for key, number in zip(keys, row, strict=False)}
        places = (Place(column=str(column), **names) for column in header[len(keys) :])
        filled.append([*row[: len(keys)], *(_text(p, figures.get(p), problem) for p in places)])
    return filled


def judged_solution(problem: Problem) -> list[Judged]:
    """What the checker asks for and accepts, where all is right."""
    return Judge(problem, read_sheet(solution_rows(problem), problem), marking=True).judged


def _text(place: Place, value: float | None, problem: Problem) -> str:
    if value is None or place.column == "winner":
        return "" if value is None else "x"
    decimals = problem.decimals
    return trimmed(value) if decimals is None or value in (-1, 0, 1) else fixed(value, decimals)
