"""Page one, for a funder: what to collect, what it will tell, what it costs, what could spoil it, and one figure."""

from collections.abc import Iterator
from dataclasses import replace

from planner.forms.items import departures
from planner.forms.plan import plan_sections
from planner.plan.horizon import is_beyond_horizon
from planner.plan.plan import Plan
from planner.present.finding import Finding
from planner.present.pilot.today import estimate_sentences
from planner.present.plan.answer import Answer, goal_sentence
from planner.present.plan.layers import layers_table
from planner.present.plan.overview import main_figure
from planner.present.plan.ways import ways, ways_table
from planner.present.vocabulary import vocabulary
from planner.present.words.collection import pool_sentence, price_phrase
from planner.present.words.goals import subject
from planner.present.words.promise import expected_phrase
from planner.present.words.survey import allocation_sentence, share_sentence
from planner.present.words.targets import target_name
from planner.report.assumptions import main_assumption
from planner.report.goals import is_disputed, spelled_out, with_caveat
from planner.report.justification import belief
from planner.report.model import Findings, Heading
from planner.report.numbering import Item
from planner.report.pilot import data_line
from planner.report.text import full_stop, sentences
from planner.study.study import Study

_FACTOR = "Within a factor of 2 means from half to twice the true value."


def key_facts(study: Study, plan: Plan, said: Answer) -> list[tuple[str, str]]:
    """Each under its label. What is given is kept apart from what the goal takes."""
    design, has_size, words = plan.design, bool(plan.size), vocabulary(plan.design)
    is_table, is_far = layers_table(plan) is not None, is_beyond_horizon(plan)
    states_need = design.given or is_far
    now = None if is_table else plan.goals[plan.binding].today
    today = estimate_sentences(design, now, target_name(now.target, words)) if now else []
    needed = f"That is n = {plan.n:,}." if plan.n and plan.collection and said.chain and said.comparison else ""
    price = (
        f", at {price_phrase(plan.collection.how, words)}" if plan.collection and plan.collection.how.has_costs else ""
    )
    facts = [
        ("What that buys" if design.given else "What to collect", " → ".join(said.chain)),
        *([] if is_table else _goals(plan, "What it will tell" if has_size else "Why")),
        ("A factor", _FACTOR if "factor " in said.headline else ""),
        ("What is needed", sentences(said.comparison, needed) if is_far else ""),
        ("How" if plan.goals[plan.binding].fit_top_at(plan.size) is not None else "If not", said.shape),
        ("But", "That is not assured, because of the problems below." if is_disputed(plan, said) else ""),
        ("What to expect", _expectation(plan) if has_size else ""),
        ("The share", share_sentence(design, plan.binding, words)),
        ("Whom to ask", allocation_sentence(plan, words) if has_size else ""),
        ("What it costs", f"{said.cost}{price}" if has_size and said.cost else ""),
        ("What is needed", sentences(said.comparison, needed) if design.given else ""),
        ("The pool", pool_sentence(plan)),
        ("The data", data_line(design)),
        ("Also stated", _rare_inputs(study, plan.binding)),
        ("Known today", sentences(*dict.fromkeys([*today, "" if states_need or is_table else said.comparison]))),
        *said.asides.items(),
    ]
    return [(label, text) for label, text in facts if text]


def _rare_inputs(study: Study, goal_index: int) -> str:
    """Those that the form folds away, as the justification speaks of the usual ones."""
    stated = departures(item for section in plan_sections(study, goal_index) for item in section.items)
    return full_stop("; ".join(stated)) if stated else ""


def _expectation(plan: Plan) -> str:
    """Where the goal's own sentence does not give it."""
    problem, words = plan.goals[plan.binding].problem, vocabulary(plan.design)
    goal = problem.goal
    if goal.is_test:
        return belief(plan.design, goal.parameter, words) if problem.degree != 0 else ""
    is_given = goal.has_margin or not (goal.is_chance or words.is_technical)
    value = "" if is_given or plan.goals[plan.binding].today else expected_phrase(problem, words)
    return value and f"We expect {subject(goal, words)} to be {value}."


def _goals(plan: Plan, label: str) -> list[tuple[str, str]]:
    words, total = vocabulary(plan.design), len(plan.goals)
    if total == 1:
        return [(label, goal_sentence(plan, 0, words))]
    places = (item.place for item in spelled_out(plan))
    return [(f"Goal {place + 1} of {total}", goal_sentence(plan, place, words)) for place in places]


def first_page(plan: Plan, said: Answer) -> Iterator[Item]:
    """What stands between the key facts and the justification."""
    place = plan.binding
    routes = ways_table(ways(plan, place))
    if routes and len(plan.goals) > 1:
        about = subject(plan.goals[place].goal, vocabulary(plan.design))
        routes = replace(routes, title=f"{routes.title}, for {about}")
    yield from filter(None, (layers_table(plan), routes))
    yield Heading("What could spoil it")
    yield Findings((*said.findings, Finding("assumption", "note", main_assumption(plan))))
    yield with_caveat(main_figure(plan, place), plan, place)
