"""One step, written out stage by stage."""

import numpy as np

from somteach.core.errors import counted
from somteach.core.numbers import ordinal, round_by_hand
from somteach.core.schedules import phase_at
from somteach.explain.arithmetic import vector
from somteach.explain.blocks import Block, Heading, Text
from somteach.explain.tables import matrix_table, shown_units
from somteach.runs.step import Step


def step_blocks(step: Step, unit: int | None = None) -> list[Block]:
    """All of a small step's arithmetic. Of a large one: the winner's, and that of `unit`."""
    stages = [block for stage in step.problem.stages for block in stage.explain(step.values, unit)]
    return [step_heading(step), *stages, *_results(step, unit)]


def step_heading(step: Step) -> Heading:
    """Which step it is, and the sample that it is about."""
    problem = step.problem
    title = f"Step {step.number:,}"
    if len(problem.plan) > 1:
        title += f", phase {ordinal(problem.plan.index(phase_at(problem.plan, step.index)))}"
    if step.sample is None:
        return Heading(f"{title}: all {counted(len(step.x), 'sample')} at once")
    if not problem.takes("order"):
        return Heading(title)
    if step.index >= problem.epoch_length or problem.steps > problem.epoch_length:
        title += f", epoch {ordinal(step.index // problem.epoch_length):,}"
    label = f", class {problem.labels[step.sample]}" if problem.unit_labels else ""
    return Heading(f"{title}: sample {ordinal(step.sample)}, x = {vector(step.x)}{label}")


def _results(step: Step, picked: int | None) -> list[Block]:
    """The state that the step leaves, with the changes marked."""
    problem, decimals = step.problem, step.problem.decimals
    change = np.abs(step.after - step.starts).reshape(len(step.after), -1).max(axis=1)
    winner = step.winner if isinstance(step.winner, int) else int(change.argmax())
    chosen = [unit for unit, old in enumerate(step.origins.tolist()) if old in (winner, picked, -1)]
    units, blocks = shown_units(len(change), *chosen), list[Block]()
    for stage in problem.changing_stages:
        before, after = (getattr(s, stage.replaces) for s in (step.state_before, step.state_after))
        if problem.kind.grows_to:  # all of a new unit is marked as changed
            before = np.where(step.origins[:, None] < 0, np.nan, before[step.origins])
        caption = f"{stage.name.capitalize()} after step {step.number:,}"
        places = decimals if (after % 1).any() else None
        blocks.append(matrix_table(problem, after, caption, stage.replaces, units, before, places))
    if problem.carry == "rounded":
        name = problem.state_stages[0].name
        blocks.append(Text(f"The next step starts from these rounded {name}.", tone="muted"))
    elif decimals is not None:
        new = step.after[[unit for unit in units if step.moved[unit]]]
        if (np.abs(round_by_hand(new, decimals) - new) > 1e-12).any():
            blocks.append(Text("The table is rounded; the run keeps every digit.", tone="muted"))
    return blocks
