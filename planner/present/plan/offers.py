"""The ways in which a study could be run: a survey's designs, and the helps for claims that come too slowly."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from planner.analyses.simulated.top_fit import TopFit
from planner.base.errors import InputError
from planner.base.formatting import number, stated
from planner.goals.questions import revised
from planner.plan.horizon import horizon_of, is_beyond_horizon
from planner.plan.plan import Plan, make_plan
from planner.present.vocabulary import vocabulary
from planner.present.words.collection import pool_phrase
from planner.priors.gamma import Gamma
from planner.priors.prior import Prior
from planner.study.design import Design
from planner.study.editing import first_pool
from planner.study.recruitment import Recruitment, pool_in_use, recruitment_in_force, sampled_as
from planner.targets.change import Change

_LONGEST_LIST, _LISTED_SHARE = 500, 0.005  # of the tail, in a first suggestion
_BENDING = {"shape": "bending", "model": "pareto"}
_FIRST_DOUBT = 0.1  # of a benchmark that is not stated yet, as a share of it


@dataclass(frozen=True)
class Way:
    name: str
    assumes: str
    change: Callable[[Any], Any]  # from a study to the study run this way, which for the way in use is itself


def offered_ways(plan: Plan, goal_index: int) -> list[Way]:
    return [*_survey_ways(plan, goal_index), *_claim_ways(plan)]


def _survey_ways(plan: Plan, goal_index: int) -> Iterator[Way]:
    design, words, how = plan.design, vocabulary(plan.design), recruitment_in_force(plan.design)
    if how is None or not how.states_survey:
        return
    population, has_strata = design.population, bool(design.recruitment and design.recruitment.strata)
    if design.pilot and design.pilot.survey and design.pilot.survey.effective:
        yield Way("As the last wave", "The same oversampling and clusters", partial(_sampled, "pilot"))
    if has_strata:
        yield Way("By strata", "The frame gives each unit's stratum", partial(_sampled, "strata"))
    yield Way("At random", "Everyone is as likely to be invited", partial(_sampled, "random"))
    if not (words.has_samples and population.family.IS_STRICT and TopFit.takes(design.goals[goal_index].TARGET)):
        return
    if isinstance(target := design.goals[goal_index].as_target, Change):
        name, overlap = ("With a fresh sample", 0.0) if target.overlap else ("With half interviewed again", 0.5)
        assumes = f"A correlation of {number(target.correlation)} between waves" if overlap else "Independent waves"
        yield Way(name, assumes, lambda study: study.with_value(("goals", goal_index, "overlap"), overlap))
    elif population.known_top:
        yield Way("Without the list", "The sample must find the largest", partial(_listing, None))
    elif listed := min(int((population.tail_size or 0) * _LISTED_SHARE), _LONGEST_LIST):
        yield Way(f"With a list of the top {listed:,}", "The list is complete and right", partial(_listing, listed))


def _sampled(name: str, design: Design) -> Design:
    if sampled_as(design) == name:
        return design
    return design.changed(recruitment=(design.recruitment or Recruitment()).changed(design=name))


def _listing(listed: int | None, design: Design) -> Design:
    return design.with_value(("population", "known_top"), listed)


def _claim_ways(plan: Plan) -> Iterator[Way]:
    design, words = plan.design, vocabulary(plan.design)
    if not (words.insures and horizon_of(design) and design.population.events_per_year and design.priors.index):
        return
    waiting = _tried(_run, design)
    if waiting is None or not is_beyond_horizon(plan if waiting == design else make_plan(waiting)):
        return
    how, benchmark = _with_pool(design), _benchmark(design).law
    pool = f"A pool of {pool_phrase(how, words)}"
    outside = f"{words.index} near {words.show_index(benchmark.mean)} ± {number(benchmark.variance**0.5, 2)}"
    in_use = pool_in_use(design)  # it stays under an exact law, as in the answer's own "if exactly Pareto"
    law = f"The tail is exactly {design.population.family.name()}{', and the pool' * (in_use != 'none')}"
    found = [
        Way("Wait", "The tail may bend", _run),
        Way(f"Buy {stated(how.pool_years)} years of a pool", pool, partial(_run, pool="past")),
        *([Way("Join a pool", pool, partial(_run, pool="joined"))] if in_use == "joined" else []),
        Way("Blend with a benchmark", f"An exact law, and {outside}", partial(_run, method="bayes")),
        Way("Assume an exact law", law, partial(_run, pool=in_use, shape="exact")),
    ]
    if all(_tried(way.change, design) != design for way in found):
        yield Way("As planned", "Several of the below", lambda same: same)
    yield from found


def _tried(change: Callable[[Design], Design], design: Design) -> Design | None:
    try:
        return change(design)
    except InputError:
        return None


def _with_pool(design: Design) -> Recruitment:
    return design.recruitment if design.recruitment and design.recruitment.events_per_year else first_pool(design)


def _benchmark(design: Design) -> Prior:
    """One that is not stated yet starts near what is expected."""
    index = float(f"{design.priors.of('index').law.quantile(0.5):.2g}")
    return design.priors.analysis or Gamma.parse({"mean": index, "sd": float(f"{_FIRST_DOUBT * index:.1g}")})


def _run(design: Design, pool: str = "none", method: str = "ml", shape: str = "") -> Design:
    """With those helps and no other. What the user has stated of a pool or a benchmark is kept."""
    parts: dict[str, Any] = {}
    if pool != pool_in_use(design):
        parts["recruitment"] = _with_pool(design).changed(pool=pool)
    if any((goal.method == "bayes") != (method == "bayes") for goal in design.goals):
        parts["goals"] = tuple(revised(goal, method=method) for goal in design.goals)
    if method == "bayes" and design.priors.analysis is None:
        parts["priors"] = design.priors.changed(analysis=_benchmark(design))
    if method != "bayes" and (shape == "exact") == design.population.may_bend:  # a blend is exact in any case
        parts["population"] = design.population.changed(**{"shape": shape} if shape else _BENDING)
    return design.changed(**parts) if parts else design
