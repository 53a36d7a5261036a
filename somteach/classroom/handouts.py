"""The pages of an assignment: a student's question, the exam that holds them all, and the key."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape

from somteach.classroom.names import tidy
from somteach.classroom.roster import Student
from somteach.core.problem import Problem
from somteach.explain import html, problem_blocks
from somteach.explain.blocks import Block, Cell, Heading, Table, Text
from somteach.files.sheet_layout import layout_of

_ID_LABEL = "Student id:"
_PAPER = """
.paper+.paper{break-before:page;margin-top:4em}
.question.question .somteach table{display:inline-table;vertical-align:top;margin-right:2.5em}
.answers.answers .somteach table{width:calc(100% - 2px);break-inside:auto}
.answers.answers .somteach td{border:1px solid #9aa1ad;height:1.7em;width:5em;text-align:center}
.answers.answers .somteach th{text-align:center;padding:2px 3px}
.answers.answers .somteach .whose th{text-align:right;border:0;font-weight:400;color:#5b6270}
@media screen{.whose{display:none}}
.answers.answers .somteach td.muted{border-top:2px solid #1f2430;color:#1f2430}
.answers tr{break-inside:avoid}
.answers .somteach p{break-after:avoid}
@media print{.paper+.paper{margin:0}.somteach{font-size:10pt}}
"""


@dataclass(frozen=True)
class Paper:
    """What one student is asked."""

    title: str
    student: Student
    problem: Problem
    rows: Sequence[Sequence[object]]  # of the blank sheet

    @cached_property
    def _question(self) -> str:
        top: list[Block] = [Heading(self.title, 1), Text(str(self.student), "For", "muted")]
        return html.body([*top, *problem_blocks(self.problem, whole=True)])

    def markup(self, handing_in: str = "") -> str:
        header, *rows = self.rows
        advice = f"{layout_of(self.problem).how_to_fill} {handing_in}"
        firsts = [i == 0 or row[0] != rows[i - 1][0] for i, row in enumerate(rows)]
        cells = [
            [Cell(str(cell), "muted" if first else "") for cell in row]
            for row, first in zip(rows, firsts, strict=True)
        ]
        answers: list[Block] = [
            Heading("Your answers"),
            Text(tidy(advice)),
            Table(list(map(str, header)), cells),
        ]
        # A table's head is printed again on each page, so no loose page is nameless.
        whose = (
            f'<tr class="whose"><th colspan="{len(header)}">{escape(str(self.student))}</th></tr>'
        )
        grid = html.body(answers).replace("<thead>", "<thead>" + whose)
        return (
            f'<section class="paper"><div class="question">{self._question}</div>'
            f'<div class="answers">{grid}</div></section>'
        )


def question_page(paper: Paper) -> str:
    handing_in = "Hand in sheet.xlsx or sheet.csv, with your id left at the top."
    return html.document(paper.title, paper.markup(handing_in), _PAPER)


def exam_page(title: str, papers: Sequence[Paper]) -> str:
    """Every student's question, each starting a new page."""
    return html.document(title, "\n".join(paper.markup() for paper in papers), _PAPER)


def key_page(student: Student, solution: Sequence[Block]) -> str:
    return html.page([Text(str(student), "Solution for", "warning"), *solution])


def sheet_titles(student: Student) -> list[list[str]]:
    """The rows above a sheet's header. In a cell with words, no spreadsheet alters the id."""
    return [[f"{_ID_LABEL} {student.id}"]]


def id_in(titles: Sequence[Sequence[str]]) -> str:
    """The id that a returned sheet carries, or ""."""
    for row in titles:
        label, colon, id_ = tidy(" ".join(row)).partition(":")
        if (label + colon).casefold() == _ID_LABEL.casefold():
            return id_.strip(" ,;")
    return ""
