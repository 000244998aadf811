"""Studies that between them reach every wording and every section."""

from functools import cache

import numpy as np

from planner.pilot.scripting import fit
from planner.sensitivity.suggestions import suggested_sweep
from planner.study.examples import load_example
from planner.study.from_pilot import with_pilot
from tests.every_goal import BENCHMARK
from tests.studies import INCOME, SQUARED, fixed, study_of

AWKWARD = '=SUM(A1) <b>&amp;</b> #emph[x] *y* _z_ $5 and $x^2$ \\frac {{ 7*7 }} "q" // @ref 李明 Жук'
PILOT = {
    "file": "claims.csv",
    "values": 2208,
    "n": 400,
    "scale": 1000,
    "scale_rule": "auto",
    "index": 1.5,
    "se": 0.1,
    "low": 1.31,
    "high": 1.7,
    "trust": 0.25,
    "verdict": "The tail is consistent with a Pareto law.",
    "design_effect": 1.4,
}
FROM_PILOT = {"family": "gamma", "mean": 1.5, "variance": 0.04}
SURVEY = {"tail_share": 0.05, "response_rate": 0.3, "unit_cost": 25, "currency": "EUR"}
LENGTH = {"target": "index", "method": "wald", "loss": "length", "max_risk": 0.5, "criterion": "mean"}
SCALE = {"target": "scale", "method": "ml", "loss": "squared", "index": 2.5, "max_risk": 1}
QUANTILE = {"target": "quantile", "method": "ml", "loss": "log-squared", "probability": 0.95, "max_risk": 0.05}
TEST = {"target": "index-test", "method": "exact", "loss": "type-ii", "null": 2, "alpha": 0.05, "alternative": "less"}
TWO_GROUPS = {"target": "two-group-test", "method": "exact", "loss": "type-ii", "alpha": 0.05, "max_risk": 0.2}
TWO_GROUPS |= {"alternative": "two-sided", "allocation": 2, "criterion": "mean"}
WITHIN = {"method": "ml", "loss": "miss", "tolerance": 0.2, "max_risk": 0.1, "criterion": "mean", "scale_known": True}
Q99 = {"target": "quantile", "probability": 0.99}
INDEX = WITHIN | {"target": "index"}
RIVAL = {"target": "rival-test", "method": "exact", "loss": "type-ii", "rival": "lognormal", "top": 0.1, "alpha": 0.05}
WAVES = TWO_GROUPS | {"allocation": None, "second_n": 900, "first_name": "2026", "second_name": "2021"}
EQUIVALENT = TWO_GROUPS | {"alternative": "equivalent", "within": 1.3, "first_name": "North", "second_name": "South"}
STRATA = [{"name": "Rich", "size": 20_000, "tail_share": 0.5}, {"name": "Rest", "size": 900_000, "tail_share": 0.01}]
REASON = "In simulation, choosing the scale from the data raised the risk to 0.11, and 420 observations restored it."


def pool(*names):
    parts = [
        {"family": "gamma", "mean": 1.5 + 0.3 * place, "variance": 0.1, "name": name}
        for place, name in enumerate(names)
    ]
    return {"family": "mixture", "parts": parts}


@cache
def bent_study():
    """A Pareto fit from the foot of a shifted tail puts the 99% quantile far too high."""
    values = 500 + 1500 * np.random.default_rng(1).pareto(2.5, 6000)
    return with_pilot(study_of(WITHIN | Q99, field="claims"), fit(values, scale=500, resamples=200))


def many_goals(total=30):
    return study_of(*(WITHIN | Q99 | {"probability": 0.9 + 0.003 * place} for place in range(total)))


def wealth_study(**rest):
    goal = WITHIN | {"target": "index", "tolerance": 0.1}
    population = {"scale": 1_000_000, "unit": "EUR", "tail_share": 0.05}
    recruitment = {"response_rate": 0.3, "design_effect": 2, "unit_cost": 25, "currency": "EUR"}
    return study_of(goal, field="wealth", population=population, recruitment=recruitment, **rest)


def awkward_study():
    plain = study_of(index=pool("=A $x$ <i>李</i>", "#b *ب* \x07"), recruitment=SURVEY | {"currency": "$<u>#¥"})
    scenario = {"name": "=1+1 <b>$a$</b> 東京", "priors": {"index": fixed(2)}, "goals": [SQUARED]}
    words = {"author": "Ωμέγα <O'Neil> محمد", "why": f"{AWKWARD}\n\n  two\x00\x1b\ufffe  spaces\u202e " + "long " * 40}
    words["source"] = "https://example.org/" + "a1" * 80 + " नमस्ते 😀"
    return plain.changed(title=AWKWARD, scenarios=[scenario], report=words, pilot=PILOT | {"file": "=<b>$f$.csv"})


def full_study():
    """Every section has something to say."""
    study = study_of(
        SQUARED, QUANTILE, index=FROM_PILOT, pilot=PILOT | {"history": [1.4, 1.8, 1.5]}, recruitment=SURVEY
    )
    sweep = suggested_sweep(study).with_value(("first", "steps"), 50).with_value(("second", "steps"), 50)
    scenario = {"name": "Vague prior", "priors": {"index": INCOME}, "goals": study.goals}
    words = {
        "author": "Ada Lovelace",
        "why": "It halves the error of the last survey.",
        "source": "Last year's claims.",
    }
    return study.changed(title="Large claims", sweeps=[sweep], scenarios=[scenario], report=words)


CASES = {
    "plain": lambda: load_example("guide-0-first-plan"),
    "survey": wealth_study,
    "layer": lambda: load_example("guide-2-reinsurance-layer"),
    "bent": bent_study,
    "bent, taken as exact": lambda: bent_study().with_value(("population", "shape"), "exact"),
    "capped": lambda: study_of(INDEX, field="claims", population={"scale": 10, "cap": 50, "unit": "EUR million"}),
    "chosen": lambda: study_of(INDEX | {"scale_known": False, "scale_chosen": True}),
    "generalized": lambda: study_of(INDEX, index=FROM_PILOT, population={"scale": 10, "model": "generalized"}),
    "bounded": lambda: study_of(INDEX, index=fixed(1.5), population={"scale": 1, "model": "bounded", "upper": 100}),
    "counts": lambda: study_of(INDEX, index=fixed(1.5), field="science", population={"scale": 1, "values": "counts"}),
    "strata": lambda: study_of(INDEX, recruitment={"strata": STRATA, "unit_cost": 25, "response_rate": 0.5}),
    "waves": lambda: study_of(WAVES, ratio=fixed(1.3)),
    "equivalent": lambda: study_of(EQUIVALENT, ratio=fixed(1)),
    "rival": lambda: study_of(RIVAL | {"max_risk": 0.2}, index=fixed(1.5), field="science"),
    "blend": lambda: study_of(INDEX | {"method": "bayes"}, index=FROM_PILOT, analysis=BENCHMARK),
    "two groups": lambda: study_of(TWO_GROUPS, recruitment=SURVEY),
    "fixed": lambda: study_of(index=fixed(1.9)),
    "pooled": lambda: study_of(index=pool("Ada", "Bo"), report={"why": "It halves the error", "source": "A workshop."}),
    "several": lambda: study_of(SQUARED, LENGTH, SCALE),
    "given n": lambda: study_of(given={"n": 100}),
    "tiny n": lambda: study_of(given={"n": 2}),
    "budget": lambda: study_of(recruitment=SURVEY, given={"budget": 500_000}),
    "no budget": lambda: study_of(recruitment=SURVEY, given={"budget": 10}),
    "ceiling": lambda: study_of(TEST | {"max_risk": 0.2}),
    "wrong side": lambda: study_of(TEST | {"max_risk": 0.2}, SQUARED, index=fixed(3)),
    "infinite": lambda: study_of(QUANTILE | {"criterion": "mean"}, index={"family": "gamma", "shape": 2, "rate": 1}),
    "beyond": lambda: study_of(SQUARED | {"max_risk": 1e-12}),
    "sawtooth": lambda: study_of(QUANTILE | {"method": "order-statistic"}),
    "pilot": lambda: study_of(index=FROM_PILOT, pilot=PILOT, recruitment=SURVEY),
    "history": lambda: study_of(index=FROM_PILOT, pilot=PILOT | {"history": [1.4, 1.6, 1.5]}),
    "adopted": lambda: study_of(adopted={"n": 420, "replaces": 183, "reason": REASON}),
    "held": lambda: study_of(recruitment={"events_per_year": 20, "held": 500}),
}
