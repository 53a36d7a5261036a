"""Whose each file is. A near miss is suggested to the instructor, and never acted on."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from somteach.classroom.assignment import Assignment
from somteach.classroom.names import comparable, name_words, unique_index
from somteach.classroom.roster import Student
from somteach.classroom.submissions.answers import id_carried
from somteach.classroom.submissions.collecting import File, Sender
from somteach.core.errors import InputError, listed

_SHORTEST_IN_A_NAME = 3  # the 1 in sheet-1.csv is not student 1

FilesByStudent = dict[Student, list[File]]


class Unmatched(NamedTuple):
    """A file that is nobody's."""

    file: File
    advice: str
    near_miss: Student | None = None


class StudentIndex:
    """The ways to recognize a student of an assignment."""

    def __init__(self, assignment: Assignment) -> None:
        def index(keys: Callable[[Student], Iterable[Hashable]]) -> dict[Hashable, Student]:
            return unique_index((key, s) for s in assignment.students for key in keys(s) if key)

        self._assignment, folders = assignment, assignment.file_names
        self._exact = index(lambda s: (s.id, folders[s.id]))
        self._any_case = index(lambda s: map(str.casefold, (*s.ids, folders[s.id])))
        self._accounts = index(lambda s: [s.account])
        self._names = index(lambda s: [name_words(s.name)])
        self._near = index(lambda s: [_loose(s.id), name_words(s.name), s.id.partition("@")[0]])

    def with_id(self, text: str) -> Student | None:
        return self._exact.get(text) or self._any_case.get(text.casefold())

    def owner(self, file: File) -> Student | Unmatched:
        """By the site's word, or else by the file's path, or else by the id written in it."""
        sender = file.sender
        if student := (sender and self._by_sender(sender)) or self._by_path(file):
            return student
        claimed = "" if self._assignment.notebook else id_carried(file)
        student = self.with_id(claimed)
        # Where the site knows the student's account, another person may be using their id.
        if student and sender and student.account.startswith(sender.site):
            student = student if sender.may_be(student) else None
        return student or self._unmatched(file, claimed)

    def _unmatched(self, file: File, claimed: str) -> Unmatched:
        sender = file.sender
        words = [sender.name, sender.number] if sender else [*file.path.parts[:-1], *_pieces(file)]
        keys = (key for word in (claimed, *words) for key in (_loose(word), name_words(word), word))
        if near := next(filter(None, map(self._near.get, keys)), None):
            folder = self._assignment.file_names[near.id]
            advice = f"Is it from {near}? If so, put it in a folder named {folder}."
        elif sender and sender.is_anonymous and sender.site == "canvas":
            advice = "Post the assignment's grades, which shows the names, and download it again."
        elif sender:
            advice = f"Give {sender.site.title()}'s latest list of the class with --roster."
        else:
            advice = f"It carries the id {claimed}." if claimed else ""
        return Unmatched(file, advice, near)

    def _by_sender(self, sender: Sender) -> Student | None:
        if sender.account in self._accounts:
            return self._accounts[sender.account]
        # A plain roster has no accounts. Moodle gives the full name, and Canvas the id and a name.
        if sender.site == "moodle":
            student = self._names.get(name_words(sender.name))
        else:
            student = self.with_id(sender.number)
            student = student if student and sender.is_named(student.name) else None
        return student if student and not student.account.startswith(sender.site) else None

    def _by_path(self, file: File) -> Student | None:
        # Outer folders named 1, 2, ... may be sections, and inner ones drafts: the longest id wins.
        named = filter(None, map(self.with_id, (*file.path.parts[:-1], file.path.stem)))
        student = max(named, key=lambda student: len(student.id), default=None)
        if student or (file.sender and file.sender.site == "moodle"):  # whose number is no id
            return student
        pieces = (piece for piece in _pieces(file) if not (file.sender and piece.isdigit()))
        found = {self.with_id(p) for p in pieces if len(p) >= _SHORTEST_IN_A_NAME} - {None}
        return found.pop() if len(found) == 1 else None


def sort_files(assignment: Assignment, files: list[File]) -> tuple[FilesByStudent, list[Unmatched]]:
    """Each student's files, and the rest. With no roster, the class is whoever sent something."""
    if not assignment.students:
        return _without_a_roster(files), []
    index, unmatched = StudentIndex(assignment), []
    found: FilesByStudent = {student: [] for student in assignment.students}
    for file in files:
        if isinstance(owner := index.owner(file), Student):
            found[owner].append(file)
        else:
            unmatched.append(owner)
    return found, unmatched


def doubts_about_senders(student: Student, files: Sequence[File]) -> Iterator[str]:
    """Reasons to think that these are not all the student's own files."""
    senders = [file.sender for file in files if file.sender]
    if len(accounts := {sender.account: sender.name for sender in senders}) > 1:
        yield f"Files for this student came from several accounts: {listed(accounts.values())}."
    for sender in senders:  # a group's number may be the same as theirs
        fits = sender.name == student.name or sender.is_anonymous or sender.is_named(student.name)
        if sender.account == student.account and not fits:
            yield f"It came with their number, but from {sender.name}, which may be a group."
            return


def _without_a_roster(files: Sequence[File]) -> FilesByStudent:
    """A student for each sender, top folder or loose file."""
    if not files:
        raise InputError("There are no files to grade. Check the folder or zip that you gave.")
    depth = _wrapping_folders(files)
    accounts = {(file.sender.number, file.sender.name) for file in files if file.sender}
    numbered = len(accounts) == len(dict(accounts))  # not so with ann_4_1_a and bo_4_1_a
    found, students = FilesByStudent(), dict[str, Student]()
    for file in files:
        top, *below = file.path.parts[depth:]
        sender = file.sender
        student = Student(top if below else file.path.stem)
        if sender and (sender.site == "moodle" or (numbered and top.startswith(sender.prefix))):
            student = Student(sender.number, sender.name, sender.account)
        found.setdefault(students.setdefault(student.id, student), []).append(file)
    return found


def _wrapping_folders(files: Sequence[File]) -> int:
    """How many folders enclose the whole class. Around one notebook, the last is its student's."""
    paths = [file.path.parts for file in files]
    depth = 0
    while all(len(path) > depth + 1 for path in paths) and len({p[depth] for p in paths}) == 1:
        depth += 1
    several = sum(file.suffix == ".ipynb" for file in files) > 1
    return depth if several else max(depth - 1, 0)


def _pieces(file: File) -> list[str]:
    """The stem, and the words of the path: s01 and hw1 for `hw1_s01.csv`."""
    path = str(file.path.with_suffix(""))
    splits = (r"[/\s_()]+", r"[/\s_().,-]+")  # an id may itself hold dashes and dots
    return [file.path.stem, *(piece for split in splits for piece in re.split(split, path))]


def _loose(text: str) -> str:
    return re.sub(r"(?<!\d)0+(?=\d)", "", comparable(text))
