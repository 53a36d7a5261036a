"""What stands beside a step's picture: its main numbers as tiles, and its arithmetic."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from somteach.core.numbers import ordinal, trimmed
from somteach.explain import html
from somteach.explain.blocks import Block, Line, Lines, Text
from somteach.explain.templates import render_page
from somteach.models.stage import Stage
from somteach.runs.step import Step
from somteach.runs.trace import Trace
from somteach.solver.steps import step_blocks, step_heading
from somteach.views.drawing.scene import Scene, setting_text, truncated

Measure = Callable[[Trace], float]


class Readout:
    """The HTML for any step of one run, with these measures of the map as it then stands."""

    def __init__(self, trace: Trace, measures: Mapping[str, Measure]) -> None:
        self.trace, self.measures = trace, measures
        some = np.linspace(0, len(trace) - 1, 31).round().astype(int)
        self.schedules = {"learning rate": trace.rates[some], "radius": trace.radii[some]}

    def html(self, scene: Scene, arithmetic: bool = True) -> str:
        step, tiles, curves = scene.step, {}, {}
        assert step is not None
        if step.problem.takes("order"):
            tiles["sample"] = f"{ordinal(step.sample):,}"
        if scene.winner is not None or scene.resets:
            tiles["winner"] = "none" if scene.winner is None else f"unit {ordinal(scene.winner)}"
        elif "sample" in tiles and isinstance(step.winner, int):
            tiles["winner"] = "?"
        if step.problem.kind.grows_to:
            tiles["units"] = f"{len(scene.weights):,}"
        for name, now in _settings_of(step).items():
            tiles[name], schedule = setting_text(now), self.schedules[name]
            if np.ptp(schedule):
                top = max(schedule.max(), now)
                curves[name] = schedule / top, now / top
        so_far = truncated(self.trace, scene)
        measured = {name: f"{measure(so_far):.3f}" for name, measure in self.measures.items()}
        done = step.index / max(len(self.trace) - 1, 1)
        summary = render_page("tiles.html", rows=[tiles, measured], curves=curves, done=done)
        blocks = _arithmetic(step, scene) if arithmetic else []
        if scene.hidden:
            blocks.append(Text(f"{_result_name(scene.hidden[0])}.", "Predict", "good"))
        return summary + (html.body(blocks) if blocks else "")


def in_words(step: Step, length: int) -> str:
    """A step in words that are the same on every machine, as a large map's last digits are not."""
    facts = [f"step {step.number:,} of {length:,}"]
    facts += [f"{name} {setting_text(value)}" for name, value in _settings_of(step).items()]
    if isinstance(step.winner, int):
        facts.append(f"unit {ordinal(step.winner)} wins")
    if step.after.size <= 24 and np.abs(step.after).max() < 1e4:
        name = "activations" if step.after.ndim == 1 else "weights"
        rows = (" ".join(trimmed(value, 4) for value in row) for row in np.atleast_2d(step.after))
        facts.append(f"{name} [{'; '.join(rows)}]")
    return ", ".join(facts)


def _settings_of(step: Step) -> dict[str, float]:
    """The step's learning rate and radius, if it has them."""
    both = {"learning rate": step.rate, "radius": step.radius}
    return {name: value for name, value in both.items() if value is not None}


def _result_name(stage: Stage) -> str:
    if stage.shape == "winner":
        return "the winner"
    if stage.name == stage.column:  # it has only a letter
        return f"each unit's {stage.name}"
    return f"the new {stage.name}" if stage.replaces else f"the {stage.name or 'next part'}"


def _arithmetic(step: Step, scene: Scene) -> list[Block]:
    blocks: list[Block] = [step_heading(step)] if scene.hidden else step_blocks(step, scene.picked)
    if scene.hidden:
        for stage in step.problem.stages[: -len(scene.hidden)]:
            blocks += stage.explain(step.values, scene.picked)
    return [
        Lines([_toned(line, scene) for line in block.lines]) if isinstance(block, Lines) else block
        for block in blocks
    ]


def _toned(line: Line, scene: Scene) -> Line:
    """The picked unit's lines, such as d₃ and w₃,₁, are yellow. None points to a hidden winner."""
    if scene.hides("winner") and line.tone == "marked":
        line = replace(line, note="", tone="")
    subscript = re.match(r"\D+(?<! )(\d+)", unicodedata.normalize("NFKC", line.name))
    if subscript and scene.picked is not None and int(subscript[1]) == ordinal(scene.picked):
        return replace(line, tone="warning")
    return line
