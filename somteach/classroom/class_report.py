"""One page on the whole class: whom to look at, how the marks spread, and what went wrong."""

import statistics
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from urllib.parse import quote

from somteach.checking import LESSONS
from somteach.classroom.marks import GRADED, MISSING, NEEDS_REVIEW, UNREADABLE, Grade, shown
from somteach.core.errors import counted
from somteach.explain import html
from somteach.explain.blocks import Block, Heading, Text

_BINS, _MOST_MISTAKES = 10, 10
_STYLE = """
h1{font-size:1.6em;margin:.3em 0 0}h2{font-size:1.15em;margin:1.7em 0 .5em;padding-bottom:.15em;
border-bottom:1px solid #d5d9e0;break-after:avoid}a{color:#0072b2}
.tiles{display:flex;flex-wrap:wrap;gap:10px;margin:1em 0}
.tiles div{flex:1;min-width:7em;padding:8px 14px;border-radius:6px;background:#f1f3f6}
.tiles b{display:block;font-size:1.7em;line-height:1.2}
.tiles .good{background:#dff3ec}.tiles .warning{background:#fff4d1}
.spread{display:flex;align-items:flex-end;gap:4px;margin:.8em 0;text-align:center;font-size:.9em}
.spread div{flex:1;white-space:nowrap}.spread i{display:block;background:#0072b2}
.spread span{display:block;border-top:1px solid #8b93a1;color:#5b6270;font-size:.9em}
main.somteach.somteach table{width:100%;break-inside:auto}
main.somteach.somteach td,main.somteach.somteach th{text-align:left;vertical-align:top;
padding:4px 14px 4px 0;overflow-wrap:break-word}
.bar{white-space:nowrap;display:block;width:17em}
.bar i{display:inline-block;height:.85em;margin-right:.5em;background:#d55e00;vertical-align:-1px}
.answer{white-space:pre-wrap}
"""


def report_page(
    title: str,
    grades: Sequence[Grade],
    unmatched: Sequence[tuple[str, str]],
    file_names: Mapping[str, str],
) -> str:
    """`unmatched` has the path of each file that is nobody's, and advice on it."""

    def people(chosen: Sequence[Grade]) -> str:
        rows = [
            (_link(g, file_names), escape(shown(g.score)) or "–", escape(g.reason)) for g in chosen
        ]
        return _table(("Student", "Score", "Why"), rows)

    having = {s: [g for g in grades if g.status == s] for s in (NEEDS_REVIEW, UNREADABLE, MISSING)}
    missing = ", ".join(escape(str(grade.student)) for grade in having[MISSING])
    waiting = people(having[NEEDS_REVIEW])
    settle = "<p>To settle one, change its score in grades.csv, or its status to graded.</p>"
    sections = {
        "To review": waiting and waiting + settle,
        "Could not be read": people(having[UNREADABLE]),
        "Files that match nobody": _table(("File", ""), [map(escape, row) for row in unmatched]),
        "Marks": _spread(grades),
        "The commonest mistakes": _mistakes(grades),
        "Where it went wrong": _parts(grades),
        "Your corrections": people([g for g in grades if g.by_hand and g.status == GRADED]),
        "Missing": missing and f"<p>{missing}</p>",
    }
    body = "".join(f"<h2>{name}</h2>{markup}" for name, markup in sections.items() if markup)
    top = (
        f'<h1>{escape(title)}</h1><p class="muted">Class report on '
        f"{counted(len(grades), 'student')}. It names them, so keep it private.</p>"
    )
    main = f'<main class="somteach">{top}{_tiles(grades)}{body}</main>'
    return html.document(f"{title}: class report", main, _STYLE)


def written_page(title: str, grades: Sequence[Grade]) -> str:
    """The written answers, a task at a time. "" if there are none."""
    tasks: dict[str, list[Block]] = {}
    for grade in grades:
        for task, answer in grade.work.written:
            text = Text(answer or "(no answer)", f"{grade.student}:", "" if answer else "muted")
            tasks.setdefault(task, []).append(text)
    blocks = [block for task, answers in tasks.items() for block in (Heading(task), *answers)]
    body = html.body([Heading(f"{title}: written answers", 1), *blocks])
    return html.document(title, body, "p{white-space:pre-wrap}") if blocks else ""


def _link(grade: Grade, file_names: Mapping[str, str]) -> str:
    address = quote(f"feedback/{file_names[grade.student.id]}.html")
    return f'<a href="{address}">{escape(str(grade.student)).replace(" ", "&nbsp;", 3)}</a>'


def _table(header: Sequence[str], rows: Sequence[Iterable[str]]) -> str:
    """A table of cells that are already HTML, or "" if it has no rows."""
    top = "".join(f"<th>{text}</th>" for text in header)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return body and f"<table><thead><tr>{top}</tr></thead><tbody>{body}</tbody></table>"


def _tiles(grades: Sequence[Grade]) -> str:
    counts = Counter(grade.status for grade in grades)
    tiles = [
        (counts[GRADED], "graded", "good"),
        (counts[NEEDS_REVIEW], "to review", "warning"),
        (counts[UNREADABLE], "unreadable", "warning"),
        (counts[MISSING], "missing", ""),
    ]
    markup = (
        f'<div class="{tone if n else ""}"><b>{n:,}</b>{name}</div>' for n, name, tone in tiles
    )
    return f'<div class="tiles">{"".join(markup)}</div>'


def _spread(grades: Sequence[Grade]) -> str:
    scores = [grade.score for grade in grades if not isinstance(grade.score, str)]
    if not scores:
        return ""
    out_of = grades[0].out_of
    # Full marks get a bar of their own, after the tenths.
    counts = Counter(min(max(int(score / out_of * _BINS + 1e-9), 0), _BINS) for score in scores)
    labels = [f"{100 * i // _BINS}–{100 * (i + 1) // _BINS - 1}%" for i in range(_BINS)] + ["100%"]
    bars = "".join(
        f'<div>{counts[i] or ""}<i style="height:{130 * counts[i] / max(counts.values()):.0f}px">'
        f"</i><span>{label}</span></div>"
        for i, label in enumerate(labels)
    )
    provisional = sum(not isinstance(g.score, str) and not g.is_final for g in grades)
    return (
        f"<p>Out of {shown(out_of)}: mean <b>{shown(statistics.fmean(scores))}</b>, median "
        f"<b>{shown(statistics.median(scores))}</b>, lowest {shown(min(scores))}, highest "
        f"{shown(max(scores))}, over {counted(len(scores), 'score')}"
        f"{f' ({provisional:,} provisional)' if provisional else ''}.</p>"
        f'<div class="spread">{bars}</div>'
    )


def _bar(count: int, most: int, total: int) -> str:
    bar = f'<i style="width:{10 * count / most:.1f}em"></i>' if count else ""
    return f'<span class="bar">{bar}{count:,} ({count / total:.0%})</span>'


def _describe(mistake: str) -> str:
    return LESSONS[mistake].title if mistake in LESSONS else mistake.replace("-", " ").capitalize()


def _mistakes(grades: Sequence[Grade]) -> str:
    marked = [grade.work for grade in grades if grade.work.share is not None]
    common = Counter(code for work in marked for code in work.mistakes).most_common(_MOST_MISTAKES)
    rows = [(escape(_describe(code)), _bar(n, common[0][1], len(marked))) for code, n in common]
    return _table(("Mistake", "Students"), rows)


def _parts(grades: Sequence[Grade]) -> str:
    marked = [grade.work for grade in grades if grade.work.share is not None]
    wrong: Counter[str] = Counter()
    for work in marked:
        wrong.update({part: int(not right) for part, right in work.parts.items()})
    if not wrong.total():
        return ""
    worst, most = wrong.most_common(1)[0]
    rows = [(escape(part), _bar(count, most, len(marked))) for part, count in wrong.items()]
    return f"<p>Most went wrong at <b>{escape(worst)}</b>.</p>" + _table(("", "Students"), rows)
