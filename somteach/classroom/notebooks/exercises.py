"""`somteach exercises`: keep a folder of students' notebooks in step with their solutions."""

from pathlib import Path

from somteach.classroom.notebooks.cells import Notebook, read_notebook
from somteach.classroom.notebooks.key import load_key
from somteach.core.errors import InputError, counted, listed
from somteach.files.reading import PathLike, as_path, read_bytes
from somteach.files.writing import write_atomic

_EDITED = "has been edited, or was not made from a solution"


def make_exercises(solutions: PathLike, exercises: PathLike, check: bool) -> tuple[str, bool]:
    """Write all the students' notebooks or, if one would leak or replace someone's work, none.

    With `check`, write nothing. Returns a report, and whether all was up to date already.
    """
    origin, folder = as_path(solutions), as_path(exercises)
    paths = _notebooks(origin) if origin.is_dir() else [origin]
    if not paths:
        raise InputError(f"{origin} has no notebook (.ipynb). Give the folder of solutions first.")
    if folder.is_file() or folder.suffix == ".ipynb":
        raise InputError(f"{folder} is a file's name. Give a folder for the exercises.")
    if folder.resolve() == paths[0].parent.resolve():
        raise InputError(f"{folder} holds the solutions. Give another folder for the exercises.")
    keys = {folder / path.name: load_key(path) for path in paths}
    changes = {}
    for path, key in keys.items():
        if not path.exists():
            changes[path] = "is missing" if check else "written"
        elif not (copy := _existing(path)) or copy.stamp != copy.digest:
            changes[path] = _EDITED
        elif copy.node != key.blank.node:
            changes[path] = "is out of date" if check else "updated"
    if not check:
        if edited := [path for path in changes if changes[path] == _EDITED]:
            raise InputError(
                f"Nothing was written, as it would replace someone's work in {listed(edited)}. "
                "Make changes in the solution. Move or delete the edited copy, then run this again."
            )
        for path in changes:
            write_atomic(path, keys[path].student_copy())
    lines = [f"{path} {change}." for path, change in changes.items()]
    for path in _notebooks(folder) if origin.is_dir() else ():
        if path not in keys and (copy := _existing(path)) and copy.stamp:
            lines.append(f"{path} has no solution any more. Delete it if it is not needed.")
    current = len(keys) - len(changes)
    summary = [f"{counted(current, 'exercise')} up to date."] if current else []
    return "\n".join(lines + summary), not lines


def _notebooks(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() == ".ipynb")


def _existing(path: Path) -> Notebook | None:
    try:
        return read_notebook(read_bytes(path))
    except InputError:
        return None
