"""The risk's densities as De Santis, Gubbiotti and Perone Pacifico (2024) print them: no limit, and no other size."""

from dataclasses import replace

from planner.base.figure import Figure
from planner.plan.plan import Plan
from planner.present.comparison import Curve, focus_size
from planner.present.goals import measure, method_label
from planner.present.risk_figures import density_figure
from planner.present.vocabulary import vocabulary


def paper_figures(plan: Plan, place: int) -> tuple[Figure, Figure | None]:
    """Goals that differ only in method share a panel for each size. Otherwise each of two goals has a panel."""
    sizes, words = getattr(plan.design, "compare", ()) or (focus_size(plan, place),), vocabulary(plan.design)
    pair = plan.goals[place - place % 2 :][:2]
    if len(pair) == 2 and pair[0].goal.as_target == pair[1].goal.as_target and pair[0].goal.loss == pair[1].goal.loss:
        panels = {
            f"n = {n:,}": [Curve(item.problem, n, method_label(item.goal)) for item in pair] for n in sizes[:2]
        }.items()
    else:
        panels = {
            f"{measure(item.goal, words)}, goal {item.place + 1}": [Curve(item.problem, n, f"n = {n:,}") for n in sizes]
            for item in pair
        }.items()
    first, *second = (
        replace(density_figure(curves, words=words, with_limit=False, first_colour=1), title=f"Density: {name}")
        for name, curves in panels
    )
    return first, next(iter(second), None)
