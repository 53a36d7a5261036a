"""Names and ids: comparing them as people mean them, and making file names of them."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from typing import TypeVar

_UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f]|^[.~]|[. ]$')
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)  # on Windows
Key = TypeVar("Key")
Value = TypeVar("Value")


def clean_text(text: str) -> str:
    """Text as it looks: single spaces, and accents in one form (macOS file names use another)."""
    return unicodedata.normalize("NFC", " ".join(text.replace("\u200b", "").split()))


def comparable(text: str) -> str:
    """Only the letters and digits, in lower case."""
    return "".join(filter(str.isalnum, clean_text(text).casefold()))


def name_words(name: str) -> tuple[str, ...]:
    """The words of a name, sorted, so that "Last, First" is "First Last"."""
    return tuple(sorted(filter(None, map(comparable, re.split(r"[\s,_]+", name)))))


def cell_text(row: list[str], column: int | None) -> str:
    """A cell without stray spaces. A row may be short, and a column absent."""
    return clean_text(row[column]) if column is not None and column < len(row) else ""


def without_zeros(id_: str) -> str:
    """An id as a spreadsheet may leave it: Excel makes 417 of 00417."""
    return re.sub(r"^0+(?=\d+$)", "", id_).casefold()


def unique_index(pairs: Iterable[tuple[Key, Value]]) -> dict[Key, Value]:
    """The value of each key that has only one. A name that two students share finds neither."""
    found: dict[Key, set[Value]] = {}
    for key, value in pairs:
        found.setdefault(key, set()).add(value)
    return {key: values.pop() for key, values in found.items() if len(values) == 1}


def fingerprint(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def file_names(ids: Iterable[str]) -> dict[str, str]:
    """A name for each student's files that is safe on any system: their id, wherever it can be.

    No two differ only in letter case, as Windows and macOS require. Stored folders go by these
    names, so neither a later id nor a later release may change one.
    """
    names, taken = {}, set()
    for id_ in ids:
        name = _UNSAFE.sub("_", id_[:50])
        name = "_" + name if _DEVICES.fullmatch(name) else name
        if name != id_ or name.casefold() in taken:
            name += "-" + fingerprint(id_.encode())[:6]
        names[id_] = name
        taken.add(name.casefold())
    return names
