"""What blending the data with a benchmark gains, and what it costs if the benchmark is wrong."""

import math
from collections.abc import Iterator

from planner.base.arrays import floats
from planner.base.formatting import capitalised, number, percent, stated_percent
from planner.base.rounding import rounded_up
from planner.base.tabular import Cell, ResultTable
from planner.goals.questions import revised
from planner.plan.doubt import if_exact
from planner.plan.plan import GoalPlan, Plan
from planner.plan.recruiting import collection_at
from planner.plan.today import today
from planner.present.finding import Finding, Mend
from planner.present.vocabulary import Vocabulary, vocabulary
from planner.present.words.headline import sizes_within_reach
from planner.present.words.requirement import reached_width
from planner.present.words.targets import show_value
from planner.risk.problem import Problem
from planner.solver.solve import solve_goal
from planner.study.design import Design
from planner.study.editing import with_goal

_ERRORS = (0.1, 0.2)  # of the benchmark, as shares of the true index


def blend_table(plan: Plan, goal_index: int) -> ResultTable | None:
    item, design, words = plan.goals[goal_index], plan.design, vocabulary(plan.design)
    problem, n, benchmark = item.problem, plan.size or item.solution.n, item.problem.risk.analysis.benchmark
    if benchmark is None or not n:
        return None
    alone = design.problem(revised(item.goal, method="ml"))
    held = sizes_within_reach(design)["today"]
    blended = _needs(design, item.solution.n, words)
    plain = _needs(design, solve_goal(alone, near=item.solution.n).n, words)
    rows: list[tuple[Cell, ...]] = [(what, blended.get(what, "–"), plain.get(what, "–")) for what in blended | plain]
    nows = item.today, today(design, alone.goal)
    if held and all(nows):
        rows.insert(0, ("Estimate today", *(show_value(now.target, now.estimate, words) for now in nows if now)))
    if held and item.goal.has_margin:
        rows.append(("Margin today", *(reached_width(each, held, words) or "–" for each in (problem, alone))))
    for when, size in (("today", held), ("at the end", max(n, held))):
        if size:
            rows.append((f"Weight of the data {when}", percent(_weight(problem, size, benchmark.rate), 2), "100%"))
    reading = item.goal.loss_kind
    measure = "Chance" if item.goal.is_chance else capitalised(reading.MEASURE)
    for error in _ERRORS:
        worst = float(problem.risk(benchmark.mean / floats([1 + error, 1 - error]), problem.effective_size(n)).max())
        rows.append((f"{measure} if the benchmark is {stated_percent(error)} off", reading.show(worst, 2), "–"))
    worth = f"{number(benchmark.shape)} {words.item}s"
    title = f"Blending with a benchmark of {words.show_index(benchmark.mean)}, worth {worth}"
    return ResultTable(title, ("What", "With the blend", "The data alone"), tuple(rows))


def blend_findings(item: GoalPlan, words: Vocabulary) -> Iterator[Finding]:
    """A benchmark that is far from what is expected, for how sure it is, biases the blend until data outweigh it."""
    problem, benchmark = item.problem, item.problem.risk.analysis.benchmark
    if benchmark is None or item.goal.parameter != "index":
        return
    index, n = problem.prior.quantile(0.5), item.solution.n or math.inf
    if (index - benchmark.mean) ** 2 + problem.prior.variance < benchmark.variance:
        return
    alone = if_exact(item.design, problem) if item.design.population.may_bend else None
    if (solve_goal(alone or item.design.problem(revised(item.goal, method="ml"))).n or math.inf) < n:
        source = "the data give" if item.design.pilot else "you expect"
        text = (
            f"The benchmark, {words.show_index(benchmark.mean)}, is too sure for its distance from the "
            f"{words.show_index(index)} that {source}. Its pull must be outweighed, so the blend needs more "
            f"{words.item}s than the data alone."
        )
        mend = Mend("Use the data alone", lambda study: with_goal(study, item.place, revised(item.goal, method="ml")))
        yield Finding("benchmark", "caution", text, (mend,))


def _needs(design: Design, n: int | None, words: Vocabulary) -> dict[str, str]:
    if not n:
        return {}
    needs = {f"{capitalised(words.item)}s in all": f"{rounded_up(n * design.design_effect):,}"}
    collection = collection_at(design, n)
    if collection and collection.how.held:
        needs[f"More {words.item}s"] = f"{collection.groups[0].missing:,}"
    if collection and collection.years is not None:
        needs["More years" if collection.how.held else "Years"] = number(collection.years)
    return needs


def _weight(problem: Problem, n: int, benchmark_rate: float) -> float:
    """The credibility Z of n observations, at the expected index."""
    index, population = problem.prior.quantile(0.5), problem.risk.population
    information = population.tail_model.at(index).information(population.recording)
    log_sum = max(problem.effective_size(n), 0) * index * float(information[0, 0])  # S, or what it is worth
    return log_sum / (benchmark_rate + log_sum)
