"""The one error that means "the input is wrong", and the phrases that its messages share."""

import difflib
import re
from collections.abc import Collection, Iterable
from functools import lru_cache


class InputError(ValueError):
    """Bad input. The message says what was found, where, and what to do."""


def quoted(value: object) -> str:
    """A value as a message shows it: quoted if it is text, and never long."""
    text = repr(value) if isinstance(value, str) else str(value)
    return text if len(text) <= 60 else text[:57] + "..."


def listed(items: Iterable[object], joiner: str = "and", most: int = 12) -> str:
    """Items in a sentence: "1, 2 and 3", or "1, 2 and 40 more" past `most` of them."""
    words = [str(item) for item in items]
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(count: int, noun: str) -> str:
    """ "1 unit", "2 units"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def suggestion(word: object, options: Collection[str]) -> str:
    """A sentence that offers the option nearest to a misspelled word, or else all of them."""
    close = difflib.get_close_matches(str(word)[:60].lower(), list(options), n=1)
    if close:
        return f"Did you mean {close[0]!r}?"
    return f"Use {listed(options, 'or', most=40)}."


@lru_cache(maxsize=256)
def folded(word: str) -> str:
    """A name without the differences that people don't mean: letter case and separators."""
    return re.sub(r"[\s_-]+", "", word).casefold()


def choice(key: str, value: object, options: Collection[str]) -> str:
    """The option that `value` names."""
    for option in options:
        if isinstance(value, str) and folded(value) == folded(option):
            return option
    raise InputError(f"{key} cannot be {quoted(value)}. {suggestion(value, options)}")
