"""A quiz as the files that the sites import: Moodle XML, and QTI 1.2 for Canvas."""

import math
import re
from functools import partial
from html import escape

from markupsafe import Markup

from somteach.checking.figures import asked_decimals
from somteach.classroom.names import fingerprint
from somteach.classroom.output_folder import zip_bytes
from somteach.classroom.quiz.questions import Answer, Part, Pools, QuizQuestion
from somteach.core.errors import InputError
from somteach.core.numbers import fixed, trimmed
from somteach.explain import html
from somteach.explain.blocks import Block, Table, Text
from somteach.explain.templates import render_page
from somteach.explain.text import printable

GUARD_DIGITS = 2  # that Moodle's answers have, past those asked for
CANVAS_DECIMALS = 4  # it rounds what a student types to this many


def moodle_xml(title: str, pools: Pools) -> str:
    """A category for each step, and in it a cloze question for each variant."""
    # A slash separates categories, unless it is doubled. A name has at most 255 characters.
    category = title[:200].strip("/ ").replace("/", "//")
    steps = {step: _cloze_questions(pool) for step, pool in pools.items()}
    return render_page("moodle.xml", title=title[:200], category=category, steps=steps)


def _cloze_questions(pool: list[QuizQuestion]) -> list[tuple[str, str]]:
    """Each question's text, and the worked solution that Moodle shows afterward."""
    problem, found = pool[0].step.problem, []
    places = asked_decimals(problem) + GUARD_DIGITS
    rows = [row for question in pool for part in question.parts for row in part.rows.values()]
    figures = [figure for row in rows for a in row for figure in (a.low, a.high, *a.mistakes)]
    # Moodle makes a box as wide as its longest answer, so all are written equally long.
    as_number = partial(_number_box, places, max(len(fixed(f, places)) for f in figures))
    as_winner = partial(_winner_box, len(str(problem.units)))
    for question in pool:
        tables = []
        for part in question.parts:
            box = as_winner if part.stage.shape == "winner" else as_number
            boxes = [[name, *map(box, answers)] for name, answers in part.rows.items()]
            tables.append(Table(["", *part.header], boxes, part.title))
        solution = [
            b for stage in problem.stages for b in stage.explain(question.step.values, None)
        ]
        found.append((_site_html([*question.given, *tables]), _site_html(solution)))
    return found


def _number_box(places: int, width: int, answer: Answer) -> Markup:
    def covering(low: float, high: float) -> str:
        middle = fixed((low + high) / 2, places)
        widest = max(high - float(middle), float(middle) - low)
        tolerance = math.ceil(round(widest * 10**places, 3)) / 10**places
        return f"{middle.ljust(width, '0')}:{trimmed(tolerance, places)}"

    half = 0.5 * 10.0 ** (GUARD_DIGITS - places)
    right, *wrong = (covering(f - half, f + half) for f in (answer.value, *answer.mistakes))
    # Moodle shows the first as the right answer. Honest rounding may go farther to one side.
    return _cloze([right, covering(answer.low, answer.high)], wrong, answer)


def _winner_box(width: int, answer: Answer) -> Markup:
    right, *wrong = (f"{unit:0{width}.0f}:0" for unit in (answer.value, *answer.mistakes))
    return _cloze([right], wrong, answer)


def _cloze(right: list[str], wrong: list[str], answer: Answer) -> Markup:
    choices = [f"={figure}" for figure in dict.fromkeys(right)]
    for figure, lesson in zip(wrong, answer.mistakes.values(), strict=True):
        # The importer decodes entities once, and what is left is HTML.
        feedback = escape(escape(f"{lesson.title}? {lesson.text}", False), False)
        choices.append(f"%0%{figure}#{_as_entities('#~{}', feedback)}")
    return Markup("{1:NUMERICAL:" + "~".join(choices) + "}")


def canvas_zip(title: str, pools: Pools) -> bytes:
    """A quiz with a group for each stage of each step. A Canvas question has only one box."""
    decimals = asked_decimals(next(iter(pools.values()))[0].step.problem)
    if decimals > CANVAS_DECIMALS:
        raise InputError(
            f"The problem asks for {decimals} decimals, but Canvas keeps {CANVAS_DECIMALS} of what "
            "a student types. Ask for fewer."
        )
    groups: dict[str, list[tuple[str, str, str]]] = {}
    for step, pool in pools.items():
        for turn, question in enumerate(pool):
            for part in question.parts:
                asked, answer = _one_figure(part, turn)
                text = _site_html([*question.given, Text("", asked)])
                ends = trimmed(answer.low, decimals + 4), trimmed(answer.high, decimals + 4)
                groups.setdefault(f"Step {step}: {part.stage.name}", []).append((text, *ends))
    # Canvas replaces whatever was imported before under the same identifier.
    ident = "somteach_" + fingerprint(repr((title, groups)).encode())
    page = partial(render_page, title=title, ident=ident, groups=groups)
    files = {
        "imsmanifest.xml": page("canvas_manifest.xml"),
        f"{ident}/{ident}.xml": page("canvas.xml"),
        f"{ident}/assessment_meta.xml": page("canvas_settings.xml"),
    }
    return zip_bytes(files)


def _one_figure(part: Part, turn: int) -> tuple[str, Answer]:
    """The words for one of a part's boxes, and its answer. Each box has its turn."""
    stage, boxes = part.stage, []
    moving = part.due if stage.shape == "vector" else []
    for row in moving or part.rows:
        for column, answer in zip(part.header, part.rows[row], strict=True):
            for_sample = f" for {row}" if stage.each_sample else ""
            name, unit = (stage.column, column) if stage.each_sample else (column, row)
            words = f"What is the {'new ' if stage.replaces else ''}{name} of {unit}{for_sample}?"
            if stage.shape == "winner":
                or_none = ", or 0 if none does" if stage.may_be_none else ""
                words = f"Which unit wins{for_sample}? Give its number{or_none}."
            boxes.append((words, answer))
    return boxes[turn % len(boxes)]


def _site_html(blocks: list[Block]) -> str:
    return render_page("quiz_text.html", content=blocks, plain=_plain)


def _plain(text: str) -> Markup:
    """Text in which a site finds no tag, box or formula. A box that we made stays as it is."""
    if isinstance(text, Markup):
        return text
    return Markup(_as_entities("{}\\", html.escape(printable(text))))


def _as_entities(signs: str, text: str) -> str:
    return re.sub(f"[{re.escape(signs)}]", lambda sign: f"&#{ord(sign[0])};", text)
