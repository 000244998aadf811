"""What the report says of the pilot. It sees only the study's summary, so it cannot leak a row or a label."""

import math
import statistics
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from planner.base.arrays import floats
from planner.base.figure import Axis, Figure, Line, Points, axis_around
from planner.base.formatting import count, number
from planner.base.progress import Progress
from planner.pilot.summary.pilot_summary import PilotSummary
from planner.pilot.time.claim_rate import yearly_rate
from planner.plan.plan import Plan
from planner.present.pilot.claim_rate import (
    basis_phrase,
    period_phrase,
    prices_phrase,
    yearly_counts_figure,
    years_table,
)
from planner.present.pilot.rows import rows_sentence
from planner.present.pilot.tail_figure import pilot_tail_figure
from planner.present.pilot.today import today_table
from planner.present.pilot.updates import looks_table
from planner.present.pilot.verdict import LAWS, kept_table, kept_verdict
from planner.present.plan.thresholds import threshold_choices
from planner.present.vocabulary import Vocabulary, vocabulary
from planner.report.numbering import Item
from planner.report.text import sentences
from planner.study.design import Design
from planner.study.refitting import fit_from, has_pilots_prior
from planner.study.study import Study


def _is_the_prior(design: Design, pilot: PilotSummary) -> bool:
    """The user may have edited the prior since taking it from the pilot."""
    law = design.priors.of("index").law
    variance = statistics.variance(pilot.history) if len(pilot.history) > 1 else pilot.se**2
    mean, variance = pilot.prior_mean or pilot.index, pilot.prior_variance or variance / pilot.trust
    pairs = ((law.mean, mean), (law.moment(2) - law.mean**2, variance))
    return all(math.isclose(held, fitted, rel_tol=0.01) for held, fitted in pairs)


def pilot_as_source(design: Design) -> str:
    """It follows a sentence on the prior."""
    pilot, words, population = design.pilot, vocabulary(design), design.population
    if pilot is None or "index" not in design.parameters:
        return ""
    sample, discounted = count(pilot.n, words.item), ", discounted" if pilot.trust < 1 else ""
    if pilot.published:
        return "The tail's shape comes from a published table."
    if _is_the_prior(design, pilot):
        source = f"{len(pilot.history)} earlier samples" if pilot.history else f"a {words.pilot} of {sample}"
        return f"The prior comes from {source}{discounted}."
    fit = fit_from(pilot, population.scale or pilot.scale, population.model)
    if fit and (fit.threshold, fit.model) != (pilot.scale, pilot.model) and has_pilots_prior(design, pilot):
        return f"The prior comes from that model's fit to the {words.pilot}'s {count(fit.n, words.item)}{discounted}."
    start = words.show_amount(pilot.scale, 6)
    return f"For comparison, a {words.pilot} of {sample} from {start} up gave {words.show_index(pilot.index)}."


def data_line(design: Design) -> str:
    """The pilot's file, period, count and yearly rate. Empty if there is no pilot."""
    pilot, words = design.pilot, vocabulary(design)
    if pilot is None:
        return ""
    if pilot.published:
        return f"{pilot.file or 'A published table'}: {len(pilot.profile)} thresholds, with the share above each."
    period = period_phrase(pilot.yearly) if pilot.yearly else pilot.group
    fit = fit_from(pilot, design.population.scale or pilot.scale, "pareto")  # the plan may start its tail elsewhere
    n, scale, share = (fit.n, fit.threshold, fit.share) if fit else (pilot.n, pilot.scale, 1.0)
    everyone = pilot.survey.households if pilot.survey and pilot.survey.body else pilot.values
    tail = f"{n:,} of {everyone:,}" if n < everyone else f"{n:,}"
    tail = tail if scale in (pilot.scale, *(point.threshold for point in pilot.profile)) else f"about {tail}"
    rate = f"{number(share * pilot.events_per_year)} a year" if pilot.events_per_year else ""
    rate += f" {basis_phrase(pilot.yearly, pilot.rate_from)}" if pilot.yearly else ""
    found = ", ".join(filter(None, [f"{tail} values from {words.show_amount(scale, 6)} up", rate]))
    source = ", ".join(filter(None, [pilot.file, period]))
    prices = f"{prices_phrase(pilot.yearly, pilot.inflation)}." if pilot.yearly and words.has_money else ""
    return sentences(f"{source}: {found}." if source else f"{found}.", prices)


def pilot_section(study: Study, plan: Plan, progress: Progress) -> Iterator[Item | None]:
    pilot, words, place = study.pilot, vocabulary(study), plan.binding
    if pilot is not None and pilot.published:
        yield data_line(study)
        yield pilot_tail_figure(study)
        yield today_table(study)
    elif pilot is not None:
        origin = f" from the file “{pilot.file}”" if pilot.file else ""
        other_fit, years = _fit_in_use(study, pilot, words), pilot.yearly.period.years if pilot.yearly else None
        yield sentences(
            f"A {LAWS[pilot.model]} tail was fitted by maximum likelihood to the {words.pilot}{origin}.",
            rows_sentence(study.data, pilot.values, years, words) if study.data and study.data.files else "",
            kept_verdict(pilot, words),
            other_fit,
            "The study keeps only a summary, and none of the data.",
        )
        is_latest = pilot.history[-1:] == (pilot.index,)
        which, data = "first fit" if other_fit else "fit", "latest group" if is_latest else words.pilot
        title = f"The {which} to the {data}"
        title += f" ({pilot.group})" if pilot.group else ""
        yield kept_table(pilot, words, title)
        yield pilot_tail_figure(study)
        if (yearly := pilot.yearly) and len(yearly.counts) > 1:
            yield yearly_counts_figure(yearly_rate(yearly, pilot.rate_from), words)
            yield years_table(yearly, words) if yearly.is_adjusted else None
        yield _history_figure(pilot, words) if pilot.history else None
        yield today_table(study)
    if looks := looks_table(study):
        yield replace(looks, title="The plan at each update")
    if not (pilot and pilot.published) and (choices := threshold_choices(study, place, progress)):
        of_goal = f", for goal {place + 1}" if len(plan.goals) > 1 else ""
        yield replace(choices.table, title=choices.table.title + of_goal)


def _fit_in_use(design: Design, pilot: PilotSummary, words: Vocabulary) -> str:
    """Empty unless the plan has moved to another threshold or model."""
    fit = fit_from(pilot, design.population.scale or pilot.scale, design.population.model)
    if fit is None or fit.index is None or (fit.threshold, fit.model) == (pilot.scale, pilot.model):
        return ""
    shape = "" if fit.sigma is None else f", with ξ = {number(fit.xi)} and σ = {number(fit.sigma)}"
    return (
        f"The plan uses another fit to the same data: a {LAWS[fit.model]} tail from "
        f"{words.show_amount(fit.threshold, 6)}. Its {count(fit.n, words.item)} put {words.the_index} at "
        f"{words.show_index(fit.index)}{shape}."
    )


def _history_figure(pilot: PilotSummary, words: Vocabulary) -> Figure:
    estimates = words.quoted(floats(pilot.history))
    places = floats(np.arange(1, estimates.size + 1))
    ticks = tuple((float(place), f"{place:.0f}") for place in places[:: math.ceil(places.size / 20)])
    rule = "predicts the next by random effects" if pilot.history_rule == "random-effects" else "is centred on the last"
    return Figure(
        f"History of {words.the_index}",
        Axis("Group, in order", 0.5, places.size + 0.5, named_ticks=ticks),
        axis_around(f"Estimated {words.index}", estimates),
        (Line(places, estimates), Points(places, estimates)),
        f"The estimate of {words.the_index} in each of the {places.size} groups. Their prior {rule}.",
    )
