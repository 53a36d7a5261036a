"""The learning rate and the radius in words: their schedules, and their values at one step."""

from dataclasses import replace
from typing import Any

from somteach.core.errors import counted, listed
from somteach.core.numbers import Array, ordinal
from somteach.core.problem_data import ProblemData
from somteach.core.schedules import Schedule, phase_at
from somteach.explain.arithmetic import is_about, power, show, worked
from somteach.explain.blocks import Line

SYMBOLS = {"rate": "η", "radius": "radius"}
_NUMBERS = ("start", "factor", "time_constant", "end")
_FORMULAS = {
    "geometric": "{start} × {factor}{power}",
    "exponential": "{start} × exp(−{n} / {time_constant})",
    "inverse": "{start} / (1 + {n} / {time_constant})",
    "linear": "{start} + ({end} − {start}) × {n} / {last}",
}


def schedule_in_words(problem: ProblemData, key: str, name: str = "") -> str:
    """The whole schedule of the "rate" or the "radius", as a question states it."""
    texts = [
        _formula(name or SYMBOLS[key], getattr(phase, key), problem.epoch_length)
        for phase in problem.plan
    ]
    if len(texts) == 1:
        return texts[0]
    return " ".join(
        f"Steps {ordinal(phase.first):,} to {phase.first + phase.steps:,}: {text}"
        for phase, text in zip(problem.plan, texts, strict=True)
    )


def _formula(name: str, schedule: Schedule, epoch_length: int) -> str:
    period = _period(schedule, epoch_length)
    floor = f", but never below {show(schedule.floor)}" if schedule.floor else ""
    if schedule.decay == "constant":
        return f"{name} = {show(schedule.start)} throughout."
    if schedule.decay == "table":
        values = listed(map(show, schedule.values), "and then", most=40)
        return f"{name} = {values}: one value for each {period}, and the last one holds{floor}."
    numbers = {key: show(getattr(schedule, key)) for key in _NUMBERS}
    counts = {"n": "n", "power": "ⁿ", "last": max(schedule.periods - 1, 1)}
    formula = _FORMULAS[schedule.decay].format(**numbers, **counts)
    return f"{name} = {formula}{floor}, where n = 0, 1, 2, … counts {period}s."


def schedule_line(problem: ProblemData, index: int, key: str, name: str = "") -> Line:
    """Where the "rate" or the "radius" of one step came from."""
    phase = phase_at(problem.plan, index)
    schedule, step = getattr(phase, key), index - phase.first
    line = _worked_out(name or SYMBOLS[key], schedule, step, problem.epoch_length)
    if (value := float(schedule.at(step))) > schedule.unfloored(step):
        return replace(line, note=f"below the floor, so {show(value)} is used")
    return replace(line, note=f"{line.note} in this phase") if len(problem.plan) > 1 else line


def _worked_out(name: str, schedule: Schedule, step: int, epoch_length: int) -> Line:
    n = step // schedule.every
    if schedule.decay == "constant":
        return Line(name, (is_about(schedule.start),), "the same at every step")
    if schedule.decay == "table":
        entry = min(n + 1, len(schedule.values))
        return Line(name, (is_about(schedule.values[entry - 1]),), f"entry {entry} of its table")
    formula = _FORMULAS[schedule.decay]
    numbers = {key: getattr(schedule, key) for key in _NUMBERS if key in formula}
    last = max(schedule.periods - 1, 1)
    counts = {"n": min(n, last) if "end" in numbers else n, "power": power(n), "last": last}
    layout = formula.format(**{key: f"{{{key}}}" for key in numbers}, **counts)

    def evaluate(*values: Any) -> Array:
        return replace(schedule, **dict(zip(numbers, values, strict=True))).unfloored(step)

    note = f"{counted(n, _period(schedule, epoch_length))} done so far"
    return worked(name, layout, evaluate, note=note, **numbers)


def _period(schedule: Schedule, epoch_length: int) -> str:
    """What a schedule counts: "step", "epoch" or "5-step period"."""
    return {epoch_length: "epoch", 1: "step"}.get(schedule.every, f"{schedule.every}-step period")
