"""Whose each file is. A near miss is suggested to the instructor, and never acted on."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from somteach.classroom.collecting import File
from somteach.classroom.names import bare, unique_index
from somteach.classroom.roster import Student

# A folder, or the start of a file's name in Moodle's flat downloads.
_MOODLE = re.compile(r"(?P<name>.*?)_(?P<number>\d+)_assignsubmission_(?:file_?|[a-z]+)")
_CANVAS = re.compile(
    r"(?P<name>[\d-]*[^\W\d][\w-]*?|)_(?:LATE_)?(?P<number>\d+)_(?:\d+_|text\.|link\.)"
)
_SHORTEST_IN_A_NAME = 3  # the 1 in sheet-1.csv is not student 1


@dataclass(frozen=True)
class Upload:
    """What Moodle or Canvas says of a file, in the name that it gave it."""

    site: str
    name: str
    number: str
    prefix: str  # a file whose name starts like this is uploaded to the same student

    @property
    def account(self) -> str:
        return f"{self.site}:{self.number}"

    def is_of(self, student: Student) -> bool:
        """Whether the account or the name is the student's. Canvas runs a name's words together."""
        same_name = sorted(bare(student.name)) == sorted(bare(self.name))
        return self.account == student.account or same_name


def upload_of(file: File) -> Upload | None:
    for site, pattern in (("moodle", _MOODLE), ("canvas", _CANVAS)):
        if match := next(filter(None, map(pattern.match, file.path.parts)), None):
            return Upload(site, match["name"], match["number"], match[0])
    return None


class Owners:
    """The ways to recognize a student."""

    def __init__(self, students: Sequence[Student], file_names: Mapping[str, str]) -> None:
        def index(keys: Callable[[Student], Iterable[str]]) -> dict[str, Student]:
            return unique_index((key, s) for s in students for key in keys(s) if key)

        self._exact = index(lambda s: (s.id, file_names[s.id]))
        self._any_case = index(lambda s: map(str.casefold, (s.id, file_names[s.id], *s.aliases)))
        self._accounts = index(lambda s: [s.account])
        self._names = index(lambda s: [_words(s.name)])
        self._near = index(lambda s: [_loose(s.id), _words(s.name), s.id.partition("@")[0]])

    def with_id(self, text: str) -> Student | None:
        return self._exact.get(text) or self._any_case.get(text.casefold())

    def by_place(self, file: File) -> Student | None:
        """The student that the site, the folder or the file's name says it is from."""
        if (upload := upload_of(file)) and (student := self._uploader(upload)):
            return student
        folders = file.path.parts[:-1]
        # Outer folders named 1, 2, ... may be sections, and inner ones drafts: the longest id wins.
        named = filter(None, map(self.with_id, (*folders, file.path.stem)))
        if student := max(named, key=lambda student: len(student.id), default=None):
            return student
        if upload and upload.site == "moodle":  # its number is no id
            return None
        pieces = (piece for piece in _pieces(file) if not (upload and piece.isdigit()))
        found = {self.with_id(p) for p in pieces if len(p) >= _SHORTEST_IN_A_NAME} - {None}
        return found.pop() if len(found) == 1 else None

    def by_claim(self, file: File, claimed: str) -> Student | None:
        """The student whose id is written in a file, unless the site says that another sent it."""
        student, upload = self.with_id(claimed), upload_of(file)
        if student and upload and student.account.startswith(upload.site):
            return student if upload.is_of(student) else None
        return student

    def resembling(self, file: File, claimed: str) -> Student | None:
        """A student whose id or name is much like the file's, or like the id written in it."""
        upload = upload_of(file)
        words = [upload.name, upload.number] if upload else [*file.path.parts[:-1], *_pieces(file)]
        keys = (key for word in (claimed, *words) for key in (_loose(word), _words(word), word))
        return next(filter(None, map(self._near.get, keys)), None)

    def _uploader(self, upload: Upload) -> Student | None:
        if upload.account in self._accounts:
            return self._accounts[upload.account]
        # A plain roster has no accounts. Moodle gives the full name, and Canvas the id and a name.
        if upload.site == "moodle":
            student = self._names.get(_words(upload.name))
        else:
            student = self.with_id(upload.number)
            student = student if student and upload.is_of(student) else None
        return student if student and not student.account.startswith(upload.site) else None


def students_in(files: Sequence[File]) -> dict[File, Student]:
    """With no roster: a student for each upload, top folder or loose file."""
    depth = _wrapping_folders(files)
    uploads = {file: upload_of(file) for file in files}
    senders = {(upload.number, upload.name) for upload in uploads.values() if upload}
    numbered = len(senders) == len(dict(senders))  # not so with ann_4_1_a and bo_4_1_a
    found = {}
    for file, upload in uploads.items():
        top, *below = file.path.parts[depth:]
        if upload and (upload.site == "moodle" or (numbered and top.startswith(upload.prefix))):
            found[file] = Student(upload.number, upload.name, upload.account)
        else:
            found[file] = Student(top if below else file.path.stem)
    return found


def _wrapping_folders(files: Sequence[File]) -> int:
    """How many folders enclose the whole class, as when a folder of submissions was zipped."""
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
    return re.sub(r"(?<!\d)0+(?=\d)", "", bare(text))


def _words(name: str) -> str:
    return " ".join(sorted(filter(None, map(bare, re.split(r"[\s,_]+", name)))))
