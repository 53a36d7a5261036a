"""The mistakes in the output weights, and in which layer has which rate."""

from somteach.models.mistake import Ways, classic, mistake
from somteach.models.values import StepValues


@mistake(
    "Used the other layer's rate",
    "The two layers have rates of their own: η for the weights w, and β for the output weights v.",
    alters="rate",
    evidence="far figure",
    habit=True,
)
def other_rate(v: StepValues) -> Ways:
    yield v.changed(rate=v.beta, beta=v.rate)


@mistake(
    "Moved the output toward the sample",
    "The output weights move toward the sample's target. Only the first layer moves toward x.",
    alters="target",
    habit=True,
)
def sample_for_target(v: StepValues) -> Ways:
    if v.x.shape == v.target.shape:
        yield v.changed(target=v.x)


@classic(alters="beta", code="rate-omitted")
def target_copied(v: StepValues) -> Ways:
    yield v.changed(beta=1.0)


@mistake(alters="beta", code="not-updated", evidence="far figure", main=True)
def output_not_updated(v: StepValues) -> Ways:
    yield v.changed(beta=0.0)


@mistake(alters="beta", code="sign-reversed", evidence="far figure", habit=True)
def output_reversed(v: StepValues) -> Ways:
    yield v.changed(beta=-v.beta)


@mistake(alters="form", code="weight-not-subtracted", evidence="far figure", habit=True)
def output_not_subtracted(v: StepValues) -> Ways:
    yield v.changed(target=v.target + v.v[v.winner])


OF_OUTPUTS = (
    other_rate,
    target_copied,
    output_not_updated,
    output_reversed,
    output_not_subtracted,
    sample_for_target,
)
