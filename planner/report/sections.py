"""What each appendix holds. One that has nothing to say is left out."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from planner.base.formatting import capitalised
from planner.base.progress import Progress, in_stages, stage
from planner.base.tabular import ResultTable
from planner.plan.plan import Plan
from planner.present.check.section import check_section
from planner.present.figures.blend import blend_table
from planner.present.figures.comparison import goals_table, method_curves, other_methods, size_curves, summary_table
from planner.present.plan.answer import answer
from planner.present.plan.overview import AS_PRINTED, View, goal_picture, main_figure, pictures_on_offer, sizes_table
from planner.present.vocabulary import vocabulary
from planner.present.words.collection import collection_table, strata_table
from planner.present.words.goals import measure, subject
from planner.present.words.headline import given_phrase
from planner.present.words.notes import goal_notes
from planner.present.words.priors import describe_prior, heavy_tail_chances, implications, prior_figure
from planner.present.words.requirement import bound_clause, requirement
from planner.report.assumptions import assumptions
from planner.report.formulas import formulas
from planner.report.goals import MOST_DRAWN, caption, drawn_places, with_caveat
from planner.report.justification import as_needed
from planner.report.model import Bullets
from planner.report.numbering import Item
from planner.report.pilot import pilot_section
from planner.report.references import references
from planner.report.text import sentences
from planner.report.what_if import what_if
from planner.study.study import Study

Content = Iterator[Item | None]


def _recruitment(study: Study, plan: Plan, progress: Progress) -> Content:
    plans = {"What the goal takes" if len(plan.goals) == 1 else "What the goals take": as_needed(plan)}
    if study.given:
        plans[f"What the study does with {given_phrase(study, vocabulary(study))}"] = plan
    for title, sized in plans.items():
        if (steps := collection_table(sized)) and len(steps.rows) > 1:
            yield replace(steps, title=title)
        if strata := strata_table(sized):
            yield replace(strata, title=f"{title}, by stratum")


def _summary(study: Study, plan: Plan, progress: Progress) -> Content:
    words = vocabulary(study)
    if len(plan.goals) > 1:
        rest = f" The {MOST_DRAWN} most demanding are shown further." if len(plan.goals) > MOST_DRAWN else ""
        yield replace(goals_table(plan), title=f"The goals, and the sample size that each needs alone.{rest}")
    for place, share in in_stages(drawn_places(plan), progress):
        problem, n = plan.goals[place].problem, plan.goals[place].solution.n
        general = set(goal_notes(problem, words))  # those are among the assumptions
        if at_size := [note for note in goal_notes(problem, words, n) if note not in general]:
            goal = problem.goal  # for an average, the last note says that it is one, and so comes first
            met = (
                bound_clause(goal, goal.max_risk, words)
                if goal.criterion == "mean"
                else requirement(problem, words=words)
            )
            yield caption(sentences(f"At n = {n:,}, {met}.", *reversed(at_size)), plan, place)
        yield from _sizes_and_methods(study, plan, place, share)
        yield blend_table(plan, place)


def _sizes_and_methods(study: Study, plan: Plan, goal_index: int, progress: Progress) -> Iterator[ResultTable]:
    """Those who plan with risk functions get their summaries, and the other methods too."""
    words, goal = vocabulary(study), plan.goals[goal_index].goal
    curves = {"sample size": size_curves(plan, goal_index, study.compare)}
    if words.is_technical and other_methods(study, goal):
        curves["method"] = method_curves(plan, goal_index)
    for by, compared in curves.items():
        if words.is_technical and not all(curve.problem.is_certain for curve in compared):
            table = summary_table(compared, progress, words)
            title = f"{capitalised(measure(goal, words))} for {subject(goal, words)}, by {by}. "
            title += "The summaries are over the prior, and “chance met” is the prior probability that the limit holds."
        else:
            table, title = sizes_table(plan, goal_index, compared), f"What each {by} gives for {subject(goal, words)}."
        yield replace(table, title=caption(title, plan, goal_index))


def _against_n(study: Study, plan: Plan, progress: Progress) -> Content:
    for place, _ in in_stages(drawn_places(plan), progress):
        if place != plan.binding:  # page one has that
            yield with_caveat(main_figure(plan, place), plan, place)


def _densities(study: Study, plan: Plan, progress: Progress) -> Content:
    """The picture that the window shows first, unless that is only the spike of a certain risk."""
    for place, _ in in_stages(drawn_places(plan), progress):
        picture = next(key for key in (*pictures_on_offer(study, place), "density") if key != AS_PRINTED)
        if picture != "density" or not plan.goals[place].problem.is_certain:
            figure = goal_picture(plan, View(place), picture, size_curves(plan, place, study.compare))
            text = f"{figure.caption} {figure.title}." if picture == "laws" else figure.caption
            yield with_caveat(replace(figure, caption=text), plan, place)


def _check(study: Study, plan: Plan, progress: Progress) -> Content:
    if section := check_section(plan):
        yield from section.paragraphs
        yield section.table
        yield section.figure


def _sensitivity(study: Study, plan: Plan, progress: Progress) -> Content:
    yield from what_if(plan, stage(progress, 0, 0.5))
    if study.sweeps or study.scenarios:
        from planner.sensitivity.exhibits import exhibits  # most reports need none of its figures

        yield from exhibits(study, stage(progress, 0.5, 1))


def _prior(study: Study, plan: Plan, progress: Progress) -> Content:
    words = vocabulary(study)
    for name in study.parameters:
        prior = study.priors.of(name)
        has_moments = name == "index" and not prior.law.is_fixed and study.population.has_infinite_mean_up_to_one
        is_of_amounts = study.population.values != "magnitudes"
        chances = heavy_tail_chances(prior.law) if has_moments and is_of_amounts else ""
        yield sentences(describe_prior(prior, name, words), chances)
        if not prior.law.is_fixed:
            yield prior_figure(prior, name, words)
            if len((table := implications(prior, name, words)).rows) > 1:  # one row would only repeat the text
                yield replace(table, title="Quantiles that this prior implies")


# By the keys of `report.omit`, but for the check, which cannot be left out.
CONTENTS: dict[str, Callable[[Study, Plan, Progress], Iterable[Item | None]]] = {
    "recruitment": _recruitment,
    "pilot": pilot_section,
    "summary": _summary,
    "against-n": _against_n,
    "densities": _densities,
    "check": _check,
    "sensitivity": _sensitivity,
    "assumptions": lambda study, plan, progress: [Bullets((*assumptions(plan), *answer(plan, plan.binding).remarks))],
    "prior": _prior,
    "formulas": lambda study, plan, progress: formulas(plan),
    "references": lambda study, plan, progress: references(plan),
}
