"""Reading a widget as a person sees it, and using its pointer as a browser does."""

import re

import ipywidgets as widgets

import somteach as st
from somteach.views.widgets.controls import NumberControl


def parts(widget):
    yield widget
    for child in () if isinstance(widget, NumberControl) else getattr(widget, "children", ()):
        yield from parts(child)


def described(explorer):
    return {
        part.description: part
        for part in parts(explorer.widget)
        if getattr(part, "description", "")
    }


def markup(explorer):
    return "".join(part.value for part in parts(explorer.widget) if isinstance(part, widgets.HTML))


def shown(explorer):
    return re.sub(r"<style>.*?</style>|<[^>]+>", "", markup(explorer), flags=re.DOTALL)


def picture(explorer):
    return next(bytes(p.value) for p in parts(explorer.widget) if isinstance(p, widgets.Image))


def made_by(code, **names):
    names["st"] = st
    exec(code, names)
    return names["problem"]


def send(shown, path, seen=0, shift=False, ended=True):
    """What the browser sends for a click, which has one point, or for a drag so far."""
    shown._on_pointer(path, seen, shift, ended)


def spot(shown, point, panel=0):
    """Where a point of a panel is, in shares of the picture."""
    figure = shown._figure
    return (figure.axes[panel].transData.transform(point) / figure.bbox.size).tolist()


def click(shown, point, panel=0, shift=False):
    send(shown, [spot(shown, point, panel)], shift=shift)


def drag(shown, *points, panel=0, shift=False):
    path, seen = [spot(shown, point, panel) for point in points], 0
    for length in range(2, len(path) + 1):
        send(shown, path[:length], seen, shift, ended=False)
        seen = length - 1
    send(shown, path, seen, shift)
