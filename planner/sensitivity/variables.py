"""Every numeric input of a design, found from its models' declarations.

A variable's name says what it is, never where it stands in a list. So a saved sweep follows its goal or expert when
others come and go, and lapses when its units or meaning change.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from planner.base.errors import KeyPath
from planner.base.formatting import capitalised, stated_percent
from planner.base.inputs import Count, Number
from planner.base.schema import Model, checksum
from planner.goals.assembly import needed_facts
from planner.goals.goal import Goal
from planner.goals.questions import question_of
from planner.models.population import LOCAL_FACTS
from planner.present.limits import limits_of
from planner.present.vocabulary import OWN_RATES, Vocabulary, vocabulary
from planner.present.words.priors import in_field_terms
from planner.priors.elicited import LEVEL, MOST_CHIPS, VALUE, Chips, Quantiles
from planner.priors.mixture import Mixture
from planner.priors.prior import Prior, tidy
from planner.sensitivity.variable import Variable
from planner.study.design import Design
from planner.study.recruitment import Recruitment, Stratum, pool_in_use, recruitment_in_force, sampled_as
from planner.targets.hypotheses import Hypothesis

POPULATION, RECRUITMENT = ("population",), ("recruitment",)
_LONGEST_NAME = 20
_EXPECTED = "Expected"


def variables_of(design: Design) -> list[Variable]:
    """The inputs that can be varied: those of the priors in use, the goals and the recruitment, in that order."""
    found, words = list[Variable](), vocabulary(design)
    for parameter in design.parameters:
        found += _pool_variables(design, parameter)
    kinds = [f"{question_of(goal).key} {goal.loss}" for goal in design.goals]
    for place, (goal, names) in enumerate(zip(design.goals, _told_apart(kinds, design.goals), strict=True)):
        title = f"Goal {place + 1}" if len(design.goals) > 1 else ""
        found += _within(goal_variables(goal, words), [f"goal {name}" for name in names], title, ("goals", place))
    found += _within(population_variables(design), ["population"], "", POPULATION)
    return found + _within(recruitment_variables(design), ["recruitment"], "", RECRUITMENT)


def variables_by_name(design: Design) -> dict[str, Variable]:
    return {name: variable for variable in variables_of(design) for name in (variable.name, variable.exact_name)}


def titled(title: str, label: str) -> str:
    if title.startswith(_EXPECTED):
        return title if label == "Value" else f"{title}, {label[:1].lower()}{label[1:]}"
    return f"{title}: {label}" if title else label


def nulls_of(design: Design, parameter: str) -> tuple[float, ...]:
    """The parameter's values at which one of the tests has no power."""
    targets = (goal.as_target for goal in design.goals if goal.parameter == parameter)
    return tuple(null for target in targets if isinstance(target, Hypothesis) for null in target.boundaries())


def _about(prior: Prior, parameter: str, words: Vocabulary) -> str:
    """What a prior's values are of, without an article."""
    if prior.terms == "top-share":
        return f"top {stated_percent(prior.top)} share"
    return words.unshifted(parameter) if prior.terms == "index" else prior.quantity.range.label.removeprefix("the ")


def _within(
    variables: Iterable[Variable], names: list[str], title: str, part: KeyPath, expert: int | None = None
) -> list[Variable]:
    found = []
    for variable in variables:
        name, exact = (f"{owner}: {variable.name}" for owner in (names[0], names[-1]))
        label = titled(title, variable.label)
        found.append(replace(variable, name=name, exact_name=exact, label=label, part=part, expert=expert))
    return found


def _told_apart(kinds: Sequence[str], models: Sequence[Model]) -> list[tuple[str, str]]:
    """Each model's name and its exact name, which adds a checksum of its values. Two of a kind go by exact names."""
    sums = [checksum(model) for model in models]
    exact = [f"{kind} #{sums[at]}{'+' * sums[:at].count(sums[at])}" for at, kind in enumerate(kinds)]
    return [(own if kinds.count(kind) > 1 else kind, own) for kind, own in zip(kinds, exact, strict=True)]


def _variable(key: str, kind: Number, value: float) -> Variable:
    return Variable(key, kind.label, kind, value, (), (key,))


def _pool_variables(design: Design, parameter: str) -> Iterator[Variable]:
    prior = design.priors.of(parameter)
    if not isinstance(prior, Mixture):
        yield from _belief_variables(design, parameter, prior, [f"prior {parameter}"])
        return
    apart = _told_apart([expert.name or "expert" for expert in prior.parts], prior.parts)
    for place, (expert, who) in enumerate(zip(prior.parts, _short_names(prior), strict=True)):
        names = [f"prior {parameter}, {name}" for name in apart[place]]
        yield from _belief_variables(design, parameter, expert, names, who, place)


def _belief_variables(
    design: Design, parameter: str, kept: Prior, names: list[str], who: str = "", expert: int | None = None
) -> list[Variable]:
    """Those of a prior or of one expert. They are shown as the form shows them, where the same keys allow it."""
    words, is_only = vocabulary(design), len(design.parameters) == 1
    can_shift = parameter == "index" and kept.terms == "index" and "exponent" in kept.WAYS[kept.way].terms
    prior = in_field_terms(kept, words) if can_shift else kept
    nulls = tuple(map(prior.quantity.from_index, nulls_of(design, parameter)))
    found, extra = [], ("weight",) if who else ()
    for shown, as_kept in zip(_prior_variables(prior, extra), _prior_variables(kept, extra), strict=True):
        variable = replace(shown, name=as_kept.name)
        if prior is not kept and variable.is_position:
            variable = replace(variable, stored=lambda exponent: tidy(words.unquoted(exponent)))
        found.append(replace(variable, nulls=nulls) if variable.field[0] in ("mean", "value") else variable)
    if words.is_technical and prior.terms == "index" and (is_only or not who):
        title = who or ("Prior" if is_only else f"{capitalised(parameter)} prior")
    else:
        title = f"{f'{who}, on' if who else _EXPECTED} {_about(prior, parameter, words)}"
    # These settle the meaning of its keys: "low" is one thing in an interval, and another on a grid.
    entry = prior.way if prior.terms == "index" else f"{prior.way}, {prior.terms}"
    return _within(found, [f"{name} ({entry})" for name in names], title, ("priors", parameter), expert)


def _short_names(pool: Mixture) -> list[str]:
    """A long name would push the input's own out of a list or off an axis."""
    names = [name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…" for name in pool.names()]
    return [f"{name} ({place})" if names.count(name) > 1 else name for place, name in enumerate(names, 1)]


def _prior_variables(prior: Prior, extra: tuple[str, ...]) -> Iterator[Variable]:
    keys = prior.WAYS[prior.way].keys
    for key in dict.fromkeys((*keys, *prior.keys_in_use(), *extra)):
        kind, value = prior.inputs().get(key), getattr(prior, key)
        if isinstance(kind, Number):
            variable = _variable(key, kind, value)
            yield _position(prior, variable) if key in prior.IN_TERMS else variable
        elif isinstance(kind, Quantiles):
            for place, (level, amount) in enumerate(value):
                label = f"{stated_percent(level)} point"
                yield _position(prior, Variable(f"value at {level}", label, VALUE, amount, (), (key, place, 1)))
            for place, (level, amount) in enumerate(value):
                label = f"{LEVEL.label} {prior.show(amount)}"
                yield Variable(f"chance below {amount}", label, LEVEL, level, (), (key, place, 0))
        elif isinstance(kind, Chips):
            pile = Count(kind.label, kind.help, 0, MOST_CHIPS)
            for place, chips in enumerate(value):
                name = f"chips in column {place + 1} of {len(value)}"
                yield Variable(name, f"Chips in column {place + 1}", pile, chips, (), (key, place))


def _position(prior: Prior, variable: Variable) -> Variable:
    """A value of the parameter, in the terms that the user chose."""
    if prior.terms == "index":
        return replace(variable, is_position=True)
    limits = prior.quantity.range
    kind = replace(variable.kind, low=limits.low, high=limits.high, percent=limits.percent)
    return replace(variable, kind=kind, is_position=True)


def _named(key: str, kind: Number, value: float, words: Vocabulary) -> Variable:
    return _variable(key, replace(kind, label=words.labels.get(key, kind.label)), value)


def goal_variables(goal: Goal, words: Vocabulary) -> Iterator[Variable]:
    in_points = getattr(goal.TARGET, "UNIT", "") == "share"
    for key in goal.keys_in_use():
        kind, value = goal.inputs().get(key), getattr(goal, key)
        if key == "max_risk":
            yield from _limit_variables(goal)
        elif key == "null" and words.quotes_exponent and isinstance(kind, Number):
            shown = replace(kind, label=f"Test against the {words.index}", low=words.quoted(0))
            variable = _variable(key, shown, tidy(words.quoted(value)))
            yield replace(variable, name=f"null {words.index}", stored=lambda null: tidy(words.unquoted(null)))
        elif (key == "change" or (key == "margin" and in_points)) and isinstance(kind, Number):
            shown = replace(kind, label="Change to detect" if key == "change" else "Within ± points", low=0)
            yield _scaled(key, shown, value, math.copysign(100 if in_points else 1, value))
        elif isinstance(kind, Number):
            yield _named(key, kind, value, words)


def _scaled(key: str, kind: Number, value: float, factor: float) -> Variable:
    return replace(_variable(key, kind, tidy(factor * value)), stored=lambda shown: tidy(shown / factor))


def _limit_variables(goal: Goal) -> Iterator[Variable]:
    for name, limit in limits_of(goal).items():
        variable = _variable("max_risk", replace(limit.kind, label=limit.kind.label.removeprefix("or ")), limit.value)
        yield replace(variable, name=name, stored=limit.to_risk, is_alias=name == "root")


def population_variables(design: Design) -> Iterator[Variable]:
    """The population's inputs that a goal, the tail model or the way of collecting reads."""
    population, how, words = design.population, recruitment_in_force(design), vocabulary(design)
    used = {key for goal in design.goals for key in needed_facts(goal) if key not in goal.own_facts}
    used |= {key for key in LOCAL_FACTS if getattr(how, key, None) and not getattr(design.recruitment, key, None)}
    used |= (
        {"tail_size", "known_top", "step", "cap", *population.tail_model.OWN_KEYS}
        if population.values != "counts"
        else {"cap"}
    )
    used |= {"dispersion"} if population.dispersion != 1 else set()
    for key, kind in population.inputs().items():
        if key in used and isinstance(kind, Number) and (value := getattr(population, key)) is not None:
            variable = _named(key, replace(kind, low=max(kind.low, 0.0)), value, words)
            yield replace(variable, label=f"Mean below, as % of {words.the_scale}") if key == "mean_below" else variable


def is_foreign(variable: Variable, design: Design) -> bool:
    """Claims and events have no design effect or response rate, unless one is stated."""
    is_unstated = variable.field[0] in ("design_effect", "response_rate") and variable.value == 1
    return is_unstated and not vocabulary(design).has_samples


def recruitment_variables(design: Design) -> Iterator[Variable]:
    own, how = design.recruitment or Recruitment(), recruitment_in_force(design)
    if how is None:
        return
    is_as_pilot = sampled_as(design) == "pilot"  # which settles the design effect and the sample's tail share
    if_blank = {} if is_as_pilot else {"design_effect": design.design_effect}
    if how.invites and not how.strata:
        if_blank |= {"response_rate": 1} | ({} if how.tail_share else {"tail_share": 1})
    pool = pool_in_use(design)
    idle = {"horizon", "pool_years"} if pool != "past" else {"horizon"}
    idle |= {"pool_price", "pool_difference"} if pool == "none" else set()
    idle |= {"events_per_year"} if own.pool == "none" and design.population.events_per_year else set()
    for key, kind in own.inputs().items():
        if key in idle:
            continue
        if key in ("response_rate", "unit_cost") and how.strata and all(getattr(part, key) for part in how.strata):
            yield _in_all_strata(key, how)  # the overall figure is idle
            continue
        is_stated = getattr(own, key) is not None and getattr(how, key) == getattr(own, key)
        value = getattr(own, key) if is_stated else if_blank.get(key)
        if isinstance(kind, Number) and value is not None:
            variable = _named(key, kind, value, vocabulary(design))
            variable = replace(variable, label=OWN_RATES.get(key, variable.label))
            yield replace(variable, name=f"{key} per {how.cost_unit}") if key == "unit_cost" else variable


def _in_all_strata(key: str, how: Recruitment) -> Variable:
    """The average over the frame's units. Moving it moves each stratum's own in proportion."""
    kind = how.inputs()[key]
    assert isinstance(kind, Number)
    average = tidy(sum(part.size * getattr(part, key) for part in how.strata) / sum(part.size for part in how.strata))

    def strata(parts: tuple[Stratum, ...], value: float) -> tuple[Stratum, ...]:
        return tuple(part.changed(**{key: min(getattr(part, key) * value / average, kind.high)}) for part in parts)

    name = f"{key} per {how.cost_unit}" if key == "unit_cost" else key
    return Variable(name, f"{kind.label}, all strata", kind, average, (), (key,), spread=strata)
