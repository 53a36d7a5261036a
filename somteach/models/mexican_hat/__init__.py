"""Kohonen's Mexican hat network, which sharpens a signal into a bubble of activity."""

from dataclasses import replace
from functools import partial

import numpy as np

from somteach.core import limits
from somteach.core.errors import listed
from somteach.core.neighborhoods import cooperate
from somteach.core.network import Network
from somteach.core.settings import number, sequence
from somteach.explain.arithmetic import show, symbol, worked
from somteach.explain.blocks import Line
from somteach.models.mexican_hat import rule
from somteach.models.mistake import Ways, classic, mistake
from somteach.models.model import Key
from somteach.models.shared import settling
from somteach.models.stage import Stage
from somteach.models.values import StepValues


@classic(
    "Left out the unit's own activation",
    "A unit is at distance 0 from itself, so its own activation is a term of the sum.",
    alters="terms",
)
def self_omitted(v: StepValues) -> Ways:
    yield v.changed(lateral=(0, *v.lateral[1:]))


@classic(
    "Left out the inhibition",
    "The farther units count too. Their weights are negative, so they lower the sum.",
    alters="direction",
)
def inhibition_omitted(v: StepValues) -> Ways:
    yield v.changed(lateral=tuple(np.maximum(v.lateral, 0)))


@mistake(alters="direction", code="inhibition-added", evidence="far figure", habit=True)
def signs_dropped(v: StepValues) -> Ways:
    yield v.changed(lateral=tuple(np.abs(v.lateral)))


@mistake(alters="ends", code="wrapped", habit=True)
def ends_mistaken(v: StepValues) -> Ways:
    grid = replace(v.problem.grid, wrap=not v.problem.wrap)
    c = cooperate(v.lateral, grid.all_squared_distances("rings"), 0)
    yield v.changed(net_input=rule.weighted_sum(c, v.a))


@mistake(
    "Went past the ceiling",
    "A unit whose net input is above the ceiling has the ceiling as its activation.",
    alters="ceiling",
    evidence="one figure",
    habit=True,
)
def ceiling_ignored(v: StepValues) -> Ways:
    yield v.changed(ceiling=np.inf)


OF_NET_INPUTS = (
    self_omitted,
    inhibition_omitted,
    signs_dropped,
    ends_mistaken,
    settling.stale_activations,
)


def stages(net: Network) -> tuple[Stage, ...]:
    """Each unit's net input, and its new activation."""
    net_input = Stage(
        "net_input",
        lambda net, lateral, a: rule.weighted_sum(rule.connections(net, lateral), a),
        mistakes=OF_NET_INPUTS,
    )
    lateral, ceiling = (net.problem.model_settings[key] for key in ("lateral", "ceiling"))
    layout = "a ring" if net.problem.wrap else "a line, with nothing past its ends"
    statement = {
        "Connections": f"The units lie on {layout}. The weight c between two units is "
        f"{listed(map(show, lateral))} at distance {listed(range(len(lateral)))}, and 0 beyond.",
        "Update": "All the units change at once. Each activation becomes Σ c a, over the unit "
        f"itself and those around it, but at least 0 and at most {show(ceiling)}.",
    }
    activations = settling.activations_stage(
        function=rule.clipped,
        statement=statement,
        explain=partial(settling.explain, "Each unit adds up c × a over those within its reach:"),
        lines=_lines,
        mistakes=(settling.negative_kept, ceiling_ignored, settling.updated_in_turn),
    )
    return net_input, activations


def _lines(v: StepValues, unit: int, feature: int) -> list[Line]:
    name, weights = symbol("a", unit), rule.connections(v.net, v.lateral)[unit]
    c, a = weights[weights != 0], v.a[weights != 0]
    line = worked(name, "[{c} × {a} + …]", rule.weighted_sum, v.problem.decimals, c=c, a=a)
    net_input = rule.weighted_sum(c, a)
    activation = float(rule.clipped(net_input, v.ceiling))
    if abs(activation - net_input) < 1e-12:
        return [line]
    note = "the net input is " + ("negative" if net_input < 0 else "above the ceiling")
    return [replace(line, name=symbol("net", unit)), Line(name, (f"= {show(activation)}",), note)]


def _lateral(key: str, value: object) -> tuple[float, ...]:
    weights = sequence(key, value, "[0.6, 0.6, -0.4]")
    return tuple(number(f"Each weight in {key}", weight, -1000, 1000) for weight in weights)


MODEL = settling.settling_model(
    name="mexican-hat",
    title="Mexican hat network",
    example={
        "title": "A Mexican hat with seven units",
        "samples": [[0, 0.5, 0.8, 1, 0.8, 0.5, 0]],
        "lateral": [0.6, 0.6, -0.4],
        "ceiling": 2,
        "steps": 2,
        "decimals": 3,
    },
    rule=rule.mexican_hat_net,
    stages=stages,
    keys=frozenset({"wrap"}),
    own_keys=(
        Key("lateral", "The weight between units 0, 1, 2, … apart", _lateral, (0.6, 0.6, -0.4)),
        Key("ceiling", "The highest activation", number, 2.0),
    ),
    most_units=limits.LATERAL_UNITS,
    events=lambda record: (record.new_a != record.net_input).sum(),  # units that are clipped
)
