"""A notebook as cells, and their code as statements, read by IPython's rules and never run."""

import ast
import json
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import nbformat
from IPython.core.inputtransformer2 import TransformerManager

from somteach.classroom.names import fingerprint
from somteach.core import limits
from somteach.core.errors import InputError
from somteach.core.numbers import ordinal
from somteach.files.reading import decode, refuse_large

Json = dict[str, Any]


class Statement(NamedTuple):
    source: str  # plain Python without comments or layout, so that equal code has equal text
    node: ast.AST
    defines: frozenset[str]  # by any means but an import
    cell: str = ""  # where it stands, in words

    @property
    def check(self) -> ast.Call | None:
        """The call, if this is an `st.tasks.check` or `st.tasks.require`."""
        match self.node:
            case ast.Expr(ast.Call(function) as call):
                if ast.unparse(function).endswith(("tasks.check", "tasks.require")):
                    return call
        return None

    def value_of(self, name: str) -> ast.expr | None:
        """What this gives the name, if it is as plain as `a = 1` or `a, b = 1, 2`."""
        match self.node:
            case ast.Assign(targets, value) if name in map(ast.unparse, targets):
                return value
            case ast.Assign([ast.Tuple(names)], ast.Tuple(values)) if len(names) == len(values):
                return dict(zip(map(ast.unparse, names), values, strict=True)).get(name)
            case ast.AnnAssign(value=annotated):
                return annotated
        return None


class NotebookCell:
    """One of nbformat's cells, with nbgrader's marks on it."""

    def __init__(self, index: int, node: Any) -> None:
        self.index, self.node = index, node
        self.kind = node.cell_type  # code, markdown or raw
        self.source: str = node.source.replace("\r\n", "\n").encode(errors="replace").decode()
        self.tags = [str(tag) for tag in node.metadata.get("tags") or ()]
        self.attachments = node.get("attachments") or {}
        self.grading = dict(node.metadata.get("nbgrader") or {})
        self.name = str(self.grading.get("grade_id", ""))
        self.is_answer = bool(self.grading.get("solution"))
        self.is_graded = bool(self.grading.get("grade") or self.grading.get("task"))
        by_a_person = self.kind != "code" or self.is_answer or self.grading.get("task")
        self.is_test = self.is_graded and not by_a_person

    @cached_property
    def statements(self) -> list[Statement]:
        """A cell with a syntax error has one statement, which raises it."""
        parsed = _parse(self.source) if self.kind == "code" else ()
        return [statement._replace(cell=str(self)) for statement in parsed]

    @property
    def defines(self) -> set[str]:
        return {name for statement in self.statements for name in statement.defines}

    def __str__(self) -> str:
        return f"cell {ordinal(self.index)}" + (f" ({self.name})" if self.name else "")


class Notebook:
    def __init__(self, content: Json) -> None:
        self.node = nbformat.from_dict(content)
        self.cells = [NotebookCell(index, cell) for index, cell in enumerate(self.node.cells)]
        # In a students' copy, the digest that it had when it was made.
        self.stamp = self.node.metadata.get("somteach", {}).get("digest")

    @property
    def typed(self) -> str:
        """A fingerprint of the cells' text alone, which an empty cell does not change."""
        texts = filter(None, (cell.source.strip() for cell in self.cells))
        return fingerprint("\0".join(texts).encode())

    @property
    def digest(self) -> str:
        """A fingerprint of what a person can type or paste. Merely running the cells keeps it."""
        content = [(c.kind, c.source, c.attachments, c.tags, c.grading) for c in self.cells]
        return fingerprint(json.dumps(content, sort_keys=True).encode())


def read_notebook(data: bytes, name: str = "The file") -> Notebook:
    refuse_large(len(data), limits.NOTEBOOK_BYTES, name)
    again = "Save it again from Jupyter, as an .ipynb file."
    try:  # without validation, which fails many a notebook that Jupyter opens
        notebook = Notebook(nbformat.v4.reads(data))
    except Exception as error:  # nbformat has no one error for a file that it cannot read
        cause = "not in UTF-8" if isinstance(error, UnicodeError) else "damaged or cut short"
        if not decode(data, name, again).lstrip().startswith("{"):
            cause = "not a notebook" if data.strip() else "empty"
        raise InputError(f"{name} is {cause}. {again}") from None
    code = sum(len(cell.source) for cell in notebook.cells if cell.kind == "code")
    limits.refuse_over(code, limits.NOTEBOOK_CODE, "characters of code in the notebook")
    return notebook


@contextmanager
def errors_in(file_name: str, cell: NotebookCell) -> Iterator[None]:
    """Say which cell any InputError is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{file_name}, {cell}: {error}") from error


def statements(cells: Iterable[NotebookCell]) -> list[Statement]:
    return [statement for cell in cells for statement in cell.statements]


def defined_in(cells: Iterable[NotebookCell]) -> set[str]:
    return {name for cell in cells for name in cell.defines}


def typed_value(name: str, program: Sequence[Statement]) -> Any:
    """The plain value that a name was last given."""
    versions = [statement for statement in program if name in statement.defines]
    if not versions:
        raise InputError(f"No cell above the check defines {name}, or that cell cannot run.")
    try:
        return ast.literal_eval(versions[-1].value_of(name) or versions[-1].node)
    except (ValueError, TypeError):
        raise InputError(f"{name} is computed by code, not typed in, so it was not read.") from None


@lru_cache(maxsize=2000)  # most cells are the same for the whole class
def _parse(source: str) -> tuple[Statement, ...]:
    try:
        with warnings.catch_warnings(action="ignore"):
            python = TransformerManager().transform_cell(source)
            return tuple(_statement(node, python) for node in ast.parse(python).body)
    except (SyntaxError, ValueError, RuntimeError, MemoryError) as error:
        return _parse(f"raise SyntaxError({str(error).replace('<unknown>, ', '')!r})")


def _statement(node: ast.stmt, python: str) -> Statement:
    rest_of_line = python.split("\n")[(node.end_lineno or 1) - 1].encode()[node.end_col_offset :]
    source = ast.unparse(node) + (";" if rest_of_line.strip().startswith(b";") else "")
    match node:  # these magics run their text as ordinary code, so an answer may stand inside
        case ast.Expr(ast.Call(_, [ast.Constant("time" | "capture"), *_, ast.Constant(str(text))])):
            if source.startswith("get_ipython()"):
                inside = [statement for statement in _parse(text) if statement.defines]
                defines = frozenset(name for statement in inside for name in statement.defines)
                return Statement(source, inside[0].node if len(inside) == 1 else node, defines)
    return Statement(source, node, frozenset(_defined_by(node)))


def _defined_by(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Name(name, ast.Store()):
            yield name
        case _ if not isinstance(node, ast.comprehension):
            for child in ast.iter_child_nodes(node):
                yield from _defined_by(child)
