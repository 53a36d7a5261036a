"""A step of any model, written out."""

from somteach.core.numbers import index_of
from somteach.core.step import Step
from somteach.explain import art, batch, pca, prototypes
from somteach.explain.blocks import Block, Line
from somteach.explain.parts import opening

# Each has step_blocks(step, picked) and weight_line(step, unit, feature).
FAMILIES = {"prototype": prototypes, "batch": batch, "pca": pca, "art": art}


def step_blocks(step: Step, unit: int | None = None) -> list[Block]:
    """All of a small step's arithmetic. Of a large one: the winner's, and that of `unit`."""
    return [*opening(step), *FAMILIES[step.problem.kind.family].step_blocks(step, unit)]


def worked_line(step: Step, unit: int, column: str) -> Line:
    """The calculation behind a cell of an answer sheet: "winner", "h", "match", "t1" or "w1"."""
    if column == "winner":
        return prototypes.winner_line(step)
    if column == "h":
        return prototypes.share_line(step, unit)
    if column == "match":
        return art.match_line(step, unit)
    if column.startswith("t"):
        return art.template_line(step, unit)
    return FAMILIES[step.problem.kind.family].weight_line(step, unit, index_of(int(column[1:])))
