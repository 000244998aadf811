"""Every test as the start page offers it, run on raw values: how often it rejects a true null, and a false one."""

import numpy as np
import pytest
from scipy import special, stats

from planner.analyses.samples import Populations, Samples
from planner.forms.start import first_questions, first_study
from planner.models.counts import Counts
from planner.models.pareto import Pareto
from planner.models.recording import Observed
from planner.models.rivals.conditional_test import ConditionalTest
from planner.pilot.scripting import fit
from planner.plan.plan import make_plan
from tests import rival_samples
from tests.studies import fixed
from tests.whole_study.laws import root
from tests.whole_study.simulation import TIMES

POPULATIONS = {
    "amounts": {"scale": 1},
    "counts from 1": {"values": "counts", "scale": 1},
    "rounded and capped": {"scale": 1, "step": 0.5, "cap": 20},
    "magnitudes": {"values": "magnitudes", "scale": 2, "step": 0.1},
}
INDEX, RHO = 1.0, 2.0  # the second is Barabási and Albert's, an exponent of 3


def planned(key, population, index=INDEX):
    values = population.get("values", "amounts")
    question = next(item for item in first_questions("science", values).values() if item.key == key)
    study = first_study("science", question, values).changed(population=population)
    plan = make_plan(study.with_value(("priors", "index"), fixed(index)))
    return plan.goals[0].problem, plan.n


class Recorded(Samples):
    """Raw values in units of the scale, written down and fitted as the population says."""

    def __init__(self, values, population):
        counts = population.values == "counts"
        self.data = Observed(np.log(values)) if counts else population.recording.observe(np.log(values))
        self.size = self.degrees_of_freedom = values.shape[1]
        self.log_sum = np.log(values).sum(axis=1, keepdims=True)
        self.model = Counts(start=population.scale) if counts else Pareto()
        if counts or population.step:  # a tally is fitted far sooner
            lows, firsts, places = np.unique(self.data.low.round(9), return_index=True, return_inverse=True)
            rows = np.arange(len(values))[:, None] * lows.size + places.reshape(values.shape)
            times = np.bincount(rows.ravel(), minlength=len(values) * lows.size).reshape(len(values), -1)
            self.data = Observed(lows, None if counts else self.data.high.flat[firsts], times * 1.0)

    @property
    def fitted(self):
        if not isinstance(self.model, Counts):
            return self.model.fit(self.data)
        return self.model.at(fitted_index(self.log_sum / self.size, self.model.start))

    def log_neighbours(self, rank):
        raise NotImplementedError

    mean = log_neighbours


def fitted_index(mean_log, start):
    def score(index):
        below, above = (special.zeta(index + 1 + step, start) for step in (-1e-5, 1e-5))
        return np.log(below / above) / 2e-5 - np.log(start) - mean_log

    return root(score, 0.05 + 0 * mean_log, 12.0, 12)


class Raw(Populations):
    def __init__(self, problem, first, second):
        self.__dict__.update(population=problem.risk.population, groups=(first, second or first))

    def draw(self, n, scale_known, second_group=False):
        assert scale_known
        shape = TIMES * min(400_000 // n, 4000), n
        return Recorded(self.groups[second_group](np.random.default_rng(second_group), shape), self.population)

    def rival_statistics(self, rival, n):
        return ConditionalTest.against(rival).statistics(self.draw(n, True).data)


def rejections(problem, n, first, second=None):
    """The share, and by how much it may miss: a point and three standard errors."""
    rejected = ~problem.risk.analysis.keeps_null(Raw(problem, first, second), n)
    print(f"\nn {n}, rejected {rejected.mean():.4f} of {rejected.size}", end=" ")
    return rejected.mean(), 0.01 + 3 * rejected.std() / np.sqrt(rejected.size)


def assert_rejects(share, *arguments):
    found, slack = rejections(*arguments)
    assert found == pytest.approx(share, abs=slack)


def power_law(population, index):
    if population.get("values") == "counts":
        return lambda rng, shape: 1.0 * rng.zipf(index + 1, shape)
    return lambda rng, shape: (1 - rng.random(shape)) ** (-1 / index)


def yule(start):
    """By inverting P(K > k) = k·B(k, ρ + 1), which for ρ = 2 is 2/((k + 1)(k + 2))."""

    def draw(rng, shape):
        beyond = (1 - rng.random(shape)) / (start * (start + 1))
        return np.maximum(np.ceil(np.sqrt(0.25 + 1 / beyond) - 1.5), start) / start

    return draw


@pytest.mark.parametrize("name", POPULATIONS)
def test_the_test_of_one_index(name):
    population = POPULATIONS[name]
    problem, n = planned("index-test", population, 1.5)
    assert_rejects(0.05, problem, n, power_law(population, problem.risk.target.null))
    assert_rejects(1 - problem.summary(n), problem, n, power_law(population, 1.5))


@pytest.mark.parametrize("name", POPULATIONS)
def test_the_test_of_two_groups(name):
    population = POPULATIONS[name]
    problem, n = planned("two-group-test", population, 1.5)
    first, second = (power_law(population, index) for index in (1.5, 1.5 / problem.prior.mean))
    assert_rejects(0.05, problem, n, first)
    assert_rejects(1 - problem.summary(n), problem, n, first, second)


@pytest.mark.parametrize("name", list(POPULATIONS)[:3])
@pytest.mark.parametrize("rival", ["lognormal", "cut-off"])
def test_the_tests_against_a_rival(name, rival):
    population = POPULATIONS[name]
    problem, n = planned(f"rival-test {rival}", population)
    goal, sigma = problem.goal, 1 / problem.risk.analysis.rival.steepness(INDEX)
    density = {
        "lognormal": lambda k: stats.lognorm.logpdf(k, sigma, scale=np.exp(-stats.norm.isf(goal.top) * sigma)),
        "cut-off": lambda k: -(INDEX + 1) * np.log(k) - k / goal.cutoff,
    }

    def draw(rng, shape):
        if name == "counts from 1":
            return rival_samples.counts(rng, shape, 1, density[rival])
        if rival == "lognormal":
            return rival_samples.lognormal(rng, shape, goal.top, sigma)
        return rival_samples.cut_off(rng, shape, goal.cutoff, INDEX)

    assert_rejects(0.05, problem, n, power_law(population, INDEX))
    assert_rejects(1 - problem.summary(n), problem, n, draw)


@pytest.mark.parametrize("key", ["index-test", "two-group-test", "rival-test lognormal", "rival-test cut-off"])
def test_far_enough_out_preferential_attachment_raises_no_more_false_alarms(key):
    """There Yule's law is a power law of its own exponent."""
    problem, n = planned(key, {"values": "counts", "scale": 100}, 1.5)
    assert_rejects(0.05, problem, min(n, 300), yule(100))


@pytest.mark.parametrize("key", ["index-test", "two-group-test"])
def test_nor_does_it_from_1_where_the_exponent_is_the_one_that_a_fit_finds(key):
    support = np.arange(1.0, 1e5)
    index = fitted_index(np.log(support) @ stats.yulesimon.pmf(support, RHO), 1).item()
    problem, n = planned(key, POPULATIONS["counts from 1"], 1.5)
    if key == "index-test":
        problem = problem_of(problem.goal.changed(null=index))
    found, slack = rejections(problem, n, yule(1))
    assert found <= 0.05 + slack


def problem_of(goal):
    study = first_study("science", values="counts")
    return study.changed(goals=[goal]).problem(goal)


@pytest.mark.parametrize("rival", ["lognormal", "cut-off"])
def test_a_pilot_runs_the_test_that_is_planned(rival):
    problem, _ = planned(f"rival-test {rival}", POPULATIONS["counts from 1"])
    degrees = rival_samples.counts(np.random.default_rng(0), 200, 1, lambda k: -2 * np.log(k) - k / 40)
    found = getattr(fit(degrees, scale=1, counts=True, resamples=0).rivals, rival.replace("-", "_")).p_value
    test = ConditionalTest.against(problem.risk.analysis.rival)
    assert found == pytest.approx(test.p_value(Observed(np.log(degrees)), 200).item(), rel=1e-3) and found < 0.3
