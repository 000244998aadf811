"""The Pilot tab's second step: how the tail is fitted, and what prior it gives."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from planner.base.formatting import capitalised
from planner.base.inputs import Choice, Input, Number, Text
from planner.forms.items import Item, items_of
from planner.pilot.options import CAP
from planner.pilot.settings import PilotSettings
from planner.present.vocabulary import Vocabulary

_SCALE_RULE = Choice(
    "The tail starts",
    "A start that is chosen from the data is less sure, and the interval and the plan allow for that.",
    {"auto": "Where the data suggest", "min": "At the smallest value", "given": "At a value fixed in advance"},
)
_KINDS: dict[str, tuple[str, dict[str, Any]]] = {
    "auto": ("Detect it", {}),
    "exact": ("Exact amounts", {"counts": False}),
    "rounded": ("Rounded amounts", {"step": 1.0}),
    "counts": ("Counts", {"counts": True, "model": None, "upper": None}),
    "magnitudes": ("Magnitudes", {"magnitudes": True, "model": None, "upper": None, "inflation": None}),
}
_KIND = Choice(
    "The values are",
    "Counts, such as degrees, follow the discrete power law. Magnitudes are logarithms, and give the b-value.",
    {key: label for key, (label, _) in _KINDS.items()},
)
_CAP_RULE = Choice(
    "Caps",
    "A limit, such as a policy limit or a top code, at which larger values were cut off.",
    {"auto": "Detect them", "piles": "At every pile of values", "none": "None", "given": "At a value that I give"},
)
YEARS = Input(
    "Exposure and late reports, by year",
    "The rate is brought to the exposure of the table's last year, and amounts to its prices.",
)
_DEFAULTS = PilotSettings()


def _rule(option: float | str) -> str:
    return option if isinstance(option, str) else "given"


def _kind(settings: PilotSettings) -> str:
    if settings.magnitudes:
        return "magnitudes"
    return "rounded" if settings.step else {None: "auto", False: "exact", True: "counts"}[settings.counts]


def fit_items(settings: PilotSettings, words: Vocabulary) -> list[tuple[Item, bool]]:
    """Each that could apply, and whether it must be in sight."""
    always = (
        "scale_rule",
        "scale",
        "model",
        "upper",
        "kind",
        "step",
        "inflation",
        "period",
        "rate_from",
        "years",
        "prior_from",
    )
    unset = {item.key: item.value for item in _items(_DEFAULTS, words)}
    return [
        (item, item.key in always or item.value != unset.get(item.key, getattr(_DEFAULTS, item.key, None)))
        for item in _items(settings, words)
    ]


def _items(settings: PilotSettings, words: Vocabulary) -> Iterator[Item]:
    kinds = settings.inputs()
    least = -1e100 if settings.magnitudes else 0.0
    yield Item("scale_rule", _SCALE_RULE, _rule(settings.scale))
    if not isinstance(settings.scale, str):
        label = words.labels.get("scale", capitalised(words.scale))
        yield Item(
            "scale",
            Number(label, "Where the tail starts. You can also drag it on the plot.", least),
            settings.scale,
        )
    if not settings.counts:
        yield from items_of(settings, "model")
    if settings.family.IS_BOUNDED:
        yield Item("upper", kinds["upper"], settings.upper, "The largest possible value")
    yield Item("kind", _KIND, _kind(settings))
    if settings.magnitudes:
        yield Item("step", replace(kinds["step"], label="Bin width"), settings.step, "Detect it")
    elif settings.step:
        yield from items_of(settings, "step")
    if (settings.dates and not settings.magnitudes) or settings.inflation is not None:
        yield Item("inflation", kinds["inflation"], settings.inflation, "None")
    if settings.by:
        yield from items_of(settings, "prior_from")
    if settings.dates or settings.period is not None:
        period = Text(kinds["period"].label, kinds["period"].help)
        yield Item("period", period, str(settings.period or "").removesuffix(".0"), "From the dates")
        yield from items_of(settings, "rate_from")
    if (settings.dates and not words.tests_the_law) or settings.years:
        yield Item("years", YEARS, settings.years)
    if settings.step or settings.lowest != "auto":
        yield from items_of(settings, "lowest")
    yield Item("cap_rule", _CAP_RULE, _rule(settings.cap))
    if not isinstance(settings.cap, str):
        yield Item("cap", replace(CAP, label=words.labels.get("cap", CAP.label), low=least), settings.cap)
    yield Item("trust", replace(kinds["trust"], label=f"Trust in the {words.pilot}"), settings.trust)
    yield from items_of(settings, "confidence")
    yield Item("resamples", kinds["resamples"], settings.resamples, "Until the answer settles")
    yield from items_of(
        settings, "seed", *(["whole_population"] if settings.whole_population or not words.insures else [])
    )


def edited_fit(settings: PilotSettings, key: str, value: Any, found: Callable[[str], float]) -> PilotSettings:
    """`found` gives a first scale or cap, from the fit on screen."""
    if key == "kind":
        cleared = dict.fromkeys(("counts", "step", "lowest", "magnitudes"))
        return settings.changed(**cleared | _KINDS[value][1])
    if key == "period":
        return settings.changed(period=(value or "").strip() or None)
    if key == "model":
        return settings.changed(model=value, upper=None)
    if key.endswith("_rule"):
        key = key.removesuffix("_rule")
        value = found(key) if value == "given" else value
    return settings.changed(**{key: value})
