"""What came back for a paper: sheets to check against each student's own variant, and writing."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
from markupsafe import Markup

from somteach.checking import Report, check, due_figures
from somteach.classroom.assignment import Assignment
from somteach.classroom.handouts import STUDENT_LABEL
from somteach.classroom.marking.scheme import Scheme
from somteach.classroom.marking.work import Submission, Work, best_of, unread
from somteach.classroom.names import fingerprint
from somteach.classroom.parallel import in_parallel
from somteach.classroom.prose import typed_html
from somteach.classroom.roster import Student
from somteach.classroom.submissions.answers import Answer, answers_in, title_in
from somteach.classroom.submissions.collecting import File
from somteach.classroom.submissions.owners import StudentIndex
from somteach.core import limits
from somteach.core.errors import InputError, counted, listed, quoted
from somteach.core.numbers import Array, trimmed
from somteach.explain import html
from somteach.explain.blocks import Text
from somteach.files.reading import decode
from somteach.runs.problem import Problem
from somteach.sheets.files import read_sheet
from somteach.sheets.layout import Place, Sheet
from somteach.web.answer_form import sheet_of

_SHEETS = (".csv", ".xlsx", ".xls", ".ods", ".tsv", ".numbers")
_PHOTOS = (".jpg", ".jpeg", ".png", ".heic", ".webp", ".pdf")
_PICTURES = re.compile(rb"xl/media/|Pictures/\w")  # where workbooks keep those pasted into them
# A sheet fits another variant if this many of its figures do, and this much more of it than fits
# its own. Chance alone does not reach that in a class of thousands.
_FITTING_FIGURES, _FITTING_LEAD = 6, 0.4
_NOT_THEIRS = "This work may have been mixed up with someone else's, so the feedback omits it."


class PaperMarker:
    """Marks all that a program can of an assignment's paper."""

    def __init__(self, assignment: Assignment, scheme: Scheme) -> None:
        self._assignment, self._scheme = assignment, scheme
        self._owners = StudentIndex(assignment)
        self._right_figures = _right_figures(assignment)

    def mark_class(self, files: Mapping[Student, Sequence[File]]) -> dict[Student, Submission]:
        return dict(zip(files, in_parallel(self._submission, files.items()), strict=True))

    def _submission(self, student: Student, files: Sequence[File]) -> Submission:
        """A file that names no question may answer any, and goes with each."""
        answers = [answer for file in files for answer in answers_in(file, self._assignment)]
        works = {}
        for question in self._assignment.paper.questions:
            found = [answer for answer in answers if answer.question in (question.id, "")]
            if question.problem:
                sheets = [self._sheet(student, question.id, answer) for answer in found]
                works[question.id] = best_of(sheets, _SHEETS)
            else:
                doubts = {self._wrong_id(student, a.carried) for a in found} - {""}
                works[question.id] = replace(_written(found), reasons=tuple(sorted(doubts)))
        return Submission(files, works, "".join(works[id_].fingerprint for id_ in sorted(works)))

    def _sheet(self, student: Student, question: str, answer: Answer) -> Work:
        file, problem = answer.file, self._assignment.variant(student, question)
        try:
            sheet = _read(answer, problem)
            has_picture = answer.typed is None and _PICTURES.search(file.read())
            if not sheet.figures:
                return unread(file, f"{file.name} holds only a picture.") if has_picture else Work()
            report = check(problem, sheet, marking=True)
            blocks = report.blocks[1:]
        except InputError as error:
            return unread(file, str(error))
        except Exception as error:  # one sheet that trips the checker must not stop the class
            return unread(file, f"{file.name} met a fault in somteach: {error!r}.")
        work = _scored(report, self._scheme)
        work = replace(work, file=file, blocks=[*blocks, *work.blocks])
        if has_picture and work.share != 1:
            reason = f"{file.name} holds a picture, which was not marked."
            work = replace(work, reasons=(*work.reasons, reason), unread=[file])
        carried = answer.carried or title_in(sheet.titles, STUDENT_LABEL)
        mix_up = self._wrong_variant(student, question, report) or self._wrong_id(student, carried)
        if mix_up:  # then it says nothing of what this student finds hard, and is not for them
            work = replace(work, reasons=(mix_up,), html=html.body(work.blocks))
            return replace(work, blocks=[Text(_NOT_THEIRS, tone="warning")], mistakes=(), steps={})
        return work

    def _wrong_id(self, student: Student, carried: str) -> str:
        other = self._owners.with_id(carried)
        return f"It carries the id of {other}." if other not in (None, student) else ""

    def _wrong_variant(self, student: Student, question: str, report: Report) -> str:
        if sum(cell.verdict == "wrong" for cell in report.cells) <= 1:
            return ""
        students, right = self._assignment.students, self._right_figures[question]
        # Whole numbers, such as winners and an h of 1, are the same in many variants.
        figures = report.sheet.figures
        telling = {p: f.value for p, f in figures.items() if f.value % 1 > 0 and p.column != "h"}
        slack = 2.5 * 10.0 ** -(report.problem.decimals or 2)
        fits = np.zeros(len(students))
        for place in telling.keys() & right.keys():
            fits += abs(right[place] - telling[place]) <= slack
        lead = fits.max() - fits[students.index(student)]
        if fits.max() < _FITTING_FIGURES or lead < _FITTING_LEAD * len(telling):
            return ""
        other = students[int(fits.argmax())]
        return f"The figures fit the variant of {other}; files may have been mixed up."


def _right_figures(assignment: Assignment) -> dict[str, dict[Place, Array]]:
    """For each problem, and each place on its sheet, every student's right figure."""
    students = assignment.students
    figures: dict[str, dict[Place, Array]] = {id_: {} for id_ in assignment.paper.problems}
    for index, theirs in enumerate(in_parallel(_due_from, [(assignment, s) for s in students])):
        for question, due in theirs.items():
            for place, value in due.items():
                if place not in figures[question]:
                    figures[question][place] = np.full(len(students), np.nan)
                figures[question][place][index] = value
    return figures


def _due_from(assignment: Assignment, student: Student) -> dict[str, dict[Place, float]]:
    return {id_: due_figures(assignment.variant(student, id_)) for id_ in assignment.paper.problems}


def _read(answer: Answer, problem: Problem) -> Sheet:
    name = answer.file.name
    if answer.fault:
        raise InputError(answer.fault)
    if answer.typed is not None:
        return sheet_of(problem, answer.typed)
    if answer.file.suffix in _PHOTOS:
        raise InputError(f"{name} is a photo or a PDF, which only a person can mark.")
    if not answer.question:
        raise InputError(f"{name} does not say which question it answers.")
    if answer.file.suffix in (".html", ".htm"):  # as a site's box for typed text is
        raise InputError(f"{name} is a web page, not the answer sheet.")
    return read_sheet(answer.file.read(), problem, name)


def _scored(report: Report, scheme: Scheme) -> Work:
    """A checked sheet's marks, with a line of feedback on how they add up."""
    sheet, cells = report.sheet, report.cells
    reasons = []
    if faults := {place: figure.fault for place, figure in sheet.figures.items() if figure.fault}:
        place, fault = next(iter(faults.items()))
        reasons.append(f"It has {counted(len(faults), 'unreadable cell')}. At {place}: {fault}")
    if sheet.ignored and not report.complete:
        headings = listed(map(quoted, sheet.ignored), most=4)
        reasons.append(f"Answers are missing, and what is under {headings} was not read.")
    # What the checker says besides those is that work was skipped, which no scheme forgives.
    skipped = [reason for reason in report.review if not reason.endswith(tuple(faults.values()))]
    earned, possible = scheme.tally(cells, forgiving=not skipped)
    share = sum(earned.values()) / sum(possible.values())
    reasons += skipped
    if not share and not reasons:
        reasons.append("Nothing on the sheet earns a mark.")

    parts = (
        f"{kind} {trimmed(earned[kind], 2)} of {trimmed(possible[kind], 2)}" for kind in earned
    )
    text = f"Marks before scaling: {', '.join(parts)}."
    lost = [cell for cell in cells if cell.counts and not cell.earns]
    if unpaid := sum(cell.accepted for cell in lost):
        text += (
            f" No mark is given for {counted(unpaid, 'figure')} that the check accepts, because "
            "the working before could not be followed."
        )
    wrong = [cell for cell in cells if cell.verdict == "wrong"]
    codes = (code for cell in wrong for code in cell.mistakes or ("arithmetic-slip",))
    right_steps = {cell.step for cell in cells} - {cell.step for cell in lost}
    # The same for the same answers, in whatever file or form they were saved.
    answers = sorted((str(p), f.text if f.fault else f.value) for p, f in sheet.figures.items())
    return Work(
        fingerprint=fingerprint(repr(answers).encode()),
        share=share,
        reasons=tuple(reasons),
        blocks=[Text(text, tone="muted")],
        mistakes=tuple(dict.fromkeys(codes)),
        steps={step: step in right_steps for step in range(1, report.problem.steps + 1)},
    )


def _written(answers: Sequence[Answer]) -> Work:
    """All that may be the answer to a written question. A marker chooses among them."""
    texts = {answer.file: _text(answer) for answer in answers}
    others = [file for file, text in texts.items() if text is None]
    written = sorted({text.strip() for text in texts.values() if text} - {""})
    prints = sorted([*written, *(file.fingerprint for file in others)])
    return Work(
        fingerprint=fingerprint(repr(prints).encode()) if prints else "",
        html="<hr>".join(map(typed_html, written)),
        unread=others,
    )


def _text(answer: Answer) -> str | None:
    """What was typed on the page, in a text file, or in a course site's box for text."""
    text, file = answer.typed, answer.file
    if text is None and not answer.fault and file.suffix in (".txt", ".md", ".tex", ".html"):
        with suppress(InputError):
            text = decode(file.read() or b" ", file.name, "")
        if text and file.suffix == ".html":
            text = None if "<img" in text else Markup(text.replace("<", " <")).striptags()
    return text if isinstance(text, str) and len(text) <= limits.WRITTEN_CHARACTERS else None
