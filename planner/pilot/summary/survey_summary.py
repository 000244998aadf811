"""What a study keeps of a survey beside its tail: how it was sampled, and its body in a few figures."""

from typing import Annotated

from planner.base.inputs import Count, Number, Share, Text
from planner.base.schema import Items, Model

MOST_STRATA = 500
_MOST = 10**15


class BodyBand(Model):
    """A stretch of the body, from its own lower end up to that of the band before it."""

    low: Annotated[float, Number("Lower end", "In the data's units.", low=-1e100)]
    mean: Annotated[float, Number("Mean", "Of the values in the band.", low=-1e100)]
    share: Annotated[float, Share("Share", "Of the whole population.", "]")]


class FramePart(Model):
    """A stratum as the population has it."""

    name: Annotated[str, Text("Stratum", "What this part of the frame is called.", 80)] = ""
    size: Annotated[int, Count("Size", "How many units the stratum holds, in the tail or not.", high=10**12)]
    tail_share: Annotated[float, Share("Tail share", "The share of the stratum at or above the scale.", "[]")]
    tail_mean: Annotated[
        float | None,
        Number(
            "Tail mean",
            "The mean of its values in the tail. Left empty, its tail is as rich as the others'.",
            is_amount=True,
        ),
    ] = None


class Survey(Model):
    households: Annotated[int, Count("Households", "All that responded, each once.", high=_MOST)]
    clusters: Annotated[int | None, Count("Clusters", "If the households were drawn in groups.", high=_MOST)] = None
    size: Annotated[int | None, Count("Population", "The sum of the weights.", high=_MOST)] = None
    above_body: Annotated[float, Share("Above the body", "The share from the profile's first threshold up.", "]")]
    body: Items[BodyBand] = ()  # from there down, if the rows are a sample of the whole population
    # The households of a simple random sample that would measure a band as well: the lower half, and then each
    # halving of the rest. It is empty for such a sample itself.
    effective: Items[Annotated[float, Number("Effective size", "Of the whole sample, for one band.")]] = ()
    shift: Annotated[float | None, Number("Shift", "The error that clusters add to the mean normal score.")] = None
    strata: Items[FramePart] = ()
