"""The students' copy of a solution notebook. Anything doubtful is an error, not a leak."""

import difflib
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from somteach.classroom.notebooks.cells import Json, Notebook, NotebookCell, errors_in
from somteach.classroom.notebooks.hand import blank_answer
from somteach.core.errors import InputError, quoted
from somteach.core.numbers import ordinal

VERSION = 1
WRITE_HERE = "*Double-click here and write your answer.*"
_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
_TELLING_LENGTH = 25  # a shorter piece of a solution may well appear elsewhere by chance
_ANSWER_TAG = re.compile("solution|answer|hidden|remove|instructor", re.IGNORECASE)

SOLUTION, HIDDEN, SCHEME = "SOLUTION", "HIDDEN TESTS", "MARK SCHEME"
_DELIMITER = re.compile(rf"\W*(BEGIN|END) ({SOLUTION}|{HIDDEN}|{SCHEME})\W*")
# One inside a line, nbgrader's AUTOTEST, or a region of another kind, such as BEGIN PRIVATE TESTS.
_UNSUPPORTED = re.compile(
    r"(BEGIN|END)[\W_]*(SOLUTION|HIDDEN|MARK)|#\s*(HASHED )?AUTOTEST\b|^\s*[#=<][^\w\"']*BEGIN\b"
)
# The rest match only a line's letters. Other tools mark a line or a cell by one word alone.
_BARE_MARKS = ("solution", "solutionnoprompt", "hidden", "hiddentest", "hiddentests")
_IN_WORDS = re.compile("(begin|start|end)(of)?(the)?(solution|hidden)")
_LOOKALIKES = [
    lookalike
    for edge in ("begin", "start", "end", "stop")
    for what in ("solution", "hiddentests", "markscheme", "hidden", "answer", "tests")
    for lookalike in (edge + what, what + edge)
]


class Region(NamedTuple):
    """Lines of a cell. `kind` is SOLUTION, HIDDEN or SCHEME, or empty for those that are kept."""

    kind: str
    indent: str
    lines: list[str]


def handout(solution: Notebook, by_hand: Mapping[str, Any], file_name: str) -> Notebook:
    """Answers become blanks. Hidden tests, outputs and all metadata but nbgrader's are dropped.

    `by_hand` has the name of each answer that is worked by hand, with its problem or question.
    """
    nodes, secrets = [], []
    for cell in solution.cells:
        with errors_in(file_name, cell):
            regions = _regions(cell)
            _refuse_unmarked(cell, {region.kind for region in regions})
            secrets += [(cell, region) for region in regions if region.kind]
            nodes.append(_student_cell(cell, _student_text(cell, regions, by_hand)))
    kernel = solution.node.metadata.get("kernelspec") or _KERNEL
    metadata = {"kernelspec": kernel, "language_info": {"name": "python"}}
    content = {"cells": nodes, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    unstamped = Notebook(content)
    for cell, secret in secrets:
        text = "".join("".join(secret.lines).split())
        for other in unstamped.cells:
            if len(text) >= _TELLING_LENGTH and text in "".join(other.source.split()):
                raise InputError(
                    f"{file_name}, {cell}: Its {secret.kind.lower()} would be handed out in "
                    f"{other}, which has a copy. Remove the copy."
                )
    metadata["somteach"] = {"version": VERSION, "digest": unstamped.digest}
    return Notebook(content)


def _regions(cell: NotebookCell) -> list[Region]:
    """The cell in order, without its delimiters."""
    regions = [Region("", "", [])]
    for index, line in enumerate(cell.source.split("\n")):
        where, inside = f"Line {ordinal(index)}, {quoted(line.strip())},", regions[-1].kind
        if delimiter := _DELIMITER.fullmatch(line):
            edge, kind = delimiter.groups()
            if inside != ("" if edge == "BEGIN" else kind):
                missing = f"END {inside}" if inside else f"BEGIN {kind}"
                raise InputError(f"{where} has no {missing} before it. Add one.")
            regions.append(Region("" if inside else kind, line[: -len(line.lstrip())], []))
        elif _is_near_miss(line, cell.kind == "code"):
            raise InputError(
                f"{where} looks like a delimiter but is none, so what it marks would be handed "
                f"out. Use ### BEGIN and ### END with {SOLUTION} or {HIDDEN}, alone on a line."
            )
        else:
            regions[-1].lines.append(line)
    if unclosed := regions[-1].kind:
        raise InputError(f"BEGIN {unclosed} has no END {unclosed}. Add one.")
    if cell.is_answer and SOLUTION not in (region.kind for region in regions):
        return [Region(SOLUTION, "", cell.source.split("\n"))]  # as in nbgrader
    return regions


def _is_near_miss(line: str, in_code: bool) -> bool:
    if _UNSUPPORTED.search(line):
        return True
    if in_code and "#" not in line and line != line.upper():
        return False
    letters = re.sub("[^a-z]", "", line.split("#", 1)[-1].lower() if in_code else line.lower())
    if in_code and (_IN_WORDS.match(letters) or ("#" in line and letters in _BARE_MARKS)):
        return True
    return len(letters) < 25 and bool(difflib.get_close_matches(letters, _LOOKALIKES, 1, 0.85))


def _refuse_unmarked(cell: NotebookCell, kinds: set[str]) -> None:
    if SOLUTION in kinds and not cell.is_answer:
        raise InputError("It holds a solution, so its nbgrader metadata needs solution: true.")
    if HIDDEN in kinds and not cell.is_graded:
        raise InputError("It holds hidden tests, so its nbgrader metadata needs grade: true.")
    if not cell.is_answer and (tag := next(filter(_ANSWER_TAG.search, cell.tags), None)):
        raise InputError(
            f"Its tag {quoted(tag)} hides nothing, so the cell would be handed out. Give it "
            "solution: true in its nbgrader metadata, or remove the tag."
        )


def _student_text(cell: NotebookCell, regions: list[Region], by_hand: Mapping[str, Any]) -> str:
    lines: list[str] = []
    for region in regions:
        if region.kind == SOLUTION:
            above = "\n".join(lines)
            lines += _blank(region, above, by_hand) if cell.kind == "code" else [WRITE_HERE]
        elif not region.kind:
            lines += region.lines
    return "\n".join(lines).rstrip("\n")


def _blank(solution: Region, above: str, by_hand: Mapping[str, Any]) -> list[str]:
    for name, asked in by_hand.items():
        open_quotes = rf"^{name} *= *r?(\"\"\"|''')((?:(?!\1).)*)\Z"
        if opened := re.search(open_quotes, above, re.MULTILINE | re.DOTALL):
            return blank_answer(asked, opened[2], solution.lines)
    outermost = re.findall(r"^[^\s#)].*", above, re.MULTILINE)
    in_function = solution.indent and outermost and outermost[-1].startswith(("def ", "class "))
    stub = "raise NotImplementedError()" if in_function else "..."
    return [f"{solution.indent}{stub}  # YOUR CODE HERE, in place of this line"]


def _student_cell(cell: NotebookCell, text: str) -> Json:
    metadata: Json = {"nbgrader": cell.grading, "deletable": False} if cell.grading else {}
    if not cell.is_answer and (cell.is_graded or cell.grading.get("locked")):
        metadata["editable"] = False
    asserts = cell.is_test and not any(statement.check for statement in cell.statements)
    if asserts or "raises-exception" in cell.tags:
        metadata["tags"] = ["raises-exception"]  # so that Run All goes on past a failed assert
    node = {"cell_type": cell.kind, "metadata": metadata, "source": text}
    node["id"] = cell.node.get("id", f"cell-{cell.index}")
    if cell.kind == "code":
        node |= {"execution_count": None, "outputs": []}
    if shown := {n: file for n, file in cell.attachments.items() if f"attachment:{n}" in text}:
        node["attachments"] = shown
    return node
