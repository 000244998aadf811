"""Targets and their values in words. A target that has none here is named by its key."""

from planner.base.formatting import number, percent, stated, stated_percent
from planner.present.vocabulary import Vocabulary
from planner.present.words.rivals import rival_name
from planner.targets.change import Change
from planner.targets.gini import Gini
from planner.targets.hypotheses import Hypothesis, IndexTest, TwoGroupTest
from planner.targets.index import Index
from planner.targets.layer import Layer
from planner.targets.level import TailLevel
from planner.targets.rival import RivalHypothesis
from planner.targets.scale import Scale
from planner.targets.shortfall import Shortfall
from planner.targets.target import Quantity, Target
from planner.targets.top_share import TopShare


def target_name(target: Target, words: Vocabulary) -> str:
    """What is learnt, as a noun phrase: "the Pareto index"."""
    match target:
        case Index():
            return words.the_index
        case Scale():
            return words.the_scale
        case Shortfall():
            return f"the expected shortfall beyond {level_name(target, words)}"
        case TailLevel():
            return level_name(target, words)
        case Gini():
            return f"the Gini index of {_whole(target.meaning, words)}"
        case TopShare(meaning="population") if words.interviews:
            return f"the top {stated_percent(target.top)} share"
        case TopShare():
            return f"the share held by the top {stated_percent(target.top)} of {_whole(target.meaning, words)}"
        case Layer():
            return f"the expected yearly cost of the layer {layer_name(target)}"
        case RivalHypothesis():
            return f"the test against a {target.rival}"
        case Hypothesis():
            return f"the test of whether {claim(target, words)}"
    return f"the {target.KEY.replace('-', ' ')}"


def level_name(target: TailLevel, words: Vocabulary) -> str:
    if target.meaning == "return-period":
        return f"the 1-in-{stated(target.return_period)}-year {words.extreme}"
    return f"the {stated_percent(target.probability)} quantile of {_whole(target.meaning, words)}"


def layer_name(target: Layer) -> str:
    cover = "unlimited" if target.cover is None else stated(target.cover)
    return f"{cover} xs {stated(target.attachment)}"


def _whole(meaning: str, words: Vocabulary) -> str:
    return words.everyone if meaning == "population" else words.tail


def claim(target: Hypothesis, words: Vocabulary) -> str:
    """The alternative hypothesis, as a clause."""
    match target:
        case IndexTest():
            name = "the index" if words.is_technical else words.the_index
            relation = {"less": "is below", "greater": "is above", "two-sided": "differs from"}[target.alternative]
            return f"{name} {relation} {words.show_index(target.null, 6)}"
        case TwoGroupTest():
            return _claim_of_groups(target, words)
        case Change():
            moved = {"less": "fallen", "greater": "risen", "two-sided": "changed"}[target.alternative]
            return f"{target_name(target.of, words)} has {moved} since the last wave"
        case RivalHypothesis():
            return f"the tail is no pure power law, if it is {rival_name(target, words)}"
    return "the null hypothesis is false"


def _claim_of_groups(target: TwoGroupTest, words: Vocabulary) -> str:
    index, indices = ("index", "indices") if words.is_technical else (words.index, words.indices)
    is_named = bool(target.first_name or target.second_name)
    first, second = target.first_name or "the first group", target.second_name or "the second group"
    both = f"the {indices} of {first} and {second}" if is_named else f"the two groups' {indices}"
    if target.is_equivalence:
        of_what = " in α − 1" if words.quotes_exponent else ""
        return f"{both} agree to within a factor of {number(target.within, 4)}{of_what}"
    if target.alternative == "two-sided":
        return f"{both} differ"
    side = "below" if target.alternative == "less" else "above"
    if is_named:
        return f"the {index} of {first} is {side} that of {second}"
    return f"{first}'s {index} is {side} the second's"


def change_phrase(target: Change, words: Vocabulary, change: float | None = None) -> str:
    """The stated change, or one that was worked out: "a rise of 3 points"."""
    kind = {"less": "fall", "greater": "rise", "two-sided": "change"}[target.alternative]
    return f"a {kind} of {show_margin(target.of, abs(change or target.change), words, 3 if change else 6)}"


def show_value(target: Quantity, value: float, words: Vocabulary, digits: int = 3) -> str:
    if target.IS_THE_INDEX:
        return words.show_index(value, digits)
    if target.UNIT == "amount":
        return words.show_amount(float(f"{value:.{digits}g}"), digits)  # an estimate is not known to the unit
    return percent(value, digits) if target.UNIT == "share" else number(value, digits)


def show_margin(target: Quantity, margin: float, words: Vocabulary, digits: int = 6) -> str:
    """An absolute margin, without its ±. That of a share is in points, so that it is never read as relative."""
    if target.UNIT == "share":
        points = number(100 * margin, digits)
        return f"{points} point{'' if points == '1' else 's'}"
    return words.show_amount(margin, digits) if target.UNIT == "amount" else number(margin, digits)
