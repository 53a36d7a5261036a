"""From a path to bytes, text or an open zip, within the size limits."""

import io
import os
import zipfile
from pathlib import Path
from typing import NamedTuple

from somteach.core import limits
from somteach.core.errors import InputError, quoted

PathLike = str | os.PathLike[str]

ZIP_START = b"PK\x03\x04"
# Only for the message, so that it can say what a file is instead of text.
_OTHER_FORMATS = {
    b"%PDF": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a photo",
    b"GIF8": "a picture",
    b"{\\rtf": "a rich-text document",
    b"\x1f\x8b": "a compressed file",
    b"\xd0\xcf\x11\xe0": "an old Office file (.xls or .doc) or one with a password",
    ZIP_START: "a zip or an Office file",
}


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
    return decode(data, name, "Save it as plain text, in UTF-8.").text


class Decoded(NamedTuple):
    text: str  # without a byte order mark
    encoding: str  # the codec that writes it the same way again


def decode(data: bytes, name: str, advice: str) -> Decoded:
    """The text of bytes in UTF-8, UTF-16 or Windows-1252. `advice` is for any other file."""
    from charset_normalizer import from_bytes

    for start, kind in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise InputError(f"{name} is {kind}, which cannot be read. {advice}")
    # A table is not prose, so the library's judgment of how natural the text looks is turned
    # down to one byte. What remains is the first of these encodings that fits the whole file.
    match = from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=1.0,
        preemptive_behaviour=False,
    ).best()
    if match is None or "\0" in str(match):
        raise InputError(f"{name} is not text that can be read. {advice}")
    has_mark = match.bom and match.encoding == "utf_8"
    return Decoded(str(match), "utf_8_sig" if has_mark else match.encoding)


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
    try:
        _check_members(archive.infolist(), name, max_bytes)
    except InputError:
        archive.close()
        raise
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


def _check_members(members: list[zipfile.ZipInfo], name: str, max_bytes: int) -> None:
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
