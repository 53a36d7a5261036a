"""Opening whatever somteach saved."""

import zipfile

from somteach.core.problem import Problem
from somteach.core.trace import Trace
from somteach.files.problem_file import read_problem
from somteach.files.reading import PathLike, as_path
from somteach.files.saved_run import read_run


def load(path: PathLike) -> Problem | Trace:
    """The Problem in a problem file, or the Trace in a saved run."""
    file = as_path(path)
    is_run = file.suffix.lower() == ".npz" or zipfile.is_zipfile(file)
    return read_run(file) if is_run else read_problem(file)
