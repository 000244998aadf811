"""Two groups typed as their two values. The study keeps the first group's index, and the ratio."""

import math
from contextlib import suppress
from dataclasses import replace

from planner.base.errors import InputError
from planner.base.formatting import number
from planner.base.inputs import Number
from planner.forms.items import Item, Values, choice, item_of
from planner.forms.terms import terms_options, with_terms, without_idle_facts
from planner.goals.goal import Goal
from planner.goals.questions import revised
from planner.present.vocabulary import Vocabulary, heading_word, vocabulary
from planner.present.words.priors import in_field_terms
from planner.priors.fixed import Fixed
from planner.priors.mixture import Mixture
from planner.priors.prior import Prior, tidy
from planner.study.editing import FIRST_PRIORS, with_goal
from planner.study.study import Study
from planner.targets.hypotheses import TwoGroupTest

TWO_VALUES = "two-values"
_FIRST_GAP = 1.2  # a suggested second index is this much higher
_FIRST_SHARE_GAP = 0.8  # and a suggested second share or Gini index this much lower


def has_two_values(study: Study, goal: Goal) -> bool:
    priors = study.priors
    return goal.parameter == "ratio" and isinstance(priors.ratio, Fixed) and isinstance(priors.index, Fixed)


def with_two_values_on_offer(families: dict[str, str], study: Study) -> dict[str, str]:
    """Not where that would overwrite the prior of another goal."""
    is_fixed = isinstance(study.priors.index, Fixed)
    if "index" in study.parameters and not is_fixed:
        return families
    others = {key: label for key, label in families.items() if key != "fixed" or not is_fixed}
    return {TWO_VALUES: "A value for each group", **others}


def with_two_values(study: Study) -> Study:
    """Starts from the middle of what was believed."""
    index = study.priors.index or study.priors.changed(index=FIRST_PRIORS["index"]).of("index")
    if not isinstance(index, Fixed):
        terms = {} if isinstance(index, Mixture) else {key: getattr(index, key) for key in ("top", "meaning")}
        plain = Fixed.parse({"value": index.law.quantile(0.5), **terms})
        facts = {key: getattr(index, key) for key in ("tail_share", "mean_below")}
        index = plain.changed(**facts).restated(terms=index.terms)
        index = index.changed(value=float(f"{index.value_at(('value',)):.3g}"))
    ratio = study.priors.of("ratio").law.quantile(0.5)
    with suppress(InputError):  # a share cannot state an index of at most 1
        ratio = index.law.mean / index.as_index(float(f"{_two_values(index, ratio)[1]:.3g}"), "second")
    return _with_ratio(study, index, ratio)


def with_first_values(study: Study, goal: Goal) -> Study:
    """Two round values in the field's usual terms, unless that would overwrite what the study still needs."""
    if TWO_VALUES not in with_two_values_on_offer({}, study) or isinstance(study.priors.index, Mixture):
        return study
    if study.halvings and "index" not in study.parameters:
        return _from_baseline(study, *study.halvings.fit)
    is_stated = isinstance(study.priors.index, Fixed)
    study = with_two_values(study)
    first = in_field_terms(study.priors.of("index"), vocabulary(study))
    if not is_stated and "index" not in study.parameters:
        with suppress(InputError):  # a share cannot state an index of at most 1
            if vocabulary(study).interviews and first.terms == "index" and study.population.mean_below is not None:
                whole = with_terms(first, "top-share", study, goal)
                first = whole if whole.meaning == "population" else first
            first = first.changed(value=float(f"{first.value_at(('value',)):.2g}"))
    return _with_ratio(study, first, _suggested_ratio(first))


def _from_baseline(study: Study, index: float, se: float) -> Study:
    """The second value is the pilot's. The first is a round one that the pilot is large enough to tell from it."""
    words, gap = vocabulary(study), max(_FIRST_GAP, math.exp(4 * se / index))
    first, second = (in_field_terms(Fixed.parse({"value": value}), words) for value in (index / gap, index))
    first, second = (prior.changed(value=max(round(prior.value_at(("value",)), 2), 0.01)) for prior in (first, second))
    return _with_ratio(study, first, first.law.mean / second.law.mean)


def _suggested_ratio(first: Prior) -> float:
    with suppress(InputError):
        is_share = first.terms in ("top-share", "gini")
        second = first.value_at(("value",)) * _FIRST_SHARE_GAP if is_share else _two_values(first, 1 / _FIRST_GAP)[1]
        if abs((ratio := first.law.mean / first.as_index(float(f"{second:.2g}"), "second")) - 1) > 0.02:
            return ratio
    return 1 / _FIRST_GAP


def _with_ratio(study: Study, first: Prior, ratio: float) -> Study:
    return study.changed(priors=study.priors.changed(index=first, ratio={"family": "fixed", "value": ratio}))


def suiting_alternative(study: Study, goal: Goal) -> Study:
    """Suggested values differ for a test of a difference, and agree for one of equivalence. Typed ones stay."""
    target = goal.as_target
    if not (isinstance(target, TwoGroupTest) and has_two_values(study, goal)):
        return study
    first = in_field_terms(study.priors.of("index"), vocabulary(study))
    unsuited, suited = (_suggested_ratio(first), 1.0)[:: 1 if target.is_equivalence else -1]
    return _with_ratio(study, first, suited) if math.isclose(study.priors.of("ratio").law.mean, unsuited) else study


def expected_index(study: Study) -> float | None:
    """The first group's, at which a margin of equivalence is converted. Where there is none, it stays a factor."""
    prior = study.priors.index
    return prior.law.quantile(0.5) if prior and not vocabulary(study).is_technical else None


def _two_values(first: Prior, ratio: float) -> tuple[float, float]:
    return first.value_at(("value",)), tidy(first.quantity.from_index(first.law.mean / ratio))


def two_value_items(study: Study, goal: Goal, words: Vocabulary) -> list[Item]:
    first, ratio, target = in_field_terms(study.priors.of("index"), words), study.priors.of("ratio"), goal.as_target
    assert isinstance(target, TwoGroupTest)
    options = terms_options(first, goal, words)
    if "top-share" in options and first.meaning == "population":
        options["top-share"] = "A top share of everyone"  # short, as the top group shares its line
    items = choice("terms", "About", Prior.inputs()["terms"].help, options, first.terms, restates=True)
    subject = "" if items else f"{words.index} of "
    if first.terms == "top-share":
        items.append(item_of(first, "top", words, label="The prior's top group").joined("top"))
    names = target.first_name or "the first", target.second_name or "the second"
    for key, name, value in zip(("first", "second"), names, _two_values(first, ratio.law.mean), strict=True):
        kind = replace(first.quantity.range, label=f"The {key} group's value", help=f"What you expect of the {key}.")
        item = Item(key, kind, value, caption=heading_word(f"{subject or 'value for '}{name[:24]}"))
        items.append(item if key == "first" else item.joined(f"{'of' if subject else 'for'} {name[:14]}"))
    if words.is_technical:
        items.append(Item("ratio", Number("Ratio θ₁/θ₂", "The first group's index over the second's."), ratio.law.mean))
    return items


def edited(study: Study, goal: Goal, values: Values) -> Study:
    """A value that is not edited stays as it is shown."""
    first, ratio = in_field_terms(study.priors.of("index"), vocabulary(study)), study.priors.of("ratio").law.mean
    if "terms" in values:
        return study.with_value(
            ("priors", "index"), without_idle_facts(with_terms(first, values["terms"], study, goal))
        )
    second = values.get("second", _two_values(first, ratio)[1])
    keys = {"value": values.get("first"), "top": values.get("top")}
    first = first.changed(**{key: value for key, value in keys.items() if value is not None})
    ratio = values.get("ratio") or first.law.mean / first.as_index(second, "second")
    return _keeping_margins(study, _with_ratio(study, first, ratio))


def _keeping_margins(before: Study, after: Study) -> Study:
    """A margin of equivalence is seen in the index's own units, so its factor follows the first group's value."""
    old, new = expected_index(before), expected_index(after)
    for place, goal in enumerate(after.goals):
        target = goal.as_target
        if old and new and old != new and (within := target.equivalence_factor):
            after = with_goal(after, place, revised(goal, within=tidy(1 + (within - 1) * old / new)))
    return after


def difference_sentence(study: Study) -> str:
    first = in_field_terms(study.priors.of("index"), vocabulary(study))
    values = _two_values(first, study.priors.of("ratio").law.mean)
    gap = abs(values[0] - values[1])
    size = f"{number(100 * gap)} points" if first.quantity.range.percent else number(gap)
    pair = study.two_groups or TwoGroupTest()
    names = pair.first_name or "the first", pair.second_name or "the second"
    side = "above" if values[0] > values[1] else "below"
    return f"{heading_word(names[0])} is {size} {side} {names[1]}." if gap > 1e-9 else ""
