"""Which question of a paper each file answers, and whose id it carries."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from somteach.classroom.assignment import Assignment
from somteach.classroom.handouts import ANSWERS_FORMAT, QUESTION_LABEL, STUDENT_LABEL
from somteach.classroom.names import clean_text
from somteach.classroom.paper import Paper
from somteach.classroom.submissions.collecting import File
from somteach.core import limits
from somteach.core.errors import InputError
from somteach.files.reading import refuse_newer
from somteach.files.tables import parse_table
from somteach.sheets.headings import is_header

_FROM_THE_PAGE = re.compile(rb'"application/json" id="somteach-answers">([^<]*)</script>')
_HANDOUT = re.compile(rb'<section class="paper">|<main id="homework"')  # it holds no answers


class Answer(NamedTuple):
    """A whole file, or one question's part of a file from the homework page."""

    file: File
    question: str = ""  # its id, if the file says which
    typed: Any = None  # on the page: text, or the form's boxes
    carried: str = ""  # the student's id that was typed on the page
    fault: str = ""  # why it cannot be read


def answers_in(file: File, assignment: Assignment) -> list[Answer]:
    try:
        data = file.read()
        if found := _FROM_THE_PAGE.search(data):
            return _typed_answers(file, found[1], assignment)
    except InputError as error:
        return [Answer(file, fault=str(error))]
    return [] if _HANDOUT.search(data) else [Answer(file, _question_of(file, assignment.paper))]


def _typed_answers(file: File, text: bytes, assignment: Assignment) -> list[Answer]:
    try:
        saved = json.loads(text)
        json.dumps(saved, ensure_ascii=False).encode()  # fails at half of a character
        version, code, id_ = saved["format"], saved["paper"], str(saved["id"])
        answers = [Answer(file, key, typed, id_) for key, typed in dict(saved["answers"]).items()]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(f"{file.name} is damaged. Download it from the page again.") from None
    refuse_newer(version, ANSWERS_FORMAT, file.name)
    if code != assignment.code:
        return [Answer(file, carried=id_, fault=f"{file.name} answers another homework.")]
    return answers


def id_carried(file: File, assignment: Assignment) -> str:
    """The id in a file from the page or at the top of a sheet, or "" if there is none."""
    answers = answers_in(file, assignment)
    return (answers[0].carried if answers else "") or title_in(_top_rows(file), STUDENT_LABEL)


def title_in(rows: Sequence[Sequence[str]], label: str) -> str:
    """What a sheet has after one of the labels that head it, or ""."""
    for row in rows:
        found, _, text = clean_text(" ".join(row)).partition(":")
        if found.casefold() == label.casefold():
            return text.strip(" ,;")
    return ""


def _question_of(file: File, paper: Paper) -> str:
    """By the file's name, or else by a sheet's title, or else the only one that it could be."""
    ids = {question.id.casefold(): question.id for question in paper.questions}
    if len(ids) == 1:
        return paper.questions[0].id
    stem = file.path.stem.removeprefix(file.sender.prefix if file.sender else "").casefold()
    longest_first = "|".join(map(re.escape, sorted(ids, key=len, reverse=True)))
    named = set(re.findall(rf"(?<![^\W_])(?:{longest_first})(?![^\W_])", stem))
    # The 1 of sheet-1.csv may be a browser's, and no question's.
    if len(named := {id_ for id_ in named if id_ == stem or not id_.isdigit()}) == 1:
        return ids[named.pop()]
    rows = _top_rows(file)
    if len(paper.problems) == 1 and any(len(row) > 2 and is_header(row) for row in rows):
        return next(iter(paper.problems))
    return ids.get(title_in(rows, QUESTION_LABEL).casefold(), "")


def _top_rows(file: File) -> list[list[str]]:
    try:
        return parse_table(file.read(), file.name, limits.SHEET_BYTES, is_header).rows[:20]
    except InputError:
        return []
