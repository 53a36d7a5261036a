"""An exam paper or a marking guide, and writing it as a web page or as LaTeX."""

import re
from itertools import accumulate
from typing import Any, NamedTuple

import mistune

from somteach.classroom.prose import prose_html
from somteach.core.errors import InputError
from somteach.explain import latex
from somteach.explain.blocks import Block, Table
from somteach.explain.latex import escape
from somteach.explain.templates import render_page

# pdflatex has Latin letters, but for these few, and common punctuation.
_UNPRINTABLE = re.compile("[^\0-žȘ-ț‐-―‘’‚“”„†‡•‰‹›€™]|[ĦħĸĿŀŉŦŧ]")
_NAME_BOX = r"""\fbox{\parbox{\dimexpr\linewidth-2\fboxsep-2\fboxrule}{\rule{0pt}{9mm}%
Name \hrulefill\hrulefill\quad Student id \hrulefill\rule[-3mm]{0pt}{0pt}}}"""
# What a formula may use. Any other command might not compile, or might read a file.
_COMMANDS = re.compile(
    r"""\\(?:(?:begin|end)\{(?:[pbv]?matrix|cases|aligned)\}|[\\,;:!|{}%&$_ ]|(?:
    (?:var)?(?:epsilon|theta|phi|rho|sigma|pi)|alpha|beta|gamma|delta|zeta|eta|iota|kappa|lambda|mu
    |nu|xi|tau|chi|psi|omega|Gamma|Delta|Theta|Lambda|Pi|Sigma|Phi|Psi|Omega|[dt]?frac|sqrt|sum|prod
    |int|partial|nabla|infty|exp|log|ln|min|max|arg|lim|sin|cos|tanh?|operatorname|text(?:bf|it)?
    |math(?:bf|rm|it|bb|cal)|boldsymbol|hat|bar|vec|tilde|dot|overline|top|prime|ell|times|cdot|pm
    |[lc]?dots|[lgn]eq?|approx|sim|equiv|propto|ll|gg|in|notin|subset|cap|cup|wedge|vee|land|lor|to
    |gets|(?:[Ll]eft|[Rr]ight)arrow|left|right|[Bb]igg?|[lr]?[Vv]ert|mid|[lr](?:angle|floor|ceil)
    |forall|exists|circ|ast|q?quad)(?![a-zA-Z]))""",
    re.VERBOSE,
)
_AROUND = {
    "paragraph": "%s\n\n",
    "heading": "\\textbf{%s}\n\n",
    "strong": r"\textbf{%s}",
    "emphasis": r"\emph{%s}",
    "codespan": r"\texttt{%s}",
    "softbreak": "%s ",
    "linebreak": "%s\\newline ",
    "list_item": "\\item{} %s\n",
    "block_quote": "\\begin{quote}%s\\end{quote}\n",
}
Grid = list[list[str]]  # its first row is its header


class Prose(NamedTuple):
    """The instructor's own words."""

    markdown: str


class Room(NamedTuple):
    """Space to write in, and under it any grids for the answers."""

    label: str
    centimeters: float
    grids: list[Grid]


Piece = Block | Prose | Room


class Document(NamedTuple):
    title: str
    edition: str  # such as "Version 2", which stands on every page
    marks: list[Grid]  # for the marker to fill in. A guide has none, and no name box
    pieces: list[list[Piece]]  # of each question

    def as_html(self) -> str:
        return render_page("exam.html", title=self.title, document=self, prose=prose_html)

    def as_latex(self) -> str:
        """For the standard packages. Raises InputError if they would lose anything."""
        parts = [
            latex.PREAMBLE + rf"\pagestyle{{myheadings}}\markright{{{escape(self.edition)}}}",
            r"\begin{document}",
            rf"\section*{{{escape(self.title)}}}",
            *([_NAME_BOX, *map(_grid, self.marks)] if self.marks else ()),
        ]
        for question in self.pieces:
            parts += [*map(_piece, question), r"\filbreak"]
        text = "\n\n".join([*parts, "\\end{document}\n"])
        if sign := _UNPRINTABLE.search(text):
            raise InputError(f"pdflatex cannot print {sign[0]!r}")
        return text


def _piece(piece: Piece) -> str:
    if isinstance(piece, Prose):
        parse = mistune.create_markdown(renderer=None, plugins=["math", "table"])
        return "".join(map(_token, parse(piece.markdown)))
    if not isinstance(piece, Room):
        return latex.body([piece])
    room = rf"\nopagebreak\rule{{0pt}}{{{piece.centimeters:.1f}cm}}"
    if not piece.grids:
        return room
    # \filbreak keeps a step on one page, if it fits on one.
    return "\n\n".join([rf"\filbreak\textbf{{{piece.label}}}", room, *map(_grid, piece.grids)])


def _grid(rows: Grid) -> str:
    kind = "tabular" if len(rows) <= 24 else "longtable"  # only the second can span pages
    columns = "|" + "p{14mm}|" * len(rows[0])
    lines = [" & ".join(rf"\hfil {escape(cell)}" for cell in row) + r"\\\hline" for row in rows]
    table = "\n".join([rf"\begin{{{kind}}}{{{columns}}}\hline", *lines, rf"\end{{{kind}}}"])
    return rf"{{\small\renewcommand{{\arraystretch}}{{1.6}}{table}}}\medskip"


def _token(token: Any) -> str:
    """Markdown, from mistune's tree of it."""
    kind, raw, attrs = token["type"], token.get("raw", ""), token.get("attrs", {})
    if kind in ("inline_math", "block_math"):
        return _formula(raw, "$%s$" if kind == "inline_math" else "\\[%s\\]\n")
    if kind == "image":
        raise InputError("it would lack a picture")
    if kind == "block_code":
        return "".join(f"\\texttt{{{escape(line)}}}\\par\n" for line in raw.splitlines())
    inside = "".join(map(_token, token["children"])) if "children" in token else escape(raw)
    if kind == "table":
        head, body = token["children"]
        header, *rows = ([_words(c) for c in row["children"]] for row in (head, *body["children"]))
        return latex.body([Table(header, rows)]) + "\n\n"
    if kind == "list":
        name = "enumerate" if attrs["ordered"] else "itemize"
        start = f"\\setcounter{{enumi}}{{{attrs['start'] - 1}}}" if "start" in attrs else ""
        return f"\\begin{{{name}}}{start}\n{inside}\\end{{{name}}}\n"
    return _AROUND.get(kind, "%s") % inside


def _words(token: dict[str, Any]) -> str:
    return token.get("raw", "") + "".join(map(_words, token.get("children", ())))


def _formula(tex: str, around: str) -> str:
    """A formula that is not plain mathematics is printed as it was typed."""
    rest = _COMMANDS.sub(" ", tex)
    depths = [0, *accumulate(1 if brace == "{" else -1 for brace in re.findall("[{}]", rest))]
    has_stray_sign = re.search(r"[\\%#$]|\^\^", rest) or ("&" in rest and r"\begin" not in tex)
    if has_stray_sign or min(depths) < 0 or depths[-1]:
        return rf"\texttt{{{escape(tex)}}}"
    one_line = " ".join(tex.split())
    return around % re.sub(r"[^ -~]", lambda sign: rf"\text{{{escape(sign[0])}}}", one_line)
