"""The marking scheme: what each kind of cell is worth, and what a repeated mistake costs."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from somteach.checking.cells import Cell
from somteach.core.errors import InputError, choice
from somteach.core.settings import named, number
from somteach.files.reading import read_text
from somteach.files.typed_toml import parse_toml

FILE_NAME = "marking.toml"
KINDS = ("distance", "winner", "h", "weight")
REPEATS = {"full": 0.0, "half": 0.5, "nothing": 1.0}  # the share of its cell that a repeat earns

NOTEBOOK_DEFAULTS = """\
# How this assignment is marked. Change it at any time, and run somteach grade again.

# Full marks. Left out, it is the maximum in your Moodle or Canvas sheet, or else the
# sum of the questions' points (100 for a problem by itself).
# out_of = 10
"""
SHEET_DEFAULTS = f"""{NOTEBOOK_DEFAULTS}
# What a named mistake costs each time after the first: "full", "half" or "nothing".
# A figure that is right given an earlier slip never costs anything.
repeats_cost = "full"

# What one cell of each kind is worth beside the others. 0 leaves that kind unmarked.
[marks]
distance = 1  # also an output, a score or a match
winner = 1
h = 1
weight = 1
"""

Tally = dict[str, float]  # marks by kind of cell


@dataclass(frozen=True)
class Scheme:
    out_of: float | None = None
    repeats_cost: str = "full"
    marks: Mapping[str, float] = field(default_factory=dict)

    def tally(self, cells: Iterable[Cell], forgiving: bool) -> tuple[Tally, Tally]:
        """The marks that a checked sheet earned, and those that were possible."""
        earned: Tally = defaultdict(float)
        possible: Tally = defaultdict(float)
        seen: set[str] = set()
        for cell in cells:
            kind = "weight" if cell.column[-1].isdigit() else cell.column  # w1, w2, ...
            worth = self.marks.get(kind if kind in KINDS else "distance", 1.0)
            if cell.counts and worth:
                is_repeat = forgiving and not seen.isdisjoint(cell.mistakes)
                share = 1 if cell.earns else REPEATS[self.repeats_cost] * is_repeat
                seen.update(() if cell.earns else cell.mistakes)
                name = "weights" if kind == "weight" else kind
                earned[name] += worth * share
                possible[name] += worth
        if not possible:
            raise InputError(
                f"{FILE_NAME} gives no marks for any cell of this sheet. Make one kind worth more."
            )
        return earned, possible


def read_scheme(path: Path) -> Scheme:
    """The scheme in a file, or the default one if there is none."""
    if not path.is_file():
        return Scheme()
    given: dict[str, Any] = {}
    for key, value in parse_toml(read_text(path), str(path)).items():
        # A key counts inside [marks] or not: a line that is added at the file's end lands inside.
        given |= value if key.casefold() == "marks" and isinstance(value, dict) else {key: value}
    try:
        keys = named("The scheme", given, ("out_of", "repeats_cost", *KINDS))
        return Scheme(
            number("out_of", keys["out_of"], 0.01, 1_000_000) if "out_of" in keys else None,
            choice("repeats_cost", keys.get("repeats_cost", "full"), REPEATS),
            {kind: number(kind, keys[kind], 0, 1_000_000) for kind in KINDS if kind in keys},
        )
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
