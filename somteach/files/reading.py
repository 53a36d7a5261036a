"""From a path to bytes, text or an open zip, within the size limits."""

import io
import os
import zipfile
from pathlib import Path

from somteach.core import limits
from somteach.core.errors import InputError, quoted

PathLike = str | os.PathLike[str]

# What spreadsheets and editors save. Any other only makes Western text less sure to be known:
# with the Baltic cp1257, “très bien” is read as “trčs bien”.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *(f"cp{page}" for page in (1250, 1251, 1252, 1253, 1254, 1255, 1256, 932, 949)),
    *("gb18030", "big5", "iso8859-1", "iso8859-9", "mac-roman"),
)
_KINDS = {"image/": "a photo or a picture", "/pdf": "a PDF", "zip": "a compressed file"}


def as_path(path: PathLike) -> Path:
    """A path with ~ for the home folder, which neither Python nor every shell fills in."""
    return Path(os.path.expanduser(path))


def refuse_newer(found: object, known: int, name: str) -> None:
    """Stop at a format version that this release cannot know."""
    if str(found) not in map(str, range(1, known + 1)):
        raise InputError(
            f"{name} has format {quoted(found)}, and this somteach reads up to {known}. "
            "Upgrade to a later release."
        )


def refuse_large(size: int, max_bytes: int, name: str) -> None:
    """Stop if `size` bytes are more than allowed."""
    if size > max_bytes:
        raise InputError(
            f"{name} is too large: it holds {size / 1e6:,.1f} MB, and the limit is "
            f"{max_bytes / 1e6:,g} MB. Check that it is the right file, or make it smaller."
        )


def read_bytes(path: PathLike, max_bytes: int = limits.FILE_BYTES) -> bytes:
    """The contents of a file."""
    file = as_path(path)
    try:
        if file.is_dir():
            raise InputError(f"{file} is a folder. Give the name of a file in it.")
        if not file.is_file():
            raise InputError(f"There is no file {file}. Check its name and its folder.")
        refuse_large(file.stat().st_size, max_bytes, file.name)
        return file.read_bytes()
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}.") from error


def read_text(path: PathLike, max_bytes: int = limits.FILE_BYTES) -> str:
    """The text of a file."""
    data, name = read_bytes(path, max_bytes), Path(path).name
    return decode(data, name, "Save it as plain text, in UTF-8.")


def decode(data: bytes, name: str, advice: str) -> str:
    """The text in a file's bytes. `advice` is for a file that is not text."""
    import chardet

    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS, prefer_superset=True
    )
    if not found["encoding"]:
        kinds = (kind for start, kind in _KINDS.items() if start in str(found["mime_type"]))
        raise InputError(f"{name} is {next(kinds, 'not text')}, and cannot be read. {advice}")
    return data.decode(found["encoding"], errors="replace")


def open_zip(
    source: bytes | PathLike, name: str, max_bytes: int = limits.FILE_BYTES
) -> zipfile.ZipFile:
    """Open a zip that unpacks to at most `max_bytes`, and only inside its own folder.

    The declared sizes can be trusted, because zipfile never gives more than was declared.
    """
    try:
        archive = zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source)
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror}.") from error
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise InputError(f"{name} is damaged or incomplete. Save or download it again.") from error
    members = archive.infolist()
    limits.refuse_over(len(members), limits.ZIP_MEMBERS, f"files in {name}")
    unpacked = sum(member.file_size for member in members)
    packed = sum(member.compress_size for member in members)
    believable = max(limits.ZIP_SMALL_BYTES, packed * limits.ZIP_RATIO)
    refuse_large(unpacked, min(max_bytes, believable), f"{name}, unpacked,")
    for member in members:
        path = member.filename.replace("\\", "/")
        if path.startswith("/") or ".." in path.split("/") or path[1:3] == ":/":
            raise InputError(
                f"{name} holds {member.filename!r}, a path that leads outside the zip. "
                "Zip the files again from their own folder."
            )
    return archive


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, max_bytes: int) -> bytes:
    """The contents of one file in a zip."""
    refuse_large(member.file_size, max_bytes, member.filename)
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)  # with no size, it would unpack all there is
    except Exception as error:  # each compression method has errors of its own
        raise InputError(
            f"{member.filename} is damaged or has a password. Zip it again."
        ) from error
