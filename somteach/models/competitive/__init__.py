"""Simple competitive learning, with or without a leak."""

from somteach.core.network import Network
from somteach.core.settings import share
from somteach.explain.arithmetic import show
from somteach.explain.blocks import Text
from somteach.models.competitive import rule
from somteach.models.mistake import Ways, habit_in_h
from somteach.models.model import METRIC, ONLINE, Key, Model
from somteach.models.shared.competition import competition, dead_units
from somteach.models.shared.update import shares_stage, toward_sample
from somteach.models.shared.update_mistakes import h_omitted, loser_moved, winner_alone
from somteach.models.som.rule import adapt
from somteach.models.stage import Stage
from somteach.models.values import StepValues


@habit_in_h(
    "Left the losers where they were",
    "The losers stayed put. In this problem they learn too, by a small share of the rate.",
    evidence="one figure",
)
def leak_missed(v: StepValues) -> Ways:
    yield winner_alone(v)


def stages(net: Network) -> tuple[Stage, ...]:
    """The distances, the winner, who learns, and the new weights."""
    update, who = "The winner becomes w + η (x − w).", "The winner takes all."
    if leak := net.problem.model_settings["leak"]:
        update += f" Every other unit becomes w + {show(leak)} η (x − w)."
        who = f"The winner learns in full (h = 1), and each loser by the leak (h = {show(leak)})."
    h = shares_stage(
        function=rule.shares,
        explain=lambda v, picked: [Text(who, "Who learns.")],
        mistakes=(leak_missed, loser_moved, h_omitted),
    )
    return (*competition(net), h, *toward_sample(net, adapt, update, whole_shares=not leak))


MODEL = Model(
    name="competitive",
    title="Competitive learning",
    # The third unit starts too far away ever to win.
    example={
        "title": "Competitive learning with a dead unit",
        "samples": [[0.1, 0.8], [0.9, 0.3], [0.3, 0.9], [0.7, 0.1]],
        "weights": [[0.4, 0.6], [0.6, 0.5], [-0.5, -0.4]],
        "rate": 0.4,
        "decimals": 2,
    },
    rule=rule.competitive,
    stages=stages,
    keys=ONLINE | METRIC,
    own_keys=(Key("leak", "The losers' share of the rate", share, 0.0),),
    stacks=True,
    notes=(lambda run: dead_units(run, "a leak"),),
)
