"""A printed exam: versions of a paper, each with a marking guide."""

import secrets
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from somteach.checking import LESSONS, due_figures
from somteach.checking.figures import asked_decimals
from somteach.checking.variants import fair_variant, variant_key
from somteach.classroom.exam.documents import Document, Grid, Piece, Prose, Room
from somteach.classroom.mistaken_figures import fresh_values, mistaken_results
from somteach.classroom.names import fingerprint
from somteach.classroom.output_folder import listing
from somteach.classroom.paper import Paper, Question, read_paper
from somteach.core import limits
from somteach.core.errors import InputError, counted
from somteach.core.numbers import Array, ordinal, round_by_hand, trimmed
from somteach.core.settings import whole
from somteach.explain.arithmetic import show, vector
from somteach.explain.blocks import Block, Heading, Line, Lines, Text
from somteach.files.reading import PathLike, as_path
from somteach.files.writing import make_private_folder, write_new
from somteach.models.stage import Stage
from somteach.runs.problem import Problem
from somteach.runs.step import Step
from somteach.sheets.files import blank_rows
from somteach.sheets.layout import layout_of
from somteach.solver.question import problem_blocks
from somteach.solver.steps import step_blocks

# The subjects of a question that state the rule. The rest are conventions, on which books differ.
RULE = ("Update.", "Output.", "Search.", "Template.")
MOST_COLUMNS = 9  # of a grid that is filled in by pen
_HOW_TO_MARK = (
    "Each figure is worth the same. One that is right given the student's own earlier slip earns "
    "its mark, as does one that differs only by rounding along the way, or that may be left blank. "
    "A mistake's figures are those of a student who was right until then."
)
_PLACES = {
    "version-*.html": "to print from a browser",
    "version-*.tex": "the same, for pdflatex",
    "key": "the marking guides: keep this private",
}


def write_exam(
    source: PathLike, versions: int, out: PathLike, rule: bool = True, seed: int | None = None
) -> str:
    """Write the versions and their guides. Gives what to tell the instructor."""
    paper, folder = read_paper(source), as_path(out)
    versions = whole("--versions", versions, high=limits.VERSIONS)
    # With a usual seed, a student could draw an example's versions before the exam.
    seed = secrets.randbelow(10**12) if seed is None else whole("--seed", seed, low=0)
    files, documents = {}, {}
    taken = {id_: set[bytes]() for id_ in paper.problems}
    for version in range(1, versions + 1):
        name, variants = f"version-{version}", {}
        for id_, template in paper.problems.items():
            own_seed = int(fingerprint(f"{seed} {version} {id_}".encode()), 16)
            variants[id_] = fair_variant(template, own_seed, taken[id_])
            taken[id_].add(variant_key(variants[id_]))
            files[f"key/{name}-{id_}.toml"] = variants[id_].to_toml()
        documents[name] = _exam_paper(paper, version, variants, rule)
        documents[f"key/{name}-guide"] = _marking_guide(paper, version, variants, seed)
    notes = [f"To have the same numbers again, add --seed {seed}.", *paper.variant_notes()]
    files |= {f"{name}.html": document.as_html() for name, document in documents.items()}
    try:
        files |= {f"{name}.tex": document.as_latex() for name, document in documents.items()}
    except InputError as error:
        notes.append(f"There is no LaTeX, since {error}. Print the web pages, which have it all.")
    _write_all(folder, files)
    headline = f"{paper.title}: {counted(versions, 'version')}."
    return "\n".join([headline, *listing(folder, _PLACES), *notes])


def _write_all(folder: Path, files: dict[str, str]) -> None:
    """Nothing is written if anything is in the way, so a folder never mixes two exams."""
    for name, text in files.items():
        path = folder / name
        if path.exists() and not (path.is_file() and path.read_bytes() == text.encode()):
            raise InputError(f"{path} already exists and was kept. Choose another folder.")
    if not (folder / "key").is_dir():
        make_private_folder(folder / "key")
    for name, text in files.items():
        write_new(folder / name, text)


def _exam_paper(paper: Paper, version: int, variants: dict[str, Problem], rule: bool) -> Document:
    """One version, as the students get it."""
    pieces = []
    for number, question in enumerate(paper.questions, 1):
        asked: list[Piece] = [Room("", min(max(2 * question.points, 5), 18), [])]
        if variant := variants.get(question.id):
            asked = [*_stated(variant, rule), *_rooms(variant)]
        pieces.append([*_opening(number, question), *asked])
    marks = [
        ["Question", *(str(number) for number in range(1, len(pieces) + 1)), "Total"],
        ["Points", *(trimmed(q.points) for q in paper.questions), trimmed(paper.points)],
        ["Mark", *[""] * len(pieces), ""],
    ]
    return Document(paper.title, f"Version {version}", _narrow_grids(marks, 1), pieces)


def _opening(number: int, question: Question) -> list[Piece]:
    return [Heading(f"Question {number} ({_points(question.points)})"), Prose(question.text)]


def _points(points: float) -> str:
    return f"{trimmed(points, 2)} point{'' if points == 1 else 's'}"


def _stated(problem: Problem, rule: bool) -> list[Block]:
    blocks = problem_blocks(problem, whole=True)
    if not rule:  # its constants must still be given
        blocks = [block for block in blocks if not (isinstance(block, Text) and block.lead in RULE)]
        constants = [
            f"{key.replace('_', ' ')} = {show(value)}"
            for key, value in problem.model_settings.items()
            if isinstance(value, int | float) and value
        ]
        blocks += [Text(", ".join(constants) + ".", "Constants.")] if constants else []
    return [*blocks, Text(f"Show your work. {layout_of(problem).how_to_fill}", "Your answers.")]


def _rooms(problem: Problem) -> Iterator[Room]:
    """Every step has the same room, so that its size tells nothing."""
    height = min(max(0.6 * len(due_figures(problem)) / problem.steps, 4), 8)
    for step in range(1, problem.steps + 1):
        grid = [[str(cell) for cell in row[1:]] for row in blank_rows(problem, [step])]
        yield Room(f"Step {step}", height, _narrow_grids(grid, grid[0].index("unit") + 1))


def _narrow_grids(grid: Grid, names: int) -> list[Grid]:
    """A wide grid as several, each with the first columns, which name the rows."""
    width = MOST_COLUMNS - names
    starts = range(names, len(grid[0]), width)
    return [[row[:names] + row[start : start + width] for row in grid] for start in starts]


def _marking_guide(paper: Paper, version: int, variants: dict[str, Problem], seed: int) -> Document:
    """One version's worked solutions and marks, and the figures that common mistakes give."""
    pieces = []
    for number, question in enumerate(paper.questions, 1):
        pieces.append(_opening(number, question))
        if question.answer:
            pieces[-1] += [Text("", "Model answer."), Prose(question.answer)]
        if question.problem:
            pieces[-1] += _solution(variants[question.id], question.points)
    pieces[-1].append(Text(f"These versions were drawn with --seed {seed}.", tone="muted"))
    return Document(paper.title, f"Marking guide for version {version}", [], pieces)


def _solution(problem: Problem, points: float) -> list[Block]:
    figures = Counter(place.step for place in due_figures(problem))
    blocks = [*problem_blocks(problem, whole=True), Text(_HOW_TO_MARK, "Marking.")]
    for step in problem.run(progress=False):
        heading, *working = step_blocks(step)
        share = _points(points * figures[step.number] / figures.total())
        blocks += [heading, Text(f"{share}, for {figures[step.number]} figures.", "Marks.")]
        blocks += working
        for stage in layout_of(problem).asked:
            if lines := _common_mistakes(step, stage):
                blocks += [Text("", f"Common mistakes: {stage.name}"), Lines(lines)]
    return blocks


def _common_mistakes(step: Step, stage: Stage) -> list[Line]:
    """A line for each, with the rows in which it differs from the right answer."""
    values, decimals = fresh_values(step), asked_decimals(step.problem)

    def written(result: Array) -> dict[str, str]:
        name, rows = "sample" if stage.each_sample else "unit", {}
        for index, row in enumerate(round_by_hand(result, decimals)):
            rows[f"{name} {ordinal(index)}"] = (vector if row.ndim else show)(row, decimals)
        return rows

    if stage.shape == "winner":  # a marker sees at once how it was chosen
        return []
    right, lines = written(values[stage.key]), dict[str, Line]()
    for mistake, result in mistaken_results(values, stage):
        wrong = [f"{row}: {text}" for row, text in written(result).items() if text != right[row]]
        if wrong and (mistake.main or mistake.habit):
            parts = (*(f"{text};" for text in wrong[:-1]), wrong[-1])
            lines.setdefault(mistake.code, Line(f"{LESSONS[mistake.code].title}.", parts))
    return list(lines.values())
