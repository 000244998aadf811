"""Making a pilot the prior: what it changes in a study, and what must then be asked for."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from planner.analyses.simulated.top_fit import TopFit
from planner.base.errors import InputError
from planner.base.formatting import listing
from planner.base.inputs import Number
from planner.goals.goal import Goal
from planner.models.population import LOCAL_FACTS
from planner.pilot.summary.pilot_summary import PilotSummary
from planner.pilot.summary.survey_summary import FramePart
from planner.study.editing import new_study, offered_in, with_population
from planner.study.recruitment import Recruitment, recruitment_in_force
from planner.study.refitting import following_pilot
from planner.study.study import Study
from planner.targets.hypotheses import TwoGroupTest
from planner.targets.rival import RivalHypothesis

if TYPE_CHECKING:
    from planner.pilot.result import PilotResult

# Each holds at one threshold, or for one set of data.
FACTS = {
    "events_per_year": "the tail events a year",
    "tail_share": "the tail's share of the population",
    "mean_below": "the mean below the scale",
    "tail_size": "the number of units in the tail",
    "held": "the observations already held",
}
Answers = Mapping[str, float | None]


class FactsNeeded(InputError):
    """The study states facts that may not hold for the new data, and the data do not give them."""

    def __init__(self, keys: tuple[str, ...]) -> None:
        facts = listing([FACTS[key] for key in keys])
        super().__init__(f"The study states {facts}, which these data do not give. State anew what holds for them.")
        self.keys = keys


def facts_to_ask(study: Study, result: "PilotResult") -> dict[str, float]:
    """The keys of `FACTS` that `with_pilot` needs an answer for, each with the value that the study has now.

    Facts about the population's size and shares still hold if the tail starts where it did.
    """
    summary = _summary(result)
    same_tail = study.population.scale is not None and math.isclose(study.population.scale, summary.scale)
    in_doubt = ("events_per_year", "held") if same_tail else FACTS
    stated = {key: _stated(study, key) for key in in_doubt if getattr(summary, key, None) is None}
    return {key: value for key, value in stated.items() if value is not None}


def with_pilot(study: Study, result: "PilotResult", answers: Answers | None = None) -> Study:
    """The study with the pilot's prior for the index, and with the population as the pilot found it.

    Parameters
    ----------
    study
        It is not changed.
    result
        A finished fit, as from `fit`.
    answers
        New values for `events_per_year`, `tail_share`, `mean_below`, `tail_size` and `held`, where None removes one.
        They overrule the data. If the study states one that the data do not give, it must be answered here.

    Examples
    --------
    >>> with_pilot(study, fit([12, 15, 19, 26, 40, 95], scale=10), {"events_per_year": 12}).population.scale
    10.0
    """
    summary, answers = _summary(result), dict(answers or {})
    if unknown := sorted(answers.keys() - FACTS.keys()):
        raise InputError(f"is not one of {listing(list(FACTS), 'or')}.", (unknown[0],))
    if missing := tuple(key for key in facts_to_ask(study, result) if key not in answers):
        raise FactsNeeded(missing)
    facts = {key: value for key in FACTS if (value := getattr(summary, key, None)) is not None} | answers
    assert result.prior is not None
    if result.settings.model != summary.model:  # a light tail has no index of its own, and plans as one that bends
        study = with_population(study, model=summary.model, shape="bending")
    document = study.to_document()
    document["population"] = (
        document.get("population", {}) | _law(study, summary) | {key: facts[key] for key in facts if key != "held"}
    )
    document["priors"] = document.get("priors", {}) | {"index": {"family": "gamma", **result.prior._asdict()}}
    population = study.population.changed(**_law(study, summary))
    goals = [offered_in(goal, population) for goal in study.goals]  # another model may not offer a goal's method
    document["goals"] = [_goal(study, goal, summary, facts) for goal in goals]
    document["recruitment"] = _recruitment(study, summary, facts, answers)
    document |= {"pilot": summary, "data": result.settings, "data_mark": result.settings.mark}
    return _holding_the_goals(document | {"adopted": None, "looks": None}, summary)


def _holding_the_goals(document: dict[str, Any], summary: PilotSummary) -> Study:
    """A threshold that the data chose comes down, if a goal lies below it and the tail may bend."""
    try:
        return Study.parse(document)
    except InputError as error:
        if error.path[:1] != ("goals",) or summary.scale_rule != "auto":
            raise
        plain = Study.parse(document | {"goals": new_study().goals, "given": None})
        lower = [point.threshold for point in summary.profile if point.threshold < summary.scale]
        for scale in reversed(lower if plain.population.may_bend else []):
            with suppress(InputError):
                if moved := following_pilot(plain, scale):
                    return moved.changed(goals=document["goals"], given=document.get("given"))
        raise


def _summary(result: "PilotResult") -> PilotSummary:
    if result.summary is None:
        raise InputError(f"The fit gives no prior. {result.prior_problem or 'It has not finished.'}")
    return result.summary


def _stated(study: Study, key: str) -> float | None:
    values = (getattr(part, key, None) for part in (study.population, study.recruitment, *study.goals))
    return next((value for value in values if value is not None and (value or key != "held")), None)


def _law(study: Study, summary: PilotSummary) -> dict[str, Any]:
    """A cap or a model that the user stated is about the coming study, so a pilot without one leaves it."""
    own, earlier = study.population, study.pilot
    is_own_cap = own.cap is not None and own.cap > summary.scale and not (earlier and earlier.cap == own.cap)
    is_own_model = own.family.HAS_LOCAL_INDEX and not earlier and (summary.model, summary.kind) == ("pareto", "amounts")
    return {
        "scale": summary.scale,
        "model": own.model if is_own_model else summary.model,
        "dispersion": summary.dispersion or (None if earlier and earlier.dispersion else own.dispersion),
        "local_index": None if summary.sigma is None else summary.scale / summary.sigma,
        "upper": summary.upper,
        "values": summary.kind,
        "counted": summary.counted or own.counted,
        "step": summary.step,
        "cap": own.cap if is_own_cap and own.values == summary.kind else summary.cap,
    }


def baseline_keys(pair: TwoGroupTest, n: int) -> dict[str, Any]:
    """A pilot is the finished group of a comparison, so only the other takes time."""
    names = {"first_name": pair.first_name or "the new sample", "second_name": pair.second_name or "the baseline"}
    return names | {"second_n": max(n, 2)}


def pilots_rival(pilot: PilotSummary | None, goal: Goal) -> dict[str, float]:
    """The rival that fits the pilot best, as the goal's key; nothing if the pilot found none."""
    if not isinstance(goal.as_target, RivalHypothesis) or pilot is None:
        return {}
    return relative_rival(goal, pilot.lognormal_top if goal.as_target.rival == "lognormal" else pilot.cutoff)


def relative_rival(goal: Goal, value: float | None) -> dict[str, float]:
    """A lognormal's top share or a cut-off as the goal's key: short, and within its range."""
    key = "top" if goal.value_at(("rival",)) == "lognormal" else "cutoff"
    kind = goal.inputs()[key]
    assert isinstance(kind, Number)
    return {key: min(max(float(f"{value:.3g}"), kind.low), kind.high)} if value else {}


def _following(study: Study, own: dict[str, Any], facts: Answers) -> dict[str, Any]:
    """A rate or share that a goal or the recruitment states for itself keeps its ratio to the population's."""
    changes: dict[str, float | None] = {}
    for key in own.keys() & facts.keys() & set(LOCAL_FACTS):
        old, new = getattr(study.population, key), facts[key]
        ceiling = math.inf if key == "events_per_year" else 1.0
        changes[key] = min(own[key] / old * new, ceiling) if old and new and own[key] != old else None
    return own | changes


def _goal(study: Study, goal: Goal, summary: PilotSummary, facts: Answers) -> dict[str, Any]:
    document = _following(study, goal.to_document(), facts)
    if any(getattr(goal, key) == value for key, value in pilots_rival(study.pilot, goal).items()):
        document |= pilots_rival(summary, goal)
    if isinstance(pair := goal.as_target, TwoGroupTest) and pair.second_n in (None, study.pilot and study.pilot.n):
        document |= baseline_keys(pair, summary.n)
    if "as_fitted" in goal.own_keys():  # the new prior is about a Pareto fit
        document["as_fitted"] = True
    if "scale_chosen" in goal.own_keys() and TopFit.takes(goal.TARGET):  # what an amount risks is the tail's shape
        return document | {"scale_known": True, "scale_chosen": False}
    if "scale_chosen" in goal.own_keys() and summary.scale_rule == "auto" and facts.get("held"):
        return document | {"scale_known": False, "scale_chosen": True}  # the study's own data have chosen it
    was_automatic = study.pilot is not None and study.pilot.scale_rule == "auto"
    if "scale_chosen" in goal.own_keys() and not goal.scale_known and (was_automatic or summary.scale_rule == "auto"):
        document |= {"scale_chosen": summary.scale_rule == "auto", "scale_known": summary.scale_rule == "given"}
    return document


def _with_own_terms(parts: tuple[FramePart, ...], before: Recruitment) -> list[dict[str, Any]]:
    """Response rates and costs that were stated for the same strata stay."""
    stated = {stratum.name: stratum.to_document() | {"tail_mean": None} for stratum in before.strata}
    is_same = all(part.name in stated for part in parts)
    return [(stated[part.name] if is_same else {}) | part.to_document() for part in parts]


def _recruitment(study: Study, summary: PilotSummary, facts: Answers, answers: Answers) -> dict[str, Any] | None:
    before = study.recruitment or Recruitment()
    document = _following(study, before.to_document(), facts)
    if study.recruitment and (how := recruitment_in_force(study)) and not (how.invites and how.events_per_year):
        if how.events_per_year and facts.get("events_per_year"):
            document["by"] = "events"
        elif how.states_survey:
            document["by"] = "survey"
    if summary.survey and summary.survey.strata:
        document |= {"strata": _with_own_terms(summary.survey.strata, before), "by": "survey"}
    if "held" in facts:
        document["held"] = facts["held"]
    surveys = document.get("by") == "survey" or not facts.get("events_per_year")
    if (key := "tail_share" if surveys else "events_per_year") in facts:
        from_data = key not in answers and not (surveys and document.get("strata"))
        document["rate_basis"] = summary.rate_basis if from_data else None
    return document if study.recruitment or any(document.values()) else None
