"""What the headings of an answer sheet mean, in the many ways that people write them."""

import re
import unicodedata
from typing import NamedTuple

from somteach.core.errors import InputError, quoted
from somteach.runs.problem import Problem
from somteach.sheets.layout import layout_of, within

_UNIT = "units?|neuron|node|cluster|prototype|j"
# For each kind of column, the headings that it goes by once they are made `_bare`.
_HEADINGS = {
    "step": "step|steps|iteration|iter|t",
    "epoch": "epochs?|pass",
    "unit": _UNIT,
    "sample": "sample|input|pattern",
    "score": f"(distances?|dist|d)(to)?({_UNIT})?|(squared|euclidean)distance|distancesquared"
    "|scores?|field|net|outputs?|y|activations?|a",
    "winner": f"winners?|wins?|won|bmu|(winning|winner|nearest|closest)({_UNIT})",
    "h": "h|neighbou?rhood",
    "match": "match|matches",
    "w": "(new)?(w|weights?)|b|bottomup",
    "t": "t|template|topdown",
    "v": "v|outputweights?",
}
# A word and one or two numbers: w1, d2, w1,2.
_NUMBERED_HEADING = re.compile(r"([a-z]+?)(\d{1,6})(?:,(\d{1,6}))?(?:new)?")


class Column(NamedTuple):
    """What a heading means. `unit` is set in a sheet with a column for each unit, as in d1, d2."""

    name: str
    unit: int | None = None


def _bare(heading: str) -> str:
    """A heading without its case, spacing and remarks: `Weight 1 (new)` is weight1."""
    text = unicodedata.normalize("NFKC", heading[:80].replace("²", "")).casefold()
    text = re.sub(r"(?<=\d)[\s_.,;]+(?=\d)", ",", re.sub(r"\^2|\([^\d)][^)]*\)", "", text))
    return re.sub(r"[^\w,]|_", "", text)


def _kind(word: str) -> str | None:
    return next((kind for kind, words in _HEADINGS.items() if re.fullmatch(words, word)), None)


def is_header(row: list[str]) -> bool:
    """Whether a row holds a sheet's headings, and not a title or a student's name."""
    words = [_bare(cell) for cell in row[:200] if cell.strip()]
    kinds = [_kind(re.sub(r"[\d,]+$", "", word)) for word in words]
    answers = [kind for kind in kinds if kind not in (None, "epoch", "step", "unit", "sample")]
    named = sum(map(bool, kinds))
    return {"step", "unit"} <= set(kinds) or (bool(answers) and (named > 1 or len(words) == 1))


def read_headings(header: list[str], problem: Problem, name: str) -> dict[int, Column]:
    """The columns that belong on this problem's sheet, by their indices.

    A sheet has a row for each unit if it has a unit column, unless it has a column for each unit's
    score, as in d1, d2. Then it has a row for each step, and the unit that it names is the winner.
    """
    words = list(map(_bare, header))
    numbered = filter(None, map(_NUMBERED_HEADING.fullmatch, words))
    scores = {parts[2] for parts in numbered if _kind(parts[1]) == "score"}
    by_unit = "unit" in map(_kind, words) and scores <= {"2"}  # d2 with no d1 is d²
    headings = [quoted(heading.strip()) for heading in header]
    indices: dict[Column, int] = {}
    for index, heading in enumerate(headings):
        column = _column(words[index], problem, by_unit, f"{name}: the heading {heading}")
        if column and (first := indices.setdefault(column, index)) != index:
            raise InputError(
                f"{name} has two columns that are read as {column.name}: {headings[first]} and "
                f"{heading}. Keep one, or give the other a heading of its own."
            )
    return {index: column for column, index in indices.items()}


def _column(word: str, problem: Problem, by_unit: bool, where: str) -> Column | None:
    """What one heading means. `by_unit` says that the sheet has a row for each unit."""
    layout, parts = layout_of(problem), _NUMBERED_HEADING.fullmatch(word)
    name = parts[1] if parts else word
    kind = name if name in (*layout.working, *layout.widths) and word != "t" else _kind(name)
    if kind == "score":
        kind = layout.working[0]
    elif kind == "unit" and not by_unit:
        kind = None if parts else "winner"
    if kind is None or kind not in ("epoch", *layout.keys, *layout.working, *layout.widths):
        return None
    if not parts:
        return Column(kind)
    first, second = parts[2], parts[3]
    if kind not in layout.widths:
        if by_unit:
            return Column(kind) if kind == layout.working[0] else None
        return Column(kind, within("unit", int(first), problem, where))
    if not by_unit and len(first) == 2 and layout.widths[kind] < 10:
        first, second = first[0], first[1]  # w12 is unit 1's second weight
    name = f"{kind}{within('weight', int(second or first), problem, where, layout.widths[kind])}"
    return Column(name, within("unit", int(first), problem, where) if second else None)
