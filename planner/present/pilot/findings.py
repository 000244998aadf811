"""What qualifies a pilot's fit, with the settings that would mend it."""

import math
from collections.abc import Iterator

import numpy as np

from planner.base.formatting import capitalised, count, listing, number, percent, stated, stated_percent
from planner.pilot.fit import PilotFit
from planner.pilot.resampling.batches import STEADY_RESAMPLES
from planner.pilot.resampling.intervals import scale_interval
from planner.pilot.result import PilotResult
from planner.pilot.sample.detection import rounding_grid
from planner.pilot.threshold.other_models import CHOSEN_SCALE_WIDENING
from planner.present.finding import Finding, Mend, by_severity, refit
from planner.present.pilot.claim_rate import rate_sentences
from planner.present.pilot.history import history_sentences
from planner.present.pilot.labels import the_index, words_for
from planner.present.pilot.verdict import LAWS, OF_VERDICT, verdict_sentence
from planner.present.vocabulary import GENERAL, Vocabulary
from planner.table.questions import quoted

_SUSPECT_ROWS = {"unread": "Left out", "nines": "Data", "outweighs": "Data"}  # and their page
_SMALL_TAIL = 50
_FEW_CLUSTERS = 20


class ResultWithFindings(PilotResult):
    """What `api.fit` returns."""

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in pilot_findings(self) if finding.severity != "good")


def pilot_findings(result: PilotResult, words: Vocabulary = GENERAL, dates: str | None = None) -> tuple[Finding, ...]:
    """The most severe first. `dates` is a column that seems to hold them."""
    fit, words = result.fit, words_for(result.fit, words)
    found = [_verdict(result, words), *_on_the_law(result, words), *_on_the_rows(result)]
    found += [*_on_time(result, words, dates), *_on_the_values(fit), *_on_caps(fit), *_on_the_design(fit)]
    return by_severity([*found, *_on_the_scale(result, words), *_on_resampling(result), *_on_the_prior(result, words)])


def _verdict(result: PilotResult, words: Vocabulary) -> Finding:
    if result.verdict is None and result.settings.resamples == 0:
        mend = refit("Test it", resamples=None)
        return Finding("verdict", "caution", "Without resamples, the fit is not tested.", (mend,))
    if result.verdict is None:
        return Finding("verdict", "note", "The interval and the test of fit are not final until resampling ends.")
    mends = () if result.verdict == "consistent" else _better_fit(result, words)
    text = verdict_sentence(LAWS[result.settings.model], result.p_values)
    return Finding("verdict", OF_VERDICT[result.verdict], text, mends)


def _on_the_rows(result: PilotResult) -> Iterator[Finding]:
    for note in result.notes:
        if page := _SUSPECT_ROWS.get(note.kind):
            yield Finding(note.kind, "caution", note.text, (Mend("Show the rows", tab=page),))
        else:
            yield Finding(note.kind, "note", note.text)
    if by_reason := result.left_out.by_reason():
        reasons = [
            f"{len(rows):,} ({why.words})" if len(by_reason) > 1 else why.words for why, rows in by_reason.items()
        ]
        text = f"{count(len(result.left_out), 'row')} left out: {listing(reasons)}."
        yield Finding("left-out", "note", text, (Mend("Show them", tab="Left out"),))


def _on_time(result: PilotResult, words: Vocabulary, date_column: str | None) -> Iterator[Finding]:
    if rate := result.rate:
        text = " ".join(rate_sentences(rate, result.fit.pilot.indexed, words))
        yield Finding("rate", "note" if rate.trend is None else "caution", text)
    elif date_column is not None and not result.settings.by:
        each = refit("Fit each year", by=date_column)
        if not words.interviews:
            mend = refit("Use the dates", dates=date_column)
            yield Finding("dates", "note", f"Column {quoted(date_column)} could give the yearly rate.", (mend, each))
        elif not any(rule.startswith(date_column) for rule in result.settings.where):
            text = f"Every year of column {quoted(date_column)} is pooled, so one fortune may count several times."
            yield Finding("years-pooled", "caution", text, (each,))
    if result.history:
        yield Finding("history", "note", " ".join(history_sentences(result.history, result.settings.prior_from, words)))


def _on_the_law(result: PilotResult, words: Vocabulary) -> Iterator[Finding]:
    if result.verdict in ("doubtful", "rejected"):
        yield from _on_ties(result.fit)
    elif result.verdict and result.fit.effective_n < _SMALL_TAIL:
        yield Finding("small-tail", "note", "With so few values in the tail, only a gross misfit would show.")
    if not result.fit.estimate.is_heavy:
        text = "A plan takes this light tail as a Pareto tail that bends as these data do."
        yield Finding("not-heavy", "caution", text)
    elif result.fit.kind != "magnitudes" and result.index <= 1 and not result.fit.law.IS_BOUNDED:
        text = f"With {the_index(words)} at {words.show_index(1)} or less, the fitted law has no finite mean."
        yield Finding("no-mean", "note", text)


def _better_fit(result: PilotResult, words: Vocabulary) -> tuple[Mend, ...]:
    """The change that keeps the most values and passes the test."""
    fit = result.fit
    for row in result.thresholds:
        is_higher, is_other = row.threshold > fit.scale, row.model != result.settings.model
        if row.verdict == "consistent" and row.index and (is_higher or (is_other and row.n == fit.n)):
            scale = fit.pilot.shown(fit.rows.at_or_above(fit.pilot.stored(row.threshold))) if is_higher else fit.scale
            start = f"from {words.show_amount(scale, None)}"
            if is_other:
                return (refit(f"Fit {LAWS[row.model]} {start}", scale=scale, model=row.model),)
            return (refit(f"Fit {start}", scale=scale),)
    return ()


def _on_ties(fit: PilotFit) -> Iterator[Finding]:
    """Ties that no one step explains, as when only some of the values were rounded."""
    if fit.tail.discrete or fit.n < 10:
        return
    values, ties = fit.tail.part(np.flatnonzero(fit.tail.exact())).ties()
    if ties.max() > 2 and ties.max() / fit.n > fit.ks / 2:
        grid = rounding_grid(values, ties, fit.pilot.magnitudes, 0.3)
        mends = (refit(f"Take them as rounded to {stated(grid.step)}", step=grid.step, counts=None),) if grid else ()
        text = "Many values are tied, and rounding alone may cause much of the misfit."
        yield Finding("ties", "caution", text, mends)


def _on_the_values(fit: PilotFit) -> Iterator[Finding]:
    options, grid = fit.options, fit.tail.grid
    if fit.counts:
        is_detected, more = not options.counts and not fit.pilot.tallied, fit.count_factor - 1
        cost = f" That takes {percent(more, 2)} more of them for the same precision." if more > 0.005 else ""
        which = "Being small whole numbers, the values" if is_detected else "The values"
        mends = (refit("Fit them as rounded amounts", step=1.0),) if is_detected else ()
        yield Finding("counts", "note", f"{which} were fitted as counts, by the discrete power law.{cost}", mends)
    elif fit.pilot.magnitudes:
        bins = "exact magnitudes" if fit.step is None else f"magnitudes in bins of {stated(fit.step)}"
        yield Finding("magnitudes", "note", f"The values were fitted as {bins}.")
    elif grid is not None:
        could_be_counts = options.step is None and grid.step == 1 and options.is_strict and fit.is_coarse
        where = f", in a tail that starts at {stated(fit.start)}" if fit.is_coarse else ""
        text = f"The values were fitted as amounts rounded to {stated(grid.step)}{where}."
        yield Finding("rounded", "note", text, (refit("Fit them as counts", counts=True),) if could_be_counts else ())


def _on_caps(fit: PilotFit) -> Iterator[Finding]:
    if not fit.capped:
        if not isinstance(fit.options.cap, str):
            yield Finding("cap-not-reached", "note", f"No value reaches the cap of {stated(fit.options.cap)}.")
        return
    lowest, highest = (stated(fit.pilot.shown(cap)) for cap in fit.caps[[0, -1]])
    caps = lowest if fit.caps.size == 1 else f"{fit.caps.size:,} limits from {lowest} to {highest}"
    values, meaning = count(fit.capped, "value"), "the true value is taken to be that much or more"
    if fit.pilot.cap_rule == "pile" and fit.options.cap == "auto":
        text = f"{values} pile up at {caps}, more than rounding explains. They were fitted as capped: {meaning}."
        yield Finding("pile", "caution", text, (refit("They are exact", cap="none"),))
    else:
        yield Finding("capped", "note", f"The tail has {values} capped at {caps}: {meaning}.")
    if fit.pilot.cap_rule == "flags" and 2 * fit.capped > fit.n:  # survival data mark the exact values with 1
        text = "Most values are capped: check that 1 or yes marks the capped values, not the exact ones."
        yield Finding("mostly-capped", "caution", text)


def _on_the_design(fit: PilotFit) -> Iterator[Finding]:
    clusters, is_weighted = fit.clusters, fit.tail.weights is not None
    if is_weighted or clusters is not None:
        values = f"{fit.n:,} {'weighted values' if is_weighted else 'values'}"
        if clusters is not None and fit.implicates > 1:
            values += f", {number(fit.implicates, 2)} for each of {clusters:,} units,"
        elif clusters is not None:
            values += f" in {clusters:,} clusters"
        size = f"an effective sample size of {number(fit.effective_n)}, a design effect of {number(fit.design_effect)}"
        yield Finding("design-effect", "note", f"The tail's {values} have {size}.")
    if clusters is not None and clusters < _FEW_CLUSTERS:
        text = f"With only {clusters} clusters in the tail, the standard error is rough."
        yield Finding("few-clusters", "caution", text)


def _on_the_scale(result: PilotResult, words: Vocabulary) -> Iterator[Finding]:
    fit, lead, the_scale = result.fit, result.headline, words.the_scale
    if fit.scale_rule == "given":
        smallest = fit.tail.values[0]
        # The chance that so many Pareto values all stay that far above their scale is under e^−12.
        if fit.effective_n * fit.index * (math.log(smallest) - math.log(fit.lowest)) > 12:
            gap = f"between {the_scale} and {stated(fit.pilot.shown(smallest))}"
            text = f"No value lies {gap}, which biases {the_index(words)}."
            yield Finding("gap", "problem", text, (refit("Start at the smallest value", scale="min"),))
    elif fit.scale_rule == "min" and (interval := scale_interval(fit)):
        level, (low, high) = stated_percent(fit.options.confidence), map(stated, interval)
        yield Finding("scale-interval", "note", f"The {level} interval for {the_scale} is {low} to {high}.")
    if fit.scale_rule == "auto" and not fit.options.is_strict:
        yield _scale_choice(CHOSEN_SCALE_WIDENING, words)
    elif lead.ignores_scale_choice and (result.settings.resamples == 0 or result.resampled):  # or they are on their way
        text = f"This interval is too narrow until the bootstrap has allowed for choosing {the_scale}."
        yield Finding("scale-choice-ignored", "caution", text, (refit("Resample", resamples=None),))
    elif result.resampled is not None and result.resampled.scales is not None and lead.method != "exact":
        if not result.unstable_scale:
            yield _scale_choice(lead.se / fit.se, words)
            return
        low, high = map(stated, np.quantile(result.resampled.scales, [0.25, 0.75], method="nearest").tolist())
        spread = f" Half of the resamples started it between {low} and {high}." if low != high else ""
        cost = f"which makes the interval {number(lead.se / fit.se, 2)} times as wide"
        text = f"{capitalised(the_index(words))} depends much on where the tail starts, {cost}.{spread}"
        yield Finding("unstable-scale", "caution", text)


def _scale_choice(widening: float, words: Vocabulary) -> Finding:
    cost = f", which makes it {number(widening, 2)} times as wide" if widening > 1.05 else ""
    return Finding("scale-choice", "note", f"The interval allows for the choice of {words.the_scale}{cost}.")


def _on_resampling(result: PilotResult) -> Iterator[Finding]:
    if (resampled := result.resampled) is None:
        return
    if resampled.resamples < STEADY_RESAMPLES:
        text = f"The bootstrap used only {resampled.resamples:,} resamples, so its results are rough."
        yield Finding("few-resamples", "caution", text, (refit("Draw 2,000", resamples=2000),))
    if resampled.failed:
        text = (
            f"{resampled.failed:,} of {resampled.resamples:,} resamples had no finite estimate. The standard error "
            "leaves them out, and the percentiles count them as the most extreme."
        )
        yield Finding("failed-resamples", "note", text)


def _on_the_prior(result: PilotResult, words: Vocabulary) -> Iterator[Finding]:
    if result.history_problem and result.settings.prior_from == "pooled":
        yield Finding("no-history", "note", result.history_problem)
    elif result.history_problem:
        mend = refit("Take all rows together", prior_from="pooled")
        yield Finding("no-history", "caution", result.history_problem, (mend,))
    elif result.prior_problem:
        yield Finding("no-prior", "caution", f"The fit gives no prior. {result.prior_problem}")
    if (summary := result.summary) and summary.tail_share and summary.mean_below is not None:
        text = (
            f"As a sample of the whole population, the data put {percent(summary.tail_share)} of it in the tail, "
            f"and the mean of the rest at {percent(summary.mean_below)} of {words.the_scale}."
        )
        yield Finding("tail-share", "note", text)
