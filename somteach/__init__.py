"""somteach: a step-by-step simulator and course kit for self-organizing maps.

>>> import somteach as st
>>> trace = st.examples.fausett().run()
>>> trace[3]  # in a notebook: the fourth step, worked out
<Step 4, unit 1 wins>
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # for editors, which do not run the code below
    from somteach import datasets as datasets
    from somteach.analysis import baselines as baselines
    from somteach.analysis import estimators as estimators
    from somteach.analysis import maps as maps
    from somteach.analysis import measures as measures
    from somteach.analysis.baselines import rbf_layer as rbf_layer
    from somteach.analysis.fit import fit as fit
    from somteach.analysis.summary import summary as summary
    from somteach.checking import check as check
    from somteach.classroom.notebooks import tasks as tasks
    from somteach.core.errors import InputError as InputError
    from somteach.datasets import examples as examples
    from somteach.runs.loading import load as load
    from somteach.runs.problem import Problem as Problem
    from somteach.runs.side_by_side import run_all as run_all
    from somteach.runs.step import Step as Step
    from somteach.runs.trace import Trace as Trace
    from somteach.solver.solution import solve as solve
    from somteach.views import plot as plot
    from somteach.views.exports import export as export
    from somteach.views.listing import source as source
    from somteach.views.sweeps import sweep as sweep
    from somteach.views.widgets.explorer import explore as explore
    from somteach.views.widgets.inspector import inspect as inspect
    from somteach.views.widgets.playground import playground as playground
    from somteach.web.practice import practice as practice

# Each public name and the module that has it. They load on first use, so that the command line
# starts quickly and matplotlib and ipywidgets load only for pictures and widgets.
_NAMES = {
    "Problem": "runs.problem",
    "Step": "runs.step",
    "Trace": "runs.trace",
    "InputError": "core.errors",
    "check": "checking",
    "explore": "views.widgets.explorer",
    "export": "views.exports",
    "playground": "views.widgets.playground",
    "fit": "analysis.fit",
    "inspect": "views.widgets.inspector",
    "load": "runs.loading",
    "practice": "web.practice",
    "rbf_layer": "analysis.baselines",
    "solve": "solver.solution",
    "source": "views.listing",
    "summary": "analysis.summary",
    "sweep": "views.sweeps",
    "run_all": "runs.side_by_side",
}
_MODULES = {
    "baselines": "analysis.baselines",
    "datasets": "datasets",
    "estimators": "analysis.estimators",
    "examples": "datasets.examples",
    "maps": "analysis.maps",
    "measures": "analysis.measures",
    "plot": "views.plot",
    "tasks": "classroom.notebooks.tasks",
}
__all__ = [name for name in _NAMES | _MODULES if name != "estimators" or find_spec("sklearn")]


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return import_module(f"somteach.{_MODULES[name]}")
    if name in _NAMES:
        return getattr(import_module(f"somteach.{_NAMES[name]}"), name)
    raise AttributeError(f"somteach has no {name!r}. It has: {', '.join(__all__)}")


def __dir__() -> list[str]:
    return __all__
