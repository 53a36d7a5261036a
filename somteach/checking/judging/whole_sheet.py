"""Naming the mistakes that only the sheet as a whole can show."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from somteach.checking.cells import Finding
from somteach.checking.expected.working import Working
from somteach.checking.judging.chains import has_unwritten_update, judge_sheet
from somteach.checking.judging.judge import Judge
from somteach.checking.mistakes import Mistake
from somteach.checking.mistakes.schedules import implies, value_at
from somteach.checking.stages import STAGES
from somteach.core.problem import Problem
from somteach.files.sheet_layout import Sheet

MOST_STEPS = 50  # that are run again for each mistake
# The mistakes that are tried as having been made in every update.
MADE_THROUGHOUT = {
    "sign-reversed", "rate-omitted", "rate-swapped", "weight-not-subtracted", "change-only",
    "neighbor-missed", "gaussian-width", "diagonals", "wrapped", "leak-missed",
    "not-repelled", "runner-up-missed", "window-ignored", "not-normalized", "normalized",
    "decay-omitted", "decay-added", "wrong-units-subtracted", "input-copied",
}  # fmt: skip


def name_recurring_mistakes(judge: Judge) -> None:
    """A lone figure may fit a mistake by chance, but hardly one that shows elsewhere too."""
    fits = Counter(code for finding in judge.findings.values() for code in finding.perhaps)
    recurring = judge.familiar | {code for code, count in fits.items() if count > 1}
    for index, cell in enumerate(judge.cells):
        if cell.verdict == "wrong" and not cell.mistakes:
            codes = tuple(code for code in judge.findings[cell.place].perhaps if code in recurring)
            judge.cells[index] = replace(cell, mistakes=codes)


def name_unwritten_mistake(judge: Judge, sheet: Sheet) -> None:
    """Where updates are not written, name a mistake that gives the sheet if made in all of them."""
    problem, cells = judge.problem, judge.cells
    wrong = [index for index, cell in enumerate(cells) if cell.verdict == "wrong"]
    if len(wrong) < 2 or all(cells[i].mistakes for i in wrong) or sheet.last_step > MOST_STEPS:
        return
    if not has_unwritten_update(problem, sheet, cells[wrong[0]].step):
        return
    notes: dict[str, str] = {}  # by the code of each mistake that fits
    for code, note, assumed in _assumptions(problem, any_rate=len(wrong) > 2):
        if code == "wrong-rate" and notes:  # some rate fits too often to be listed as well
            continue
        if all(c.verdict != "wrong" for c in judge_sheet(problem, sheet, assumed=assumed).cells):
            notes.setdefault(code, note)
    if not notes:
        return
    leading = next(iter(notes))
    for index in wrong:
        cells[index] = cell = replace(cells[index], mistakes=tuple(notes))
        right = judge.findings[cell.place].right
        judge.findings[cell.place] = Finding(right, made=(leading,), note=notes[leading])


def _assumptions(
    problem: Problem, any_rate: bool
) -> Iterator[tuple[str, str, Callable[[Working], Working]]]:
    """Each mistake's code, a note for the report, and what it does to every update."""
    schedule = problem.plan[0].rate

    def never_changed(work: Working) -> Working:
        return work._replace(rate=value_at(problem, "rate", 0))

    def changed_every_step(work: Working) -> Working:
        return work._replace(rate=value_at(problem, "rate", work.step * schedule.every))

    if schedule.decay != "constant":
        fit = "Your figures fit a rate that"
        yield "wrong-rate", f"{fit} never changes from its first value.", never_changed
        yield "wrong-rate", f"{fit} changes after every step.", changed_every_step
    for mistake in STAGES[problem.model][-1].mistakes:
        if mistake.code in MADE_THROUGHOUT and mistake.reach == "cell":
            note = "Your figures are what comes of doing so at every step."
            yield mistake.code, note, partial(_made_if_possible, mistake)
    if any_rate and schedule.decay == "constant":
        own = schedule.start
        for rate in sorted({own / 2, *(tenths / 10 for tenths in range(1, 10))} - {own}):
            yield "wrong-rate", implies("rate", rate, own), partial(Working._replace, rate=rate)


def _made_if_possible(mistake: Mistake, work: Working) -> Working:
    return next(mistake.ways(work), work)
