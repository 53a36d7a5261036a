"""The problem form: its description, and from the text in its fields to a Problem and back."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from somteach.core import limits
from somteach.core.errors import InputError, choice, counted
from somteach.core.settings import spelled_out
from somteach.datasets.examples import EXAMPLES
from somteach.models import MODELS
from somteach.models.model import Keys
from somteach.runs.keys import DEFAULTS, KEYS, names_a_table
from somteach.runs.problem import Problem
from somteach.runs.problem_file import keys_in, to_toml
from somteach.web.fields import Field, fields_of

Texts = Mapping[str, str]  # by each field's key


def describe_problem_form(own_problems: Sequence[Problem] = ()) -> dict[str, Any]:
    """What static/problem_form.js draws: each model's fields, and problems to start from."""
    groups = {"From your course": own_problems, "Examples": [make() for make in EXAMPLES.values()]}
    return {
        "models": {name: [f._asdict() for f in fields_of(model)] for name, model in MODELS.items()},
        "examples": [
            {"group": group, "title": title_of(problem), "texts": texts_of(problem)}
            for group, problems in groups.items()
            for problem in problems
        ],
    }


def title_of(problem: Problem) -> str:
    return problem.title or problem.kind.title


def problem_in_file(text: str) -> Problem:
    """The problem in the text of a file or a link, which may have come from anyone."""
    return _checked(_keys_in(text, "This file or link"))


def problem_in_form(texts: Texts) -> Problem:
    """The problem that the fields state. Those that its model does not ask for are passed over."""
    limits.refuse_over(sum(map(len, texts.values())), limits.PAGE_CHARACTERS, "characters")
    texts = {key: text.strip() for key, text in texts.items()}
    keys = _keys_in(texts.pop("other", ""), "other keys")
    asked = _asked(texts)
    for field in asked:
        if "." not in field.key and texts.get(field.key):
            if field.key in keys:
                raise InputError(f"{field.key} has a field, and is in other keys too. Keep one.")
            keys[field.key] = _value(field, asked, texts)
    return _checked(keys)


def _asked(texts: Texts) -> list[Field]:
    fields = fields_of(MODELS[choice("model", texts.get("model") or DEFAULTS["model"], MODELS)])
    return [f for f in fields if not f.when or texts.get(f.when[0]) in f.when[1:]]


def _value(field: Field, asked: list[Field], texts: Texts) -> Any:
    """A key's value, from its own field and from those of its parts."""
    text, prefix = texts[field.key], f"{field.key}."
    keys = [each.key for each in asked if each.key.startswith(prefix)]
    parts = {key.removeprefix(prefix): texts.get(key, "") for key in keys}
    if parts.get("decay"):
        first = {"values": _entries(text)} if parts["decay"] == "table" else {"start": text}
        return first | parts | {"every": parts.get("every") or None}
    if field.kind == "list" or "values" in parts:
        return _entries(parts.get("values", text))
    return text == "yes" if field.kind == "flag" else text


def _entries(text: str) -> list[str]:
    """The entries of `A B`, `big cat, dog`, `[1,0.5]` or `0,6; 0,3`."""
    text = text.strip("[]() ")
    separator = next((mark for mark in (";", ", ", " ") if mark in text), ",")
    return [entry.strip(" \"'") for entry in text.split(separator) if entry.strip()]


def _keys_in(text: str, name: str) -> Keys:
    limits.refuse_over(len(text), limits.PAGE_CHARACTERS, "characters")
    return spelled_out(name, keys_in(text, name, Path()), KEYS)


def _checked(keys: Keys) -> Problem:
    """A problem that opens no file, and whose run is short enough to wait for."""
    if names_a_table(keys.get("samples")):
        raise InputError("samples names a file, which this form cannot open. Paste its numbers.")
    problem = Problem(**keys)
    samples = len(problem.samples)
    compared = problem.steps * (samples if problem.kind.all_samples else 1) + samples
    weights = problem.most_units * problem.weights[0].size
    if problem.steps > limits.PAGE_STEPS or compared * weights > limits.PAGE_WORK:
        raise InputError(
            "This run is too large for the form. Use fewer epochs or units: it has "
            f"{counted(problem.steps, 'step')} of {counted(problem.most_units, 'unit')}. "
            "Or solve it in Python, with st.solve."
        )
    return problem


def texts_of(problem: Problem) -> dict[str, str]:
    """What to put in the fields, for them to state this problem."""
    keys = {"model": problem.model} | problem.to_dict()
    texts: dict[str, str] = {}
    menus = {field.key: field.options for field in fields_of(problem.kind) if field.options}
    for key, value in keys.items():
        if isinstance(value, dict):
            for part, setting in value.items():
                texts[key if part in ("start", "values") else f"{key}.{part}"] = _text(setting)
        elif isinstance(value, list) and key in menus:
            texts |= {key: "list", f"{key}.values": _text(value)}
        else:
            texts[key] = _text(value)
    # A menu's usual choice is the empty one.
    texts = {key: text for key, text in texts.items() if text in menus.get(key, [text])}
    with suppress(InputError):
        if problem_in_form(texts) == problem:
            return texts
    # The fields cannot say it all, as with phases, so the settings stay as a file has them.
    plain = {key: _text(keys.pop(key)) for key in ("model", "samples", "weights") if key in keys}
    return plain | {"other": to_toml(keys).partition("\n")[2]}


def _text(value: Any) -> str:
    if isinstance(value, list) and isinstance(value[0], list):
        return "\n".join("  ".join(map(_text, row)) for row in value)
    if isinstance(value, list):
        return ", ".join(map(_text, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)


def beside_field(message: str, texts: Texts) -> dict[str, str]:
    """An error in the form's words, and its field: the one that it asks for, or names first."""
    fields = {field.key.replace(".", "'s "): field for field in _asked(texts)}
    fields |= {"other keys": fields.pop("other"), "Sample": fields["samples"]}
    names = "|".join(sorted(fields, key=len, reverse=True))
    found = re.search(rf"needs (?:a |a learning )?({names})\b", message)
    found = found or re.search(rf"\b({names})\b", message)

    def choosing(match: re.Match[str]) -> str:
        field = fields.get(match[1])
        if field is None:
            return match[0]
        return f"set “{field.label}” to “{field.options.get(match[2]) or field.options['']}”"

    message = re.sub(r'add (\w+) = "(\w+)"', choosing, message)
    message = re.sub(r"such as \w+ = ", "such as ", message)
    for name, field in fields.items():
        if "_" in name or name == "labels":  # a file's names for them
            message = re.sub(rf"\b{name}\b", f"“{field.label}”", message)
    return {"error": message, "field": fields[found[1]].key if found else ""}
