"""What a model declares. The other layers work from this, and never ask which model they have."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from inspect import isfunction
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from somteach.core import limits
from somteach.core.nearest import nearest
from somteach.core.network import Network
from somteach.core.numbers import Array
from somteach.core.problem_data import ProblemData
from somteach.explain.blocks import Table
from somteach.models.stage import Function, Stage

if TYPE_CHECKING:
    from somteach.runs.trace import Trace

Keys = dict[str, Any]
Run: TypeAlias = "Trace"  # what a model's notes are about

# The keys that several models take, by what they are for.
ONLINE = frozenset({"rate", "phases", "order", "normalize"})
METRIC = frozenset({"distance", "scale"})
LATTICE = frozenset({"lattice", "wrap", "neighborhood", "lattice_distance", "radius", "phases"})


class Key(NamedTuple):
    """A key of a model's own. The rule and the stages can take its value by its name."""

    name: str
    about: str  # for a person who fills in a form
    read: Callable[[str, Any], Any] | None = None  # checks a value; None for a row for each unit
    default: Any = None
    like: str = "samples"  # the key whose rows are as long as a unit's


class Weights(NamedTuple):
    """The state of most models. Any state has a `w`, which a Step shows `before` and `after`."""

    w: Array  # units × features


@dataclass(frozen=True, kw_only=True, eq=False)
class Model:
    """A rule, and all that the solver, the sheets, the checker and the pictures need to know."""

    name: str  # as the key `model` gives it
    title: str
    example: Keys = field(default_factory=dict)  # a problem to work by hand, named for the model
    named_examples: Mapping[str, Keys] = field(default_factory=dict)  # or several, by their names

    # One step. The rule's parameters are named for the values that it takes (see StepValues). It
    # returns a named record, with `new_w` for the state's `w`, and so on for each part.
    rule: Function
    stages: Callable[[Network], tuple[Stage, ...]]
    first_state: Callable[[ProblemData], tuple[Array, ...]] = lambda p: Weights(p.weights)
    predict: Function | None = nearest  # as the rule, but x has a row for each sample

    # Its problems
    keys: frozenset[str]  # the shared keys that it takes, besides those that every model takes
    own_keys: tuple[Key, ...] = ()
    required: tuple[str, ...] = ()
    defaults: Mapping[str, Any] = field(default_factory=dict)
    # Given all the keys, before any weights are drawn: refuses what the model cannot take, and
    # returns the keys that it works out for itself. "given" has the names of those that were given.
    complete: Callable[[Keys], Keys] = lambda keys: {}
    most_units: int = limits.UNITS
    # From the same keys: how many units and steps there are, if nothing says.
    usual_units: Callable[[Keys], int] | None = None
    usual_steps: Callable[[Keys], int] | None = None

    # What kind of network it is
    has_prototypes: bool = True  # its units are points among the samples
    has_lattice: bool = True  # its units have places, if only in a row, and can be read as a map
    all_samples: bool = False  # a step takes every sample at once
    settles: bool = False  # its one sample is its units' activations, which act on one another
    # If units come and go: how many there may be. Its state then has the `edges` that join them,
    # and its record their `origins`: each unit's index before the step, or -1 for a new one.
    grows_to: Callable[[ProblemData], int] | None = None
    stacks: bool = False  # the rule is written with `...`, and so takes a stack of maps

    # What is said of a run
    # What its question gives besides the samples and the state, in full or only the first rows.
    tables: Callable[[ProblemData, bool], Sequence[Table]] = lambda problem, whole: ()
    notes: tuple[Callable[[Run], str], ...] = ()
    as_json: Callable[[Any], Keys] = lambda record: {}  # what a step's JSON adds
    events: Callable[[Any], Any] = lambda record: 0  # how many of them a variant must keep
    why_it_diverges: str = (
        "units that are pushed away get pushed harder the farther they are. Lower the rate"
    )

    @property
    def examples(self) -> Mapping[str, Keys]:
        """Its examples' keys, by the names that the command line takes."""
        return self.named_examples or {self.name: self.example | {"model": self.name}}

    @property
    def parts(self) -> list[Function]:
        """What the rule calls from any rule.py, and what those call, for a lesson to list."""
        found = [self.rule]
        for function in found:
            for named in map(function.__globals__.get, function.__code__.co_names):
                if isfunction(named) and named.__module__.endswith(".rule") and named not in found:
                    found.append(named)
        return found[1:]

    @property
    def matrices(self) -> list[str]:
        """Its own keys that, like `weights`, have a row for each unit."""
        return [key.name for key in self.own_keys if key.read is None]

    @property
    def folder(self) -> str:
        """The package that declares it, such as "somteach.models.art1"."""
        return self.rule.__module__.rpartition(".")[0]

    def takes(self, key: str) -> bool:
        """Whether the model takes a key that not every model does."""
        return key in self.keys or any(own.name == key for own in self.own_keys)
