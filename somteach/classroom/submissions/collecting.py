"""The files that came back, from folders and zips, and who sent each by the course site's word."""

import os
import re
import secrets
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath

from somteach.classroom.names import clean_text, comparable, fingerprint, name_words
from somteach.classroom.roster import Student
from somteach.core import limits
from somteach.core.errors import InputError
from somteach.files.reading import open_zip, read_bytes, read_member
from somteach.files.writing import write_atomic

RESULTS_RECORD = ".somteach.json"  # marks a folder of results, whose pages are nobody's work
_OTHER_ARCHIVES = (".7z", ".bz2", ".gz", ".rar", ".tar", ".tgz", ".xz")
# What systems and editors leave behind. A name from Moodle may start with a dot, and is not that.
CLUTTER = re.compile(
    r"\.(?!.*_assignsubmission_).*|(\._|\.~|~\$).*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini",
    re.IGNORECASE,
)
# A folder, or the start of a file's name in Moodle's flat downloads.
_MOODLE = re.compile(r"(?P<name>.*?)_(?P<number>\d+)_assignsubmission_(?:file_?|[a-z]+)")
# After Canvas's number for the student comes that of the attachment, which a typed answer lacks.
_ATTACHMENT = r"_(?:\d+_|text\.|link\.)"
_CANVAS_ANONYMOUS = re.compile(r"(?:LATE_)?(?P<name>anon)_(?P<number>[^\W_]+)" + _ATTACHMENT)
_CANVAS = re.compile(r"(?P<name>[\d-]*[^\d\s._-][^\s.]*?|)_(?:LATE_)?(?P<number>\d+)" + _ATTACHMENT)
_SITES = {_MOODLE: "moodle", _CANVAS_ANONYMOUS: "canvas", _CANVAS: "canvas"}
# What stands for a name when marking is anonymous: Canvas's word, and Moodle's in each language.
_NO_NAME = re.compile(r"anon|(part[ie]cipante?s?|teilnehmer(in)?)\d*")


@dataclass(frozen=True)
class Sender:
    site: str
    name: str  # a student's, or a group's
    number: str
    prefix: str  # a file whose name starts like this is uploaded to the same sender
    suffix: str  # of the file as it was sent

    @property
    def account(self) -> str:
        return f"{self.site}:{self.number}"

    @property
    def is_anonymous(self) -> bool:
        return bool(_NO_NAME.fullmatch(comparable(self.name)))

    def is_named(self, name: str) -> bool:
        """Whether all the words of either name are in the other. Canvas runs its words together."""
        words, own = name_words(name), comparable(self.name)
        made_of_words = re.fullmatch(f"({'|'.join(words)})+", own)
        return bool(words) and (bool(made_of_words) or all(word in own for word in words))

    def may_be(self, student: Student) -> bool:
        """Whether the account or the name is the student's, or the site hides who it is."""
        return self.account == student.account or self.is_named(student.name) or self.is_anonymous


@dataclass(frozen=True)
class File:
    path: PurePosixPath  # within the folder or zip that was given
    stored: Path  # where it can be read
    fault: str = ""  # why it cannot

    def read(self) -> bytes:
        if self.fault:
            raise InputError(self.fault)
        return read_bytes(self.stored, limits.SUBMISSION_BYTES)

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @cached_property
    def sender(self) -> Sender | None:
        for pattern, site in _SITES.items():
            for part in self.path.parts:
                if match := pattern.match(part):
                    suffix = self.suffix if part == self.name else ".zip"
                    return Sender(site, match["name"], match["number"], match[0], suffix)
        return None

    @cached_property
    def fingerprint(self) -> str:
        try:
            return fingerprint(self.read())
        except InputError:
            return fingerprint(self.name.encode())


def collect(sources: Sequence[Path], skip: Sequence[Path], scratch: Path) -> list[File]:
    """Every file in the sources but for clutter and those in `skip`. Zips unpack into `scratch`."""
    files: list[File] = []
    for source in sources:
        if source.is_dir():
            files += _in_folder(source, set(map(Path.resolve, skip)))
        elif not source.exists():
            raise InputError(f"There is no folder or zip {source}. Check its name.")
        elif source.suffix.lower() == ".zip":
            with open_zip(source, source.name, limits.SUBMISSIONS_BYTES) as archive:
                files += _unpacked(archive, PurePosixPath(), scratch)
        elif source.suffix.lower() in _OTHER_ARCHIVES:
            raise InputError(f"{source} is not a zip. Unpack it, and give the folder.")
        else:
            files.append(_on_disk(source, source.parent))
    return [inner for file in files for inner in _inside(file, scratch)]


def _in_folder(root: Path, skip: set[Path]) -> Iterator[File]:
    def wanted(folder: str, names: list[str]) -> list[Path]:
        paths = (Path(folder, name) for name in sorted(names) if not CLUTTER.fullmatch(name))
        return [path for path in paths if path.resolve() not in skip]

    found = 0
    for folder, folders, names in os.walk(root):
        folders[:] = [p.name for p in wanted(folder, folders) if not (p / RESULTS_RECORD).exists()]
        found += len(names)
        limits.refuse_over(found, limits.ZIP_MEMBERS, f"files in {root}")
        yield from (_on_disk(path, root) for path in wanted(folder, names))


def _on_disk(path: Path, root: Path) -> File:
    inside = os.fsencode(path.relative_to(root).as_posix()).decode(errors="replace")
    return File(PurePosixPath(clean_text(inside)), path)


def _members(archive: zipfile.ZipFile) -> Iterator[tuple[str, zipfile.ZipInfo]]:
    """The files in a zip and their names, but for clutter."""
    for member in sorted(archive.infolist(), key=lambda member: member.filename):
        name = clean_text(member.filename.replace("\\", "/"))
        if not name.endswith("/") and not any(map(CLUTTER.fullmatch, PurePosixPath(name).parts)):
            yield name, member


def _unpacked(archive: zipfile.ZipFile, under: PurePosixPath, scratch: Path) -> Iterator[File]:
    """Each member is stored under a name of our own, so that theirs can do no harm."""
    for name, member in _members(archive):
        try:
            data = read_member(archive, member, limits.SUBMISSION_BYTES)
        except InputError as error:
            yield File(under / name, scratch, str(error))
        else:
            yield File(under / name, write_atomic(scratch / secrets.token_hex(8), data))


def _inside(file: File, scratch: Path) -> list[File]:
    """A student's own zip is a folder of the same name. If it is refused, so is only theirs."""
    if file.suffix != ".zip":
        return [file]
    try:
        archive = open_zip(file.read(), file.name, limits.SUBMISSION_BYTES)
        members = list(_members(archive))
        limits.refuse_over(len(members), limits.SUBMISSION_FILES, f"files in {file.name}")
    except InputError as error:
        return [File(file.path, file.stored, str(error))]
    return list(_unpacked(archive, file.path.with_suffix(""), scratch)) or [file]
