"""A report in a tutor's words: how it went, the first error, the others, and the marked sheet."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from string import digits
from typing import TYPE_CHECKING

from somteach.checking.cells import Cell
from somteach.checking.lines import side_by_side
from somteach.checking.slips import SLIP
from somteach.core.errors import counted, listed
from somteach.explain import blocks
from somteach.explain.arithmetic import show
from somteach.explain.blocks import Block, Heading, Line, Lines, Table, Text, Tone
from somteach.models.mistake import LESSONS
from somteach.sheets.layout import layout_of

if TYPE_CHECKING:
    from somteach.checking.report import Report

MOST_EXPLAINED = 5
MOST_ROWS = 120
MARKS: dict[str, tuple[str, Tone, str]] = {
    "correct": ("✓", "good", "correct"),
    "follows": ("→", "warning", "follows from an earlier error"),
    "wrong": ("✗", "bad", "wrong"),
    "unreadable": ("?", "bad", "unreadable"),
}


def report_blocks(report: "Report") -> Iterator[Block]:
    problem, sheet = report.problem, report.sheet
    yield Heading(f"Check: {problem.title or problem.kind.title}", 1)
    if written := [cell for cell in report.cells if cell.verdict != "blank"]:
        errors = _errors_in(written)
        yield _summary(report, written, len(errors))
        yield from _error_blocks(report, errors)
        if unreadable := [cell for cell in written if cell.verdict == "unreadable"]:
            yield Heading("What could not be read")
        for cell in unreadable[:MOST_EXPLAINED]:
            yield Text(sheet.figures[cell.place].fault, f"{_where(cell).capitalize()}:")
        yield from _marked_sheet(report, written)
        yield from _not_checked(report, written)
    else:
        yield Text("Nothing is filled in yet, so there is nothing to check.", tone="warning")
    if sheet.ignored:
        names = listed(f"“{name[:30]}”" for name in sheet.ignored)
        text = f"These columns are no part of this problem's sheet, and were not checked: {names}."
        yield Text(text, tone="warning")


def _errors_in(cells: list[Cell]) -> list[list[Cell]]:
    """The wrong cells, in order. A named mistake is one error, however often it is made."""
    groups: dict[object, list[Cell]] = defaultdict(list)
    for cell in cells:
        if cell.verdict == "wrong":
            line = (cell.step, cell.sample, cell.unit, cell.is_weight or cell.column)
            groups[cell.mistakes[:1] or line].append(cell)
    return list(groups.values())


def _summary(report: "Report", written: list[Cell], errors: int) -> Text:
    if report.ok:
        lead = "All correct." if report.complete else "Correct so far."
        figures = "The one figure" if len(written) == 1 else f"All {len(written):,} figures"
        return Text(f"{figures} that you wrote {_are(len(written))} right.", lead, "good")
    tally = Counter[str](cell.verdict for cell in written)
    follow = "follows" if tally["follows"] == 1 else "follow"
    phrases = {
        "correct": f"{_are(tally['correct'])} correct",
        "wrong": f"{_are(tally['wrong'])} wrong",
        "follows": f"{follow} rightly from an earlier error",
        "unreadable": "could not be read",
    }
    parts = listed(f"{tally[v]:,} {phrase}" for v, phrase in phrases.items() if tally[v])
    lead = {0: "", 1: "One thing to fix."}.get(errors, f"{errors} things to fix.")
    text = f"Of your {counted(len(written), 'figure')}, {parts}."
    return Text(text, lead, "bad" if errors else "warning")


def _error_blocks(report: "Report", errors: list[list[Cell]]) -> Iterator[Block]:
    shown = 1 if report.hint else MOST_EXPLAINED
    opening = "Look again at" if report.hint else "The first error is in"
    for number, (first, *others) in enumerate(errors[:shown]):
        yield Heading(f"{'Then' if number else opening} {_where(first)}")
        before = report.cells[: report.cells.index(first)]
        written = [cell for cell in before if cell.verdict != "blank"]
        if written and all(cell.accepted for cell in written):
            yield Text("Everything that you wrote before this is right.")
        yield from _explained(report, first)
        more = counted(len(others), "more figure")
        if others and first.mistakes:
            yield Text(f"The same mistake shows in {more}, in {_steps(c.step for c in others)}.")
        elif others:
            yield Text(f"This line also has errors in {more}.")
    if rest := errors[shown:]:
        text = f"There {_are(len(rest))} {len(rest):,} more to fix, starting at "
        yield Text(f"{text}{_where(rest[0][0])}. Mend what is above, then check again.")
    elif errors and any(cell.verdict == "follows" for cell in report.cells):
        text = "The figures marked → are worked rightly from your own earlier ones. "
        yield Text(text + "They are not new errors, though they may change with the fix.")


def _explained(report: "Report", cell: Cell) -> Iterator[Block]:
    finding, made = report.findings.get(cell.place), cell.mistakes[:1]
    if finding and finding.made[:1] == made:
        made = finding.made  # which may be two mistakes at once
    yield from (Text(LESSONS[code].text, f"{LESSONS[code].title}.") for code in made)
    if not made:
        yield _slip(report, cell)
    if "too-few-decimals" in made:
        asked = report.problem.decimals
        precision = "at least 2 decimals" if asked is None else counted(asked, "decimal")
        yield Text(f"This problem asks for {precision}.")
    if others := [code for code in cell.mistakes if code not in made]:
        yield Text(f"Your figures also fit: {_titles(others)}.", tone="muted")
    if finding and finding.perhaps and not made:
        text = "One figure is too little to tell, but this one also fits"
        yield Text(f"{text}: {_titles(finding.perhaps)}.", tone="muted")
    if finding:
        if finding.theirs and made == finding.made and (note := finding.theirs.get("note")):
            yield Text(note)
        lines = side_by_side(cell, finding)
        yield Lines(lines)
        yield from _other_rounding(cell, lines[-1], report.problem.decimals)


def _titles(codes: Iterable[str]) -> str:
    return "; ".join(LESSONS[code].title.lower() for code in codes)


def _other_rounding(cell: Cell, right: Line, decimals: int | None) -> Iterator[Block]:
    """The line is worked from the student's rounded figures, so the exact one may differ."""
    if decimals is not None and cell.column != "winner" and cell.expected:
        exact = show(cell.expected, decimals)
        if right.parts[-1][2:] not in (exact, show(cell.expected)):
            text = f"That is from your own rounded figures. With every digit carried it is {exact}"
            yield Text(f"{text}, and either is accepted.", tone="muted")


def _slip(report: "Report", cell: Cell) -> Text:
    if cell.column == "winner":
        return Text("The figures for this step point to another unit.", "Not the winner.")
    text = SLIP.text
    with_weights = {c.step for c in report.cells if c.text and c.is_weight}
    if cell.step > 1 and cell.step - 1 not in with_weights:
        text += " It may also come from a step that you left blank: fill that in to find out."
    if report.hint:
        text += " Write the line out in full, with its signs, and work it out again."
    return Text(text, f"{SLIP.title}.")


def _marked_sheet(report: "Report", written: list[Cell]) -> Iterator[Block]:
    """The student's sheet, with each cell marked by color and by symbol."""
    layout, used = layout_of(report.problem), {cell.column for cell in written}
    columns = [column for column in layout.columns if column in used]
    rows: dict[tuple[int | None, ...], dict[str, Cell]] = defaultdict(dict)
    for cell in written:
        rows[tuple(getattr(cell, key) for key in layout.keys)][cell.column] = cell
    order = sorted(rows, key=lambda row: [n or float("inf") for n in row])
    caption = ""
    if len(order) > MOST_ROWS:
        faulty = [row for row in order if not all(cell.accepted for cell in rows[row].values())]
        order = (faulty or order[-report.problem.units :])[:MOST_ROWS]
        caption = f"{len(order):,} of its {len(rows):,} rows"
    body: list[list[str | blocks.Cell]] = [
        [*(str(n or "") for n in row), *(_marked(rows[row].get(column)) for column in columns)]
        for row in order
    ]
    verdicts = {cell.verdict for cell in written}
    legend = [f"{sign} {meaning}" for v, (sign, _, meaning) in MARKS.items() if v in verdicts]
    yield Heading("Your sheet")
    yield Table([*layout.keys, *columns], body, caption)
    yield Text(" · ".join(legend), tone="muted")


def _marked(cell: Cell | None) -> blocks.Cell:
    if cell is None:
        return blocks.Cell("")
    sign, tone, _ = MARKS[cell.verdict]
    text = cell.text if len(cell.text) <= 16 else cell.text[:15] + "…"
    if cell.column == "winner" and cell.verdict != "unreadable":
        text = "none" if cell.unit is None else "wins" if cell.text else "(moved)"
    return blocks.Cell(f"{text} {sign}", tone)


def _not_checked(report: "Report", written: list[Cell]) -> Iterator[Block]:
    problem, layout = report.problem, layout_of(report.problem)
    filled = {(cell.step, cell.column.rstrip(digits)) for cell in written}
    begun = {step for step, _ in filled}
    ends = pairwise([0, *sorted(begun), problem.steps + 1])
    gaps = [range(after + 1, before) for after, before in ends if before - after > 1]
    parts = [f"all of {_runs(gaps)}"] if gaps else []
    blanks: dict[str, set[int]] = defaultdict(set)
    for step, column in report.left_blank:
        if step in begun:
            some = "the other " if (step, column.rstrip(digits)) in filled else ""
            blanks[some + layout.stage(column).name].add(step)
    parts += [f"{kind} in {_steps(steps)}" for kind, steps in blanks.items()]
    if parts:
        yield Text(f"{'; '.join(parts)}.", "Left blank, so not checked:")
    precision = (
        "The problem asks for no particular precision, so each figure was judged at the decimals "
        "that you wrote, and never fewer than 2."
        if problem.decimals is None
        else f"Figures were judged to {counted(problem.decimals, 'decimal')}, whether you round "
        "along the way or only at the end."
    )
    yield Text(precision, tone="muted")


def _are(count: int) -> str:
    return "is" if count == 1 else "are"


def _where(cell: Cell) -> str:
    place = f"step {cell.step:,}" + (f", sample {cell.sample}" if cell.sample else "")
    if cell.column == "winner":
        return f"{place}, the winner"
    kind = "weight " if cell.is_weight else "share " if cell.column == "h" else ""
    return f"{place}, unit {cell.unit}'s {kind}{cell.column}"


def _steps(steps: Iterable[int]) -> str:
    """Some steps in words: "step 3", or "steps 1 to 4 and 7"."""
    runs: list[range] = []
    for step in sorted(set(steps)):
        first = runs.pop().start if runs and runs[-1].stop == step else step
        runs.append(range(first, step + 1))
    return _runs(runs)


def _runs(runs: list[range]) -> str:
    words = []
    for run in runs:
        words += [f"{run[0]:,} to {run[-1]:,}"] if len(run) > 2 else [f"{n:,}" for n in run]
    return f"{'steps' if sum(map(len, runs)) > 1 else 'step'} {listed(words, most=6)}"
