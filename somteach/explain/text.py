"""Blocks as plain text, in color for a terminal, and as Markdown with GitHub's tables."""

import re
import textwrap
from collections.abc import Callable, Sequence

from somteach.explain.blocks import Block, Heading, Line, Lines, Table, Text

WIDTH = 79
_COLORS = {"marked": "1;36", "good": "32", "bad": "1;31", "warning": "33", "muted": "2"}


def printable(text: str) -> str:
    """Users' text on one line, without the control codes that a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", text)


def plain(blocks: Sequence[Block], color: bool = False) -> str:
    def paint(text: str, tone: str) -> str:
        code = _COLORS.get(tone, "1")  # or else bold
        return f"\x1b[{code}m{text}\x1b[0m" if color and tone and text else text

    parts = []
    for block in blocks:
        if isinstance(block, Heading):
            title = printable(block.text)
            rule = ("═" if block.level == 1 else "─") * min(len(title), WIDTH)
            parts.append(f"\n{paint(title, 'bold')}\n{rule}")
        elif isinstance(block, Text):
            lead = printable(block.lead)
            filled = _filled(f"{lead} {printable(block.text)}".strip())
            parts.append(paint(lead, "bold") + paint(filled[len(lead) :], block.tone))
        elif isinstance(block, Lines):
            parts.append("\n".join(paint(_line(line), line.tone) for line in block.lines))
        else:
            parts.append(_table(block, paint))
    return "\n\n".join(parts).strip("\n")


def markdown(blocks: Sequence[Block]) -> str:
    def escape(text: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|$#&~]", r"\\\g<0>", printable(text))

    parts = []
    for block in blocks:
        if isinstance(block, Heading):
            parts.append(f"{'#' * block.level} {escape(block.text)}")
        elif isinstance(block, Text):
            parts.append((f"**{escape(block.lead)}** " if block.lead else "") + escape(block.text))
        elif isinstance(block, Lines):
            lines = "\n".join(map(_line, block.lines))
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", lines))])
            parts.append(f"{fence}text\n{lines}\n{fence}")
        else:
            header, *rows = (f"| {' | '.join(row)} |" for row in block.texts(escape, "**%s**"))
            parts += [f"*{escape(block.caption)}*"] if block.caption else []
            parts.append("\n".join([header, "|" + " --: |" * len(block.header), *rows]))
    return "\n\n".join(parts)


def _filled(text: str) -> str:
    """A paragraph in rows, never broken beside a formula's sign or between its factors."""
    tied = re.sub(r" ([=−+×·/≤∧<>]) ", "\0\\1\0", text)
    tied = re.sub(r"(?<=\b[Σηhy]) (?=[(|]|[hyxw]\b)", "\0", tied)
    rows = textwrap.fill(tied, WIDTH, break_on_hyphens=False, break_long_words=False)
    return rows.replace("\0", " ")


def _line(line: Line) -> str:
    """A calculation, going on under its first sign where it is too long for one row."""
    name = f"  {printable(line.name)} "
    indent, rows = " " * len(name), [name]
    pieces = [*line.parts, f"  ← {line.note}"] if line.note else line.parts
    for piece in map(printable, pieces):
        if len(rows[-1] + piece) > WIDTH and rows[-1] != name:
            rows.append(indent)
        for term in re.split(r"(?<= )(?=\+ )", piece + " "):
            if len(rows[-1] + term) > WIDTH + 1 and len(rows[-1]) > len(name):
                rows.append(indent + "  ")
            rows[-1] += term
    return "\n".join(row.rstrip() for row in rows)


def _table(table: Table, paint: Callable[[str, str], str]) -> str:
    rows = [[(printable(text), "muted") for text in table.header]]
    rows += [[(printable(cell.text), cell.tone) for cell in row] for row in table.cells]
    widths = [
        max(len(row[i][0]) for row in rows if i < len(row)) for i in range(max(map(len, rows)))
    ]
    lines = [printable(table.caption)] if table.caption else []
    for row in rows:
        cells = (
            " " * (width - len(text)) + paint(text, tone) + ("*" if tone == "marked" else " ")
            for (text, tone), width in zip(row, widths, strict=False)
        )
        lines.append(("  " + " ".join(cells)).rstrip())
    return "\n".join(lines)
