import math

import pytest

from planner.check.restore import restore
from planner.check.run import run_check
from planner.check.simulate import SimulatedRisk
from planner.check.source import TooLarge
from planner.plan.plan import make_plan
from planner.present.check.adoption import adoption
from planner.present.check.pages import findings, headline
from planner.present.check.tables import results_table
from tests.studies import SQUARED, fixed, study_of

pytestmark = pytest.mark.usefixtures("brief")
RANKED = {"target": "quantile", "method": "order-statistic", "loss": "log-squared", "probability": 0.95}


def checked(*goals, index=None, **settings):
    return run_check(study_of(*goals, index=index or fixed(2), check={"effort": "quick", **settings}))


def restored_under_all(check, place=0):
    return check.goals[place].effects[-1].restored


def thinned_risk(n, top_response):
    """Respondents follow a Pareto law with a higher index, so the squared error has a closed form."""
    m, seen = n - 1, 2 * (1 + math.log(top_response) / math.log(0.01))
    return (seen * n) ** 2 / ((m - 1) * (m - 2)) - 2 * 2 * seen * n / (m - 1) + 2**2


def test_the_restoring_size_is_the_exact_one_within_its_range():
    check = checked(nonresponse=True, top_response=0.7)
    exact = next(n for n in range(4, 1000) if thinned_risk(n, 0.7) <= 0.05)
    restored = restored_under_all(check)
    assert restored.low * 0.98 <= exact <= restored.high * 1.02 and restored.high < 1.25 * restored.low
    adopted = adoption(check.plan, check.record)
    assert (adopted.n, adopted.replaces) == (restored.n, check.plan.solution.n)
    assert "respond 70% as often" in adopted.reason and "Monte Carlo range" in adopted.reason


def test_adopting_changes_the_plan_and_not_the_proposal():
    check = checked(nonresponse=True)
    again = run_check(check.plan.design.changed(adopted=adoption(check.plan, check.record)))
    assert again.plan.n == again.goals[0].n == check.proposal
    assert again.proposal == check.proposal


def test_bias_that_no_size_mends_is_named():
    check = checked(nonresponse=True, top_response=0.5)
    restored = restored_under_all(check)
    assert (restored.status, restored.n, check.proposal) == ("bias", None, None)
    assert check.goals[0].effects[1].points[-1][1].value == pytest.approx(thinned_risk(10**9, 0.5), rel=1e-3)
    assert "no sample size is enough" in headline(check) and "That is bias" in findings(check, 0)[0].text


def test_the_proposal_serves_every_goal():
    check = checked(SQUARED, RANKED | {"max_risk": 0.05}, nonresponse=True)
    assert check.proposal >= max(restored_under_all(check, place).n for place in (0, 1))
    assert all(item.problem.is_met(check.proposal) for item in check.plan.goals)
    assert checked(SQUARED, SQUARED | {"max_risk": 0.005}, nonresponse=True).proposal is None


def test_each_departure_is_shown_alone_and_all_together():
    check = checked(rounding=True, capping=True, cap=4, near_pareto=True)
    labels = [row[0] for row in results_table(check.plan, check.record, [0]).rows]
    assert labels == ["By the formulas", "Simulated as stated", "Lomax tail", "Rounded", "Capped", "All together"]


def test_a_goal_that_chooses_its_scale_does_so_in_place_of_the_allowance():
    chosen = SQUARED | {"scale_chosen": True, "loss": "miss", "tolerance": 0.3, "max_risk": 0.1}
    check = checked(chosen, scale_choice=True)
    (item,), size = check.goals, make_plan(study_of(chosen | {"scale_chosen": False})).n
    assert item.n == 2 * size and item.verdict == "agrees" and len(item.effects) == 1
    unchosen = checked(chosen | {"scale_chosen": False}, scale_choice=True, n=item.n).goals[0]
    assert item.mean.value == pytest.approx(unchosen.effects[1].mean.value, abs=5 * item.mean.se)
    assert item.mean.value > 2 * unchosen.mean.value


def test_no_size_rests_on_errors_that_cancel():
    """A Lomax tail lowers the fitted index, and non-response raises it by about as much."""
    check = checked(near_pareto=True, lomax_shift=0.3, nonresponse=True, top_response=0.4)
    lomax, nonresponse, together = (effect.restored for effect in check.goals[0].effects[1:])
    assert (lomax.status, nonresponse.status, together.status) == ("bias", "bias", "ok")
    assert (check.outcome, check.proposal) == ("cancels", None)
    assert any(line.kind == "check-cancels" for line in findings(check, 0))
    assert not any("enough" in line.text or "restores" in line.text for line in findings(check, 0))
    milder = checked(near_pareto=True, lomax_shift=0.08, nonresponse=True, top_response=0.75)
    assert milder.proposal == milder.goals[0].effects[2].restored.n > milder.goals[0].effects[3].restored.high


def test_a_search_stops_at_what_can_be_simulated():
    def measure(n, careful):
        if n > 5000:
            raise TooLarge(n, 5000)
        return SimulatedRisk(100 / n, 1 / n)

    assert restore(measure, 10, 0.1)[0].n in (1000, 1001)
    beyond, _ = restore(measure, 10, 0.001)
    assert beyond.status == "beyond" and 4900 < beyond.largest_tried <= 5000
    assert restore(lambda n, careful: SimulatedRisk(n**-0.2, 0.0), 10, 0.001)[0].status == "beyond"


def test_a_study_too_large_to_search_is_refused_and_the_rest_is_done():
    check = checked(SQUARED | {"max_risk": 1e-6}, scale_choice=True, capping=True, censored=True)
    _, chosen, capped, _ = check.goals[0].effects
    assert chosen.largest_n in (749, 750) and capped.restored.status == "ok"
    assert "cannot be simulated" in headline(check)


def test_noise_alone_proposes_nothing():
    check = checked(RANKED | {"max_risk": 0.05}, capping=True, cap=1e6)  # far beyond the order statistic
    assert check.proposal is None and restored_under_all(check).low == check.plan.n


def test_a_short_interval_that_misses_is_no_success():
    check = checked(SQUARED | {"method": "exact", "loss": "length", "max_risk": 0.3}, near_pareto=True)
    assert "may mislead" in headline(check) and check.goals[0].effects[1].distortion.coverage < 0.8
