"""A folder of computed files, which we write again and again, but never over a person's changes."""

import io
import json
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from somteach.classroom.names import fingerprint
from somteach.core.errors import InputError, listed
from somteach.files.reading import read_bytes, read_text, refuse_newer
from somteach.files.writing import write_atomic

FORMAT = 2


class OutputFolder:
    """Remembers what it wrote, and so can tell its own files from those that a person changed.

    Files are gathered first, and `commit` writes them. The JSON file `record_name` holds their
    fingerprints, and `record`, which is whatever else the caller wants remembered.
    `advice` tells a person where their changes belong.
    """

    def __init__(self, root: Path, record_name: str, advice: str) -> None:
        self.root, self._record_path, self._advice = root, root / record_name, advice
        self.record = read_record(self._record_path) if self._record_path.is_file() else {}
        self.written: dict[str, list[str]] = self.record.pop("files", {})
        self._pending: dict[str, bytes] = {}

    def write(self, name: str, content: bytes | str) -> None:
        """Queue a file, if it is missing or we have something new to put in it."""
        data = content.encode() if isinstance(content, str) else content
        if self.written.get(name) != [fingerprint(data)] or not (self.root / name).exists():
            self._pending[name] = data

    def remove(self, name: str) -> None:
        """Queue the removal of a file, if we once wrote it."""
        if name in self.written:
            self._pending[name] = b""

    def refuse_edits(self, names: Iterable[str]) -> None:
        """Stop if a person has changed any of these files."""
        if edited := [self.root / name for name in names if self._is_edited(name)]:
            raise InputError(
                f"{listed(edited, most=4)} {'has' if len(edited) == 1 else 'have'} been changed "
                f"by hand, and would be written over, so the run has stopped. {self._advice}"
            )

    def commit(self, record: dict[str, Any]) -> None:
        """Write the files, each whole or not at all.

        Until the last is written, the record has both the old fingerprints and the new: a run that
        is killed must not make our own files look like someone's edits.
        """
        self.refuse_edits(self._pending)
        new = {name: [fingerprint(data)] for name, data in self._pending.items()}
        both = {name: self.written.get(name, []) + prints for name, prints in new.items()}
        record = {"format": FORMAT, **record}
        write_atomic(self._record_path, json.dumps(record | {"files": self.written | both}))
        for name, data in self._pending.items():
            self.refuse_edits([name])  # it may have been saved this very second
            if data:
                write_atomic(self.root / name, data)
            else:
                (self.root / name).unlink(missing_ok=True)
        write_atomic(self._record_path, json.dumps(record | {"files": self.written | new}))

    def _is_edited(self, name: str) -> bool:
        if not (self.root / name).exists():
            return False
        there = read_bytes(self.root / name, max_bytes=10**10)
        is_ours = fingerprint(there) in self.written.get(name, ())
        return not is_ours and there != self._pending.get(name)


def read_record(path: Path) -> dict[str, Any]:
    """What an OutputFolder was asked to remember, and its `format`."""
    try:
        record = dict(json.loads(read_text(path)))
        version = record["format"]
    except (ValueError, KeyError, TypeError) as error:
        raise damaged(path) from error
    refuse_newer(version, FORMAT, str(path))
    return record


def damaged(path: Path) -> InputError:
    return InputError(f"{path} is damaged. Put it back from a backup.")


def listing(folder: Path, places: Mapping[str, str]) -> list[str]:
    """Lines that say what is where, of those places that are there."""
    there = {str(folder / name): text for name, text in places.items() if any(folder.glob(name))}
    width = max(map(len, there))
    return [f"  {path:{width}}  {text}" for path, text in there.items()]


def zip_bytes(files: Mapping[str, bytes | str]) -> bytes:
    """A zip with no dates in it, so that the same files give the same bytes."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
