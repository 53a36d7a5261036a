"""Which question of a paper each file answers, and whose id it carries."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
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


class AnswerFile(NamedTuple):
    """What a student downloaded from the homework page."""

    paper: str  # the code of the assignment that it answers
    id: str  # as the student typed it
    answers: dict[str, Any]  # by question: text, or what was typed in the form's boxes


def answers_in(file: File, assignment: Assignment) -> list[Answer]:
    try:
        data = file.read()
        saved = _read_answer_file(data, file.name)
    except InputError as error:
        return [Answer(file, fault=str(error))]
    if saved is None:
        return [] if _HANDOUT.search(data) else [Answer(file, _question_of(file, assignment.paper))]
    if saved.paper != assignment.code:
        return [Answer(file, fault=f"{file.name} answers another homework.")]
    return [Answer(file, id_, typed, saved.id) for id_, typed in saved.answers.items() if typed]


def _read_answer_file(data: bytes, name: str) -> AnswerFile | None:
    """None if this is some other kind of file."""
    if not (found := _FROM_THE_PAGE.search(data)):
        return None
    try:
        content = json.loads(found[1])
        json.dumps(content, ensure_ascii=False).encode()  # fails at half of a character
        version = content["format"]
        saved = AnswerFile(str(content["paper"]), str(content["id"]), dict(content["answers"]))
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(f"{name} is damaged. Download it from the page again.") from None
    refuse_newer(version, ANSWERS_FORMAT, name)
    return saved


def id_carried(file: File) -> str:
    """The id in a file from the page or at the top of a sheet, or "" if there is none."""
    with suppress(InputError):
        if saved := _read_answer_file(file.read(), file.name):
            return saved.id
    return title_in(_top_rows(file), STUDENT_LABEL)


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
