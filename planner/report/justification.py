"""The sample-size justification, which stands alone in a protocol or a grant application."""

from dataclasses import replace

from planner.base.formatting import count, listing, number, percent, stated_percent
from planner.goals.assembly import needed_facts
from planner.plan.plan import GoalPlan, Plan
from planner.present.plan.answer import goal_sentence
from planner.present.vocabulary import Vocabulary, vocabulary
from planner.present.words.collection import collection_sentence, has_response, pool_sentence, rate_doubt
from planner.present.words.doubt import shape_sentence
from planner.present.words.goals import analysis_phrase
from planner.present.words.headline import effort_phrase, given_phrase, observations
from planner.present.words.obstacles import explain_unmet
from planner.present.words.priors import LEVELS, in_field_terms, parameter_name, with_the
from planner.present.words.requirement import bound_clause, criterion_clause, requirement
from planner.present.words.rivals import own_parameters_sentence, rival_name
from planner.present.words.targets import target_name
from planner.priors.fixed import Fixed
from planner.priors.prior import Prior
from planner.report.assumptions import law_name, tail_values, takes_the_law
from planner.report.goals import spelled_out
from planner.report.pilot import pilot_as_source
from planner.report.references import METHOD_CITATION, SOFTWARE, sources_of_test
from planner.report.text import full_stop, printable, sentences
from planner.study.design import Design
from planner.study.recruitment import sampled_as
from planner.study.report_settings import ReportSettings
from planner.targets.rival import RivalHypothesis
from planner.targets.top_share import TopShare


def justification(plan: Plan, settings: ReportSettings, is_disputed: bool = False) -> list[str]:
    """One paragraph, unless the user's own words have several."""
    words = vocabulary(plan.design)
    parts = [
        _aims(plan, words),
        _model(plan, words),
        _own_words("Source of the prior", settings.source),
        _required(plan.goals[0], words) if len(plan.goals) == 1 else "",
        _own_words("Rationale for the target", settings.why),
        *_sizes(plan, words),
        *(_shape(plan, item, words) for item in spelled_out(plan)),
        "Because of the problems stated with this plan, the precision is not assured." if is_disputed else "",
        _software(plan),
    ]
    return [printable(paragraph) for paragraph in sentences(*parts).split("\n")]


def _shape(plan: Plan, item: GoalPlan, words: Vocabulary) -> str:
    said = shape_sentence(item, plan.size or item.solution.n, words).replace("If it bends", "If the tail bends")
    return f"Goal {item.place + 1}: {said}" if said and len(plan.goals) > 1 else said


def _sizes(plan: Plan, words: Vocabulary) -> list[str]:
    """Where something is given, the study that it buys comes first, and what the goal would take second."""
    design = plan.design
    if design.given is None:
        return [_size(plan, words), _collecting(as_needed(plan), words) if plan.n else ""]
    goal, needed = _size(plan, words), as_needed(plan)
    if not plan.size:
        return [_given(plan, words), goal, _collecting(needed, words) if plan.n else ""]
    effort = collection_sentence(needed) if plan.n and plan.n != plan.size else ""
    return [_given(plan, words), _collecting(plan, words, design.given.key == "n"), goal, effort]


def as_needed(plan: Plan) -> Plan:
    """The plan that meets the goals, whatever is given."""
    return replace(plan, design=plan.design.model_copy(update={"given": None})) if plan.design.given else plan


def _own_words(label: str, text: str) -> str:
    """The label lets the user write a fragment or whole paragraphs."""
    own = "\n".join(line for line in map(printable, text.split("\n")) if line)
    return own and full_stop(f"{label}: {own}")


def _aims(plan: Plan, words: Vocabulary) -> str:
    """Each of several goals has its requirement beside it. A single one's waits for the prior that it speaks of."""
    total, shown = len(plan.goals), spelled_out(plan)
    if total == 1:
        return f"The study will {_analysis(plan.goals[0], words)}"
    name = "Goal {}" if len(shown) == total else "The most demanding, goal {},"
    each = [f"{name.format(item.place + 1)} is to {_analysis(item, words)} {_required(item, words)}" for item in shown]
    return sentences(f"The study has {total} goals, all to be met by one sample.", *each)


def _analysis(item: GoalPlan, words: Vocabulary) -> str:
    return sentences(f"{analysis_phrase(item.problem, words)}.", *(text for text, _ in sources_of_test(item)))


def _required(item: GoalPlan, words: Vocabulary) -> str:
    problem, goal = item.problem, item.goal
    if goal.is_test:  # the test has just been named
        surely, target = "" if problem.is_certain else f", {criterion_clause(goal)}", goal.as_target
        against = f" against {rival_name(target, words)}" if isinstance(target, RivalHypothesis) else ""
        power = f"We require a power of at least {goal.loss_kind.show(goal.max_risk, 9)}{against}{surely}."
        return sentences(power, own_parameters_sentence(problem, words))
    wanted = f"that {requirement(problem, words=words)}"
    if goal.criterion == "quantile" and not problem.is_certain:
        bound = bound_clause(goal, goal.max_risk, words)
        wanted = f"{stated_percent(goal.assurance)} assurance (prior probability) that {bound}"
    kind = "relative to the true value" if goal.margin is None else "absolute, not relative"
    margin = f"; this margin is {kind}" if goal.has_margin else ""
    return f"We require {wanted}{margin}."


def _model(plan: Plan, words: Vocabulary) -> str:
    design = plan.design
    cap, size = design.population.cap, design.population.tail_size
    capped = "" if cap is None else f", and are capped at {words.show_amount(cap, None)}"
    finite = f"; the population has {count(size, words.item)}" if size else ""
    falls = "the density falls as x"
    if design.population.values == "counts":
        falls = f"Clauset, Shalizi and Newman, 2009: the chance of a {words.value} x falls as x"
    density = f" ({falls} to the power −α, and α is the exponent)" if words.quotes_exponent else ""
    law = law_name(design) + density
    parameters = dict.fromkeys(
        item.goal.parameter
        for item in plan.goals
        if item.problem.degree != 0 or (item.goal.quantity and item.goal.is_test)
    )
    return sentences(
        f"{tail_values(design)} are taken to follow {law}{capped}{finite}." if takes_the_law(design) else "",
        _mean_below(design, words),
        *(belief(design, parameter, words) for parameter in parameters),
        pilot_as_source(design) if parameters else "The result rests on no prior.",
        _benchmark(plan, words),
    )


def _mean_below(design: Design, words: Vocabulary) -> str:
    population = design.population
    is_used = any("mean_below" in needed_facts(goal) for goal in design.goals)
    if not is_used or population.mean_below is None:
        return ""
    amount = f" ({words.show_amount(population.mean_below * population.scale)})" if population.scale else ""
    return f"The mean below {words.the_scale} is taken as {percent(population.mean_below)} of it{amount}."


def _benchmark(plan: Plan, words: Vocabulary) -> str:
    benchmark = next(filter(None, (item.problem.risk.analysis.benchmark for item in plan.goals)), None)
    if benchmark is None:
        return ""
    return (
        f"The benchmark is {words.show_index(benchmark.mean)}, and counts as {number(benchmark.shape)} {words.item}s."
    )


def belief(design: Design, parameter: str, words: Vocabulary) -> str:
    """A prior about a top share or a Gini index is quoted as it was typed, with the index beside it."""
    prior, opening = design.priors.of(parameter), "The prior, which serves the planning only,"
    law, name, index = prior.law, with_the(parameter_name(parameter, words)), ""
    if parameter == "ratio" and (both := _two_groups(design, words)):
        return both
    if parameter == "index" and design.pilot and not law.is_fixed:  # whose estimate has the page's one interval
        moments = f"a mean of {words.show_index(law.mean)} and a standard deviation of {number(law.variance**0.5, 2)}"
        return f"{opening} gives {name} {moments}."
    points = [law.quantile(level) for level in LEVELS]
    low, middle, high = (number(words.quoted(point, parameter), 4 if law.is_fixed else 3) for point in points)
    if prior.terms in ("top-share", "gini"):
        name, index = _quantity_name(prior, words), f"{words.index} {words.show_index(points[1])}"
        low, middle, high = map(prior.quantity.show, sorted(map(prior.quantity.from_index, points)))
    if law.is_fixed:
        return f"We assume that {name} is {middle}{index and f' ({index})'}."
    return f"{opening} puts {name} at {middle} (90% range {low} to {high}{index and f'; {index}'})."


def _quantity_name(prior: Prior, words: Vocabulary) -> str:
    if prior.terms == "top-share":
        return target_name(TopShare(prior.meaning, prior.top), words)
    return words.the_index if prior.terms == "index" else prior.quantity.range.label


def _two_groups(design: Design, words: Vocabulary) -> str:
    """The two values as they were typed. Empty unless both are fixed."""
    pair = design.two_groups
    if pair is None or not (isinstance(design.priors.index, Fixed) and isinstance(design.priors.ratio, Fixed)):
        return ""
    prior = in_field_terms(design.priors.index, words)
    indices = prior.law.mean, prior.law.mean / design.priors.ratio.law.mean
    first, second = (prior.quantity.show(prior.quantity.from_index(index), 4) for index in indices)
    return (
        f"We assume that {_quantity_name(prior, words)} is {first} in {pair.first_name or 'the first group'} and "
        f"{second} in {pair.second_name or 'the second'}."
    )


def _sample(design: Design, n: int, words: Vocabulary) -> str:
    return f"n = {observations(design, n, words.item)}" + " drawn at random" * (design.design_effect != 1)


def _size(plan: Plan, words: Vocabulary) -> str:
    design, n, several = plan.design, plan.solution.n, len(plan.goals) > 1
    item = plan.goals[plan.binding]
    name = f"goal {item.place + 1}" if several else "this goal"
    if n is None and item.solution.n is None:
        return f"No sample size meets {name}. {explain_unmet(item.problem, words, design)}"
    if n is None:
        return "Each goal can be met alone, but no single sample size meets them all."
    factor = item.problem.inflation
    chosen = (
        f"That is {'twice' if factor == 2 else f'{number(factor)} times'} the size for a known {words.scale}, "
        "because choosing it by the least Kolmogorov–Smirnov distance makes the estimate vary more."
    )
    has_tests = design.pilot is not None and any(goal.is_test and not goal.quantity for goal in design.goals)
    unseen = f"Values of the {words.pilot} do not count towards a test." * (has_tests and not design.two_groups)
    met = (
        f"every goal is {_sample(design, n, words)}, set by {name}"
        if several
        else f"{'the goal' if design.given else 'this'} is {_sample(design, n, words)}"
    )
    return sentences(f"The smallest sample that meets {met}.", chosen * (factor != 1), unseen, _adopted(plan, words))


def _adopted(plan: Plan, words: Vocabulary) -> str:
    if plan.adoption is None:
        return ""
    reason = printable(plan.adoption.reason)
    size = _sample(plan.design, plan.adoption.n, words)
    return sentences(f"A simulation check raised that to {size}.", reason and full_stop(reason))


def _collecting(plan: Plan, words: Vocabulary, with_effort: bool = True) -> str:
    collection, effect = plan.collection, plan.design.design_effect
    if collection is None:
        others = ", with no allowance for non-response or weighting" * words.has_samples
        return f"That counts usable, independent {words.value}s{others}."
    how, missing = collection.how, collection.missing
    if collection.shortage or not missing:
        return sentences(pool_sentence(plan), collection_sentence(plan))
    source = "" if how.design_effect else ", from the pilot's weights,"
    basis = f" ({rate_doubt(how)})" if how.rate_basis else ""
    response, share, rate = None if how.strata else how.response_rate, how.tail_share, how.events_per_year
    who = "the respondents, sampled as the pilot was," if sampled_as(plan.design) == "pilot" else f"{words.member}s"
    rates = [
        f"that {percent(response, 4)} of those invited respond" if response else "",
        f"that {percent(share, 4)} of {who} are in the tail{basis}" if share else "",
        f"{number(rate, 4)} {words.item}s a year{basis}" if rate else "",
        f"a sample from {len(how.strata)} strata" if len(how.strata) > 1 else "",
    ]
    if how.invites and not (how.strata or share) and how.states_survey:
        rates.append("that every respondent is in the tail")
    answers = round(collection.respondents if how.states_survey else 0)
    inflated = f"A design effect of {number(effect, 4)}{source} makes that {count(collection.needed, words.item)}."
    return sentences(
        inflated if effect != 1 else "",
        pool_sentence(plan),
        f"With {how.held:,} in hand, {missing:,} more are needed." if how.held else "",
        f"We assume {listing([*filter(None, rates)])}." if any(rates) else "",
        collection_sentence(plan) if with_effort and (any(rates) or how.strata or how.has_costs) else "",
        f"We expect {count(answers, words.respondent)}." if answers and has_response(how) else "",
    )


def _given(plan: Plan, words: Vocabulary) -> str:
    design, size = plan.design, plan.size
    assert design.given is not None
    if not size:
        return f"The study is limited to {given_phrase(design, words)}, too little to secure one {words.item}."
    has = f"will have {_sample(design, size, words)}"
    if design.given.key != "n":
        is_bought = design.given.key == "budget" and plan.collection
        bought = f"{effort_phrase(design, size, words)} and " if is_bought else ""
        has = f"is limited to {given_phrase(design, words)}, which allows {bought}{_sample(design, size, words)}"
    result = goal_sentence(plan, plan.binding, words)
    verdict = "enough" if plan.suffices(size) and not (plan.collection and plan.collection.shortage) else "not enough"
    return f"The study {has}. That is {verdict}: {result[0].lower()}{result[1:]}"


def _software(plan: Plan) -> str:
    is_exact = all(item.problem.risk.analysis.is_exact for item in plan.goals)
    way = "uses exact formulas, and " if is_exact else "is approximate, and "
    return f"The calculation {way}was made with {SOFTWARE}, following {METHOD_CITATION}."
