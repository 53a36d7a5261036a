"""Blocks as LaTeX that compiles with pdflatex, XeLaTeX or LuaLaTeX and the standard packages."""

import re
import unicodedata
from collections.abc import Sequence

from somteach.explain.blocks import Block, Heading, Line, Lines, Table, Text
from somteach.explain.text import printable

PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage[margin=2.2cm]{geometry}
\usepackage{iftex,amsmath,amssymb,booktabs,longtable}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \usepackage{lmodern}
  % A character that pdflatex lacks prints as ?, and does not stop the run.
  \makeatletter\def\UTFviii@undefined@err#1{?}\makeatother
\fi
\setlength{\parindent}{0pt}
\setlength{\parskip}{5pt}
\setlength{\LTleft}{1em}
\raggedright
"""
_MATH = {
    "−": "-", "×": r"\times", "·": r"\cdot", "≈": r"\approx", "≤": r"\leq", "≥": r"\geq",
    "≠": r"\neq", "√": r"\surd", "Σ": r"\Sigma", "Δ": r"\Delta", "η": r"\eta", "σ": r"\sigma",
    "ε": r"\varepsilon", "α": r"\alpha", "ρ": r"\rho", "‖": r"\Vert", "|": "|", "∧": r"\wedge",
    "←": r"\leftarrow", "→": r"\rightarrow", "<": "<", ">": ">", "✓": r"\checkmark", "✗": r"\times",
    "λ": r"\lambda", "β": r"\beta",
}  # fmt: skip
_ESCAPES = str.maketrans(
    {char: f"${command}$" for char, command in _MATH.items()}
    | {char: "\\" + char for char in "&%$#_{}"}
    | {char: f"{{{char}}}" for char in "[]*-"}  # inert after \\, and no ligatures
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"`": r"\textasciigrave{}", "…": r"\dots{}"}
)
_SCRIPTS = re.compile("([₀-₉]+(?:,[₀-₉]+)?)|([⁰¹²³⁴-⁹ⁿ]+)")


def escape(text: str) -> str:
    def script(match: re.Match[str]) -> str:
        command = "textsubscript" if match[1] else "textsuperscript"
        return f"\\{command}{{{unicodedata.normalize('NFKC', match[0])}}}"

    return _SCRIPTS.sub(script, printable(text).translate(_ESCAPES))


def body(blocks: Sequence[Block]) -> str:
    return "\n\n".join(map(_block, blocks))


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        return f"\\{'section' if block.level == 1 else 'subsection'}*{{{escape(block.text)}}}"
    if isinstance(block, Text):
        return (f"\\textbf{{{escape(block.lead)}}} " if block.lead else "") + escape(block.text)
    if isinstance(block, Lines):
        return "{\\leftskip=1em\\parskip=2pt\n" + "\n".join(map(_line, block.lines)) + "}"
    return _table(block)


def _line(line: Line) -> str:
    note = f"\\quad\\mbox{{\\small\\itshape {escape('← ' + line.note)}}}" if line.note else ""
    return f"\\hangindent=2em {escape(str(line))}{note}\\par"


def _table(table: Table) -> str:
    kind = "tabular" if len(table.rows) <= 40 else "longtable"  # only the second can span pages
    columns, caption = len(table.header), f"\\rlap{{\\itshape {escape(table.caption)}}}"
    header, *rows = (" & ".join(row) + r"\\" for row in table.texts(escape, r"\textbf{%s}"))
    above = [f"\\multicolumn{{{columns}}}{{@{{}}l}}{{{caption}}}\\\\"] if table.caption else []
    inside = "\n".join([*above, r"\toprule", header, r"\midrule", *rows, r"\bottomrule"])
    begin = f"\\hspace*{{1em}}\\begin{{{kind}}}{{{'r' * columns}}}"
    return f"{begin}\n{inside}\n\\end{{{kind}}}\\smallskip"
