"""An answer sheet from the rows of a table, laid out in any of the ways that people do."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from somteach.core.errors import InputError, counted, quoted
from somteach.core.typed_matrices import typed_vector
from somteach.files.tables import Table, find_header, is_blank
from somteach.runs.problem import Problem
from somteach.sheets.headings import Column, is_header, read_headings
from somteach.sheets.layout import (
    Figure,
    Layout,
    Place,
    Sheet,
    is_left_blank,
    layout_of,
    numbered,
    read_figure,
    within,
)

_MARK = re.compile(
    r"[x×✓✔✅☑☒✗✘❌√*★+•●←→◄<>=-]+|[ywvj]|yes|true|wins?|won|winner|winning|bmu|best|min|max"
    r"|wahr|ja|vrai|oui|s[ií]"
)
_NO_MARK = re.compile(r"[nl]|no|false|loser?|loses|lost|r|reset|☐|falsch|nein|faux|non")
_TICK = re.compile("[✓✔✅☑√]\ufe0f?")
_CROSS = re.compile("[xX×✗✘☒❌]\ufe0f?")


class _Row(NamedTuple):
    where: str  # the words that point to it in a message
    step: int
    sample: int | None
    unit: int | None
    winner: str
    cells: dict[Column, str]  # its other answers


def sheet_from_table(table: Table, problem: Problem) -> Sheet:
    """The figures under the table's header."""
    layout, top = layout_of(problem), find_header(table, is_header)
    if top is None:
        raise InputError(
            f"{table.name} has no header row. Above the figures, write the names of the columns "
            f"that you use, from: {','.join(layout.header[:12])}"
        )
    columns = read_headings(table.rows[top], problem, table.name)
    rows = list(_rows(table, top, columns, problem))
    figures = _winners(rows, problem)
    seen: dict[str, _Row] = {}
    winner_of = {(place.step, place.sample): place.unit for place in figures}
    for row in rows:
        if row.unit and "sample" not in layout.keys:
            _refuse_duplicate(f"step {row.step}, unit {row.unit}", row, seen)
        # With a row for each step, plain w1, w2, ... are the winner's new weights.
        unit = row.unit or (1 if problem.units == 1 else winner_of.get((row.step, row.sample)))
        for place, text in _entries(row, unit, layout):
            _refuse_duplicate(str(place), row, seen)
            figures[place] = read_figure(text)
    ignored = [h.strip() for i, h in enumerate(table.rows[top]) if h.strip() and i not in columns]
    return Sheet(figures, [row for row in table.rows[:top] if not is_blank(row)], tuple(ignored))


def _refuse_duplicate(what: str, row: _Row, seen: dict[str, _Row]) -> None:
    if what in seen:
        raise InputError(
            f"{row.where} is a duplicate: {what} is already in "
            f"{seen[what].where.rpartition(', ')[2]}. Keep one. "
            "Steps go on counting through the epochs."
        )
    seen[what] = row


def _rows(table: Table, top: int, columns: dict[int, Column], problem: Problem) -> Iterator[_Row]:
    """The rows that hold answers, each with its step: one that is written once holds on."""
    layout = layout_of(problem)
    header = table.rows[top]
    names = {c.name for c in columns.values()}
    # With no step column, the figures can be the final weights, or those of the only step.
    steps = problem.epoch_length if "epoch" in names else problem.steps
    if "step" not in names and steps > 1 and names.intersection(layout.working):
        raise InputError(
            f"{table.name} has no step column, and the problem has {problem.steps} steps. Add one."
        )
    held = {} if names & {"epoch", "step"} else {"step": problem.steps}
    for number, texts in enumerate(table.rows[top + 1 :], top + 2):
        where = f"{table.name}, row {number}"
        cells = {columns[i]: t.strip() for i, t in enumerate(texts) if i in columns and t.strip()}
        named = {k: cells.pop(Column(k)) for k in ("epoch", *layout.keys) if Column(k) in cells}
        numbers = {key: n for key, text in named.items() if (n := numbered(text)) is not None}
        is_remark = named and not numbers and not re.search(r"\d", "".join(cells.values()))
        if not (cells or named) or is_remark or texts[: len(header)] == header:
            continue
        _refuse_split_numbers(texts, header, table, where)
        for key, text in named.items():
            if key not in numbers and not is_left_blank(text):
                raise InputError(f"{where}: the {key} is {quoted(text)}. Write its number.")
            if key in numbers and (cells or not numbers[key]):  # unused rows do no harm
                within(key, numbers[key], problem, where)
        # A step holds on below its row, and a sample does within its step.
        same_step = numbers.get("step") in (None, held.get("step"))
        lasting = ("epoch", "step", "sample") if same_step else ("epoch",)
        held = {key: held[key] for key in lasting if key in held} | numbers
        if cells:
            step = _step(held, problem, where)
            winner = cells.pop(Column("winner"), "")
            yield _Row(where, step, held.get("sample"), held.get("unit"), winner, cells)


def _step(held: dict[str, int], problem: Problem, where: str) -> int:
    """The step of the whole run. Beside an epoch, steps may count from that epoch's start."""
    if not held.keys() & {"epoch", "step"}:
        raise InputError(f"{where} does not say which step it is for. Write its number.")
    step = held.get("step", problem.epoch_length)
    if "epoch" in held and step <= problem.epoch_length:
        step += (held["epoch"] - 1) * problem.epoch_length
    return within("step", step, problem, where)


def _refuse_split_numbers(texts: list[str], header: list[str], table: Table, where: str) -> None:
    extra = texts[len(header) :]
    split = table.delimiter == "," and extra and re.search(r",-?0,\d\d", ",".join(texts))
    if split or any(re.fullmatch(r"[-\d.,\s]*\d\s*", text) for text in extra):
        raise InputError(
            f"{where} has {len(texts)} cells under {len(header)} headings. If it has decimal "
            "commas, part the columns with semicolons, or write decimal points."
        )


def _entries(row: _Row, unit: int | None, layout: Layout) -> Iterator[tuple[Place, str]]:
    """A row's figures, with a whole vector under "weights" spread over w1, w2, ..."""
    for (name, own_unit), text in row.cells.items():
        if is_left_blank(text):
            continue
        if not (own_unit or unit):
            raise InputError(f"{row.where} does not say which unit it is for. Add a unit column.")
        place = Place(row.step, own_unit or unit, name, _sample(row, name, layout))
        if not (width := layout.widths.get(name)):
            yield place, text
            continue
        parts = [text] if width == 1 else typed_vector(text)
        if len(parts) != width:
            raise InputError(
                f"{row.where} has {counted(len(parts), 'weight')} in {quoted(text)}, but a unit "
                f"has {width}. Give each its own column: w1, w2, ..."
            )
        yield from ((place._replace(column=f"{name}{n}"), part) for n, part in enumerate(parts, 1))


def _sample(row: _Row, column: str, layout: Layout) -> int | None:
    if layout.stage(column).each_sample and row.sample is None:
        raise InputError(f"{row.where} has a {column} but no sample. Fill in a sample column.")
    return row.sample if layout.stage(column).each_sample else None


def _winners(rows: list[_Row], problem: Problem) -> dict[Place, Figure]:
    """A winner has a sign in its row, or 1 there and 0 elsewhere, or its number in any row."""
    layout = layout_of(problem)
    contests: dict[tuple[int, int | None], list[_Row]] = defaultdict(list)
    for row in rows:
        word = row.winner.casefold()
        none_wins = word == "none" and layout.stage("winner").may_be_none
        if none_wins or not (is_left_blank(word) or _NO_MARK.fullmatch(word)):
            contests[row.step, _sample(row, "winner", layout)].append(row)
    # A 1 names unit 1 only on a sheet that has other numbers, or that repeats it down a step.
    numbers = ([n for row in marked if (n := numbered(row.winner))] for marked in contests.values())
    by_number = any(found not in ([], [1]) for found in numbers)
    winners = {}
    for (step, sample), marked in contests.items():
        # Beside a mark, 0 means "not this one". Alone, it is a unit counted from 0.
        others = [row for row in marked if numbered(row.winner) != 0]
        if any(_TICK.fullmatch(row.winner) for row in marked):  # and so does a cross beside a tick
            others = [row for row in others if not _CROSS.fullmatch(row.winner)]
        for row in others or marked:
            unit, fault = _marked_unit(row, by_number, problem)
            figure = Figure(row.winner, unit or 0, fault=fault)
            winners[Place(step, unit, "winner", sample)] = figure
    return winners


def _marked_unit(row: _Row, by_number: bool, problem: Problem) -> tuple[int | None, str]:
    """The unit that a mark names, or why it cannot be read."""
    word, number = row.winner.casefold().strip("\ufe0f!()[] "), numbered(row.winner)
    is_flag = number == 1 and not (by_number or word[0].isalpha())
    if row.unit and (is_flag or _MARK.fullmatch(word)):
        return row.unit, ""
    if number is not None:
        return within("unit", number, problem, f"{row.where}: the winner column"), ""
    if word == "none":
        return None, ""
    return None, f"{quoted(row.winner)} names no unit. Write x in the winner's row, or its number."
