"""What goes back to each student: a page, a sentence for the gradebook, and a file in a zip."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from somteach.classroom.marking.grades import NEEDS_REVIEW, Grade, QuestionMark, shown
from somteach.classroom.marking.marks_files import EXCUSED, UNREADABLE
from somteach.classroom.output_folder import zip_bytes
from somteach.classroom.roster import Student
from somteach.classroom.submissions.collecting import Sender
from somteach.core.errors import listed
from somteach.explain import render
from somteach.explain.blocks import Block, Heading, Table, Text
from somteach.explain.templates import render_page
from somteach.files.writing import csv_bytes, xlsx_bytes

# The checkers write for a student who can try again.
_FINAL_LEADS = {"Correct so far.": "Unfinished.", "Not yet.": "Not right.", "To do.": "Not done."}
_TRY_AGAIN = re.compile(r" Mend what is above, then check again\.|: fill that in to find out")
_NOT_FROM_THE_SITE = "their work was not in the site's zip"


def feedback_page(title: str, grade: Grade) -> str:
    return render_page("feedback.html", title=title, content=list(_blocks(title, grade)))


def _blocks(title: str, grade: Grade) -> Iterator[Block]:
    """A student's feedback. The reasons for review stay out of it: they are the instructor's."""
    yield from (Heading(title, 1), Text(str(grade.student), "Feedback for", "muted"))
    if grade.score == EXCUSED:
        yield Text("You are excused from this assignment.")
    elif grade.score != "":
        yield Heading(f"Your mark: {shown(grade.score)} out of {shown(grade.out_of)}")
        if not grade.is_final:
            yield Text("It is provisional.", tone="warning")
        if grade.by_hand:
            yield Text("Your instructor set this mark.", tone="warning")
        if len(grade.marks) > 1 or grade.penalty:
            yield _sum(grade)
    elif not grade.submission.files:
        yield Text("Nothing was received from you.", "No mark yet.", "warning")
    else:
        yield Text(summary(grade), "No mark yet.", "warning")
    if grade.comment:
        yield Text(grade.comment, "From your instructor:")
    for mark in grade.marks:
        if grade.submission.is_readable or mark.ruling.entries:
            yield from _question(mark, is_alone=len(grade.marks) == 1)


def _sum(grade: Grade) -> Table:
    """How the questions' marks come to the score."""
    marks = [mark for mark in grade.marks if mark.question.points]
    rows = [[m.question.id, shown(m.points) or "–", shown(m.question.points)] for m in marks]
    full = sum(mark.question.points for mark in marks)
    points = float(grade.score) / grade.out_of * full
    if grade.by_hand:
        rows.append(["set by your instructor", shown(points + grade.penalty), shown(full)])
    if grade.penalty:
        rows.append(["late", f"−{shown(grade.penalty)}", ""])
    rows.append(["total", shown(points), shown(full)])
    if shown(full) != shown(grade.out_of):
        rows.append(["scaled", shown(grade.score), shown(grade.out_of)])
    return Table(["Question", "Mark", "Out of"], rows)


def _question(mark: QuestionMark, is_alone: bool) -> Iterator[Block]:
    question, work = mark.question, mark.work
    if not is_alone:
        points = f"{shown(mark.points)} out of {shown(question.points)}"
        points = "not marked yet" if mark.points is None else points
        yield Heading(f"{question.id}: {points if question.points else 'carries no marks'}")
    if mark.ruling.comment:
        yield Text(mark.ruling.comment, "From your marker:")
    if mark.ruling.value is not None and work.share is not None:
        yield Text("A marker set this mark, in place of the computed one.", tone="muted")
    elif mark.ruling.value is None and not work.fingerprint:
        yield Text("No answer was found.", tone="muted")
    yield from map(_as_final, work.blocks)


def _as_final(block: Block) -> Block:
    if isinstance(block, Text):
        lead = _FINAL_LEADS.get(block.lead, block.lead)
        return replace(block, lead=lead, text=_TRY_AGAIN.sub("", block.text))
    return replace(block, level=3) if isinstance(block, Heading) else block


def summary(grade: Grade) -> str:
    """A sentence for the gradebook. It gives no score, which might be changed there."""
    if grade.status == UNREADABLE and not grade.by_hand:
        return grade.submission.why_unreadable
    if not grade.is_final or grade.by_hand:
        return ""
    is_full = shown(grade.score) == shown(grade.out_of)
    return "All correct." if is_full else "See feedback.html for what went wrong."


def feedback_zip(title: str, grades: Sequence[Grade]) -> tuple[bytes, list[str]]:
    """The zip for Moodle or Canvas, or b"" if it would be empty, and who is left out and why."""
    files: dict[str, bytes | str] = {}
    left_out: dict[str, list[str]] = {}
    if not any(file.sender for grade in grades for file in grade.submission.files):
        return b"", []
    for grade in (g for g in grades if g.submission.files and g.status != NEEDS_REVIEW):
        senders = [file.sender for file in grade.submission.files if file.sender]
        sender = next((each for each in senders if not _obstacle(each, grade.student)), None)
        if sender:  # one file of theirs that can carry it is enough
            name, content = _zip_entry(title, grade, sender)
            files[name] = content
        else:
            reason = _obstacle(senders[-1], grade.student) if senders else _NOT_FROM_THE_SITE
            left_out.setdefault(reason, []).append(grade.student.id)
    notes = [
        f"No feedback in the zip for {listed(ids, most=len(ids))}: {reason}. Send them their page."
        for reason, ids in left_out.items()
    ]
    return zip_bytes(files) if files else b"", notes


def _zip_entry(title: str, grade: Grade, sender: Sender) -> tuple[str, bytes | str]:
    """The name under which the site takes a file back to a sender, and the file."""
    if sender.site == "canvas":
        return f"{sender.prefix}feedback{sender.suffix}", _WRITERS[sender.suffix](title, grade)
    # Moodle splits the name at underscores. Before 4.1 the folder ends in one.
    folder = f"{sender.name.replace('_', ' ')}_{sender.number}_assignsubmission_file"
    folder += "_" if sender.prefix.endswith("_") else ""
    return f"{folder}/feedback.html", feedback_page(title, grade)


def _obstacle(sender: Sender, student: Student) -> str:
    """Why the student's feedback cannot go back to this sender, or ""."""
    if not sender.may_be(student):
        return "their work came under another name"
    if sender.site == "canvas" and not sender.prefix.endswith("_"):
        return "Canvas takes none for a typed answer or a link"
    if sender.site == "canvas" and sender.suffix not in _WRITERS:
        return f"Canvas would name it like their {sender.suffix} file, and it would not open"
    return ""


def _rows(title: str, grade: Grade) -> Iterator[Sequence[str]]:
    """Feedback for a spreadsheet: tables in cells, and prose in lines that fit on a screen."""
    for block in _blocks(title, grade):
        if isinstance(block, Table):
            yield from [[block.caption], block.header] if block.caption else [block.header]
            yield from ([cell.text for cell in row] for row in block.cells)
        else:
            yield from ([line] for line in render([block], "text").splitlines())
        yield []


def _notebook(title: str, grade: Grade) -> str:
    from nbformat import v4

    cell = v4.new_markdown_cell(render(list(_blocks(title, grade)), "markdown"), id="feedback")
    return str(v4.writes(v4.new_notebook(cells=[cell])))


# Canvas gives our file the name of the one that the student sent, so it must be of that kind.
_WRITERS: dict[str, Callable[[str, Grade], bytes | str]] = {
    ".html": feedback_page,  # as the homework page's answer file is
    ".zip": lambda title, grade: zip_bytes({"feedback.html": feedback_page(title, grade)}),
    ".csv": lambda title, grade: csv_bytes(_rows(title, grade)),
    ".tsv": lambda title, grade: csv_bytes(_rows(title, grade), "\t"),
    ".xlsx": lambda title, grade: xlsx_bytes(_rows(title, grade), header=None),
    ".txt": lambda title, grade: render(list(_blocks(title, grade)), "text"),
    ".ipynb": _notebook,
}
