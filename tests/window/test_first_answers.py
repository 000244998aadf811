"""From a first start to an answer in at most ten clicks or entries. With QT_QPA_PLATFORM=xcb, in a real X window."""

import pytest
from PySide6.QtTest import QTest

from planner.plan.plan import make_plan

MOST_STEPS = 10


def take(user, *steps):
    """A name alone is a click, and a name with a text is an entry. A None types into the field that has the focus."""
    assert len(steps) <= MOST_STEPS
    for name, *text in steps:
        if name is None:
            QTest.keyClicks(user.window.focusWidget(), *text)
        elif text:
            user.type(name, *text)
        else:
            user.click(name)
        user.settle()


def test_an_exponent_to_a_tenth(newcomer):
    take(newcomer, ("A power law",), ("The exponent",), ("Within ±", "0.1"), ("Lower end", "2.1"), ("Upper end", "2.7"))
    (goal,) = newcomer.study.goals
    assert (goal.margin, goal.tolerance, goal.scale_known) == (0.1, None, True)
    n = make_plan(newcomer.study).n
    assert n == pytest.approx((1.645 * 1.4 / 0.1) ** 2, rel=0.02)  # the normal law's
    assert newcomer.answer == f"You need {n:,} tail observations"


def test_the_top_share_to_three_points_with_a_budget(newcomer):
    take(
        newcomer,
        ("Wealth or incomes",),
        ("A top share of the whole population",),
        ("Within ±", "3"),
        ("Households above it", "200,000"),
        ("Response rate", "30%"),
        ("Cost of one unit", "25"),
        ("Currency", "EUR"),
        ("What I can afford",),
        (None, "1 million"),
    )
    plan = make_plan(newcomer.study)
    assert (plan.goals[0].goal.top, plan.goals[0].goal.margin) == (0.01, 0.03)
    assert 990_000 < plan.collection.cost <= 1_000_000
    assert (
        newcomer.answer.startswith("A budget of 1,000,000 EUR: ±") and "±3 points" in newcomer.results.comparison.text()
    )


def test_the_papers_sample_size(newcomer):
    entries = ("Mean squared error ≤", "0.05"), ("Mean", "1.9"), ("Variance", "0.6")
    take(newcomer, ("Risk functions",), ("The Pareto index",), *entries)
    assert newcomer.answer == "You need 183 observations"
