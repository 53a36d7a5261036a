"""A printed exam: versions of a paper as LaTeX and HTML, each with a marking guide."""

import secrets
from collections import defaultdict
from pathlib import Path

from somteach.checking.variants import fair_variant, variant_key, variant_notes
from somteach.classroom.exam.latex import exam_latex
from somteach.classroom.exam.pages import Document, exam_paper, marking_guide
from somteach.classroom.names import fingerprint
from somteach.classroom.output_folder import listing
from somteach.classroom.paper import read_paper
from somteach.classroom.prose import prose_html
from somteach.core import limits
from somteach.core.errors import InputError, counted
from somteach.core.settings import whole
from somteach.explain.templates import render_page
from somteach.files.reading import PathLike, as_path
from somteach.files.writing import make_private_folder, write_new
from somteach.runs.problem import Problem


def write_exam(
    source: PathLike, versions: int, out: PathLike, rule: bool = True, seed: int | None = None
) -> str:
    """Write the versions and their guides. Gives what to tell the instructor."""
    paper, folder = read_paper(source), as_path(out)
    versions = whole("--versions", versions, high=limits.VERSIONS)
    # With a usual seed, a student could draw an example's versions before the exam.
    seed = secrets.randbelow(10**12) if seed is None else whole("--seed", seed, low=0)
    templates = {question.id: question.problem for question in paper.questions if question.problem}
    files, taken = dict[str, str](), defaultdict[str, set[bytes]](set)
    for version in range(1, versions + 1):
        name, variants = f"version-{version}", dict[str, Problem]()
        for id_, template in templates.items():
            own_seed = int(fingerprint(f"{seed} {version} {id_}".encode()), 16)
            variants[id_] = fair_variant(template, own_seed, taken[id_])
            taken[id_].add(variant_key(variants[id_]))
            files[f"key/{name}-{id_}.toml"] = variants[id_].to_toml()
        files |= _in_both_formats(name, exam_paper(paper, version, variants, rule))
        files |= _in_both_formats(
            f"key/{name}-guide", marking_guide(paper, version, variants, seed)
        )
    _write_all(folder, files)
    places = {
        "version-*": "to print: each as a web page, and as LaTeX",
        "key": "the marking guides: keep this private",
    }
    return "\n".join(
        [
            f"{paper.title}: {counted(versions, 'version')}.",
            *listing(folder, places),
            f"To have the same numbers again, add --seed {seed}.",
            *(f"{id_}: {note}" for id_ in templates for note in variant_notes(templates[id_])),
        ]
    )


def _in_both_formats(name: str, document: Document) -> dict[str, str]:
    page = render_page("exam.html", title=document.title, document=document, prose=prose_html)
    return {f"{name}.html": page, f"{name}.tex": exam_latex(document)}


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
