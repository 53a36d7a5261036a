"""The neutral pieces that explanations and reports are made of. `render` turns them into a format.

All their text is plain Unicode (d₂, x², −, η). Renderers escape it, so it can hold users' words.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

Tone = Literal["", "marked", "good", "bad", "warning", "muted"]


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2  # 1 is a document's title


@dataclass(frozen=True)
class Text:
    """A paragraph, perhaps opened by a few words in bold."""

    text: str
    lead: str = ""
    tone: Tone = ""


@dataclass(frozen=True)
class Line:
    """One calculation. Each part begins with its sign: ("= 0.5 × 0.25", "= 0.125", "≈ 0.13")."""

    name: str
    parts: tuple[str, ...]
    note: str = ""
    tone: Tone = ""

    def __str__(self) -> str:
        return " ".join((self.name, *self.parts)).strip()


@dataclass(frozen=True)
class Lines:
    """Calculations set under one another."""

    lines: Sequence[Line]


@dataclass(frozen=True)
class Cell:
    """A table cell with a tone. Where there is no color, a "marked" one gets a star."""

    text: str
    tone: Tone = ""


@dataclass(frozen=True)
class Table:
    """Its first column names the rows."""

    header: Sequence[str]
    rows: Sequence[Sequence[str | Cell]]
    caption: str = ""

    @property
    def cells(self) -> list[list[Cell]]:
        return [[c if isinstance(c, Cell) else Cell(c) for c in row] for row in self.rows]

    def texts(self, escape: Callable[[str], str], bold: str) -> list[list[str]]:
        """The header and the rows, for a format with no color. `bold` has a %s for the text."""
        styles = {"marked": bold, "bad": bold}
        rows = [list(map(Cell, self.header)), *self.cells]
        return [[styles.get(cell.tone, "%s") % escape(cell.text) for cell in row] for row in rows]


Block = Heading | Text | Lines | Table
