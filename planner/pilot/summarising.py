"""From a finished fit to the prior for the index, and to the summary that a study keeps."""

import math
import re
from dataclasses import replace
from typing import Any

import numpy as np

from planner.base.errors import InputError
from planner.base.rounding import to_digits
from planner.pilot.fit import PilotFit
from planner.pilot.inference.estimate import GammaMoments
from planner.pilot.published import Published
from planner.pilot.result import PilotResult
from planner.pilot.summary.burning_cost import experience_of
from planner.pilot.summary.fitted_law import kept_parameters
from planner.pilot.summary.pilot_summary import PilotSummary
from planner.pilot.summary.survey import Shares, shares_of, survey_of
from planner.pilot.time.claim_rate import YearlyRate

_LARGEST = 1e99  # a study file holds only finite numbers
_PERIOD = re.compile(r"\d[\dQH/ -]{0,9}")  # any other name of a group is a label, which a study never holds


def prior_of(result: PilotResult) -> GammaMoments:
    settings = result.settings
    if result.headline.ignores_scale_choice and result.resampled is None:
        raise InputError(
            "A prior from an automatic scale needs the bootstrap, to allow for that choice. "
            "Ask for some resamples, or give the scale."
        )
    if result.fit.pilot.groups and settings.prior_from != "pooled":
        if result.history is None:
            raise InputError(result.history_problem)
        return result.history.prior(settings.prior_from, settings.trust)
    if not (settings.is_strict or result.published):
        return result.fit.estimate.prior(settings.trust)
    return GammaMoments(result.index, result.se**2).trusted(settings.trust)


def summary_of(result: PilotResult) -> PilotSummary:
    """Of the fit alone. `with_prior` completes it."""
    fit = result.fit
    if not 1 / _LARGEST < fit.lowest <= fit.rows.values[-1] < _LARGEST:
        raise InputError("A study holds amounts from 1e-99 to 1e99. Express the data in other units.")
    low, high = result.headline_at(0.95).interval
    fields: dict[str, Any] = {
        "file": fit.pilot.source[:300],
        "values": fit.rows.total,
        "n": fit.n,
        "scale": fit.start,
        "scale_rule": fit.scale_rule,
        "index": result.index,
        "se": result.se,
        "low": low if low > 1 / _LARGEST else 0.0,
        "high": min(high, _LARGEST),
        "design_effect": fit.design_effect,
        "kind": fit.kind,
        "counted": "degrees" if fit.pilot.are_degrees or len(result.settings.tally) == 2 else "",
        "step": fit.step if fit.is_coarse or fit.pilot.magnitudes else None,
        "cap": _planning_cap(result),
        "capped": fit.capped,
        "largest": to_digits(fit.largest, 2),
        "model": fit.law.KEY,
        "upper": result.settings.upper if fit.law.IS_BOUNDED else None,
        "p_value": None if result.p_value is None else to_digits(result.p_value),
        "unstable_scale": result.unstable_scale,
        "profile": result.profile,
    }
    fields |= kept_parameters(fit.estimate)
    if rivals := result.rivals:
        figures = {"lognormal_top": rivals.lognormal.top, "cutoff": rivals.cut_off.cutoff}
        figures |= {"lognormal_p": rivals.lognormal.p_value, "cutoff_p": rivals.cut_off.p_value}
        fields |= {key: to_digits(min(value, _LARGEST)) for key, value in figures.items() if value is not None}
        if rivals.best:
            fields |= {"rival": rivals.best, "rival_p": to_digits(max(rivals.p_values[rivals.best], 1e-99))}
    if result.published:
        return PilotSummary.parse(fields | _as_published(result, result.published))
    if not fit.pilot.magnitudes:
        fields |= _as_a_survey(result)
    if rate := result.rate:
        fields |= rate_fields(rate) | {"held": rate.held, "inflation": result.settings.inflation}
    if fit.kind == "amounts":
        fields["experience"] = experience_of(fit.estimate.sample)
    return PilotSummary.parse(fields)


def _as_published(result: PilotResult, table: Published) -> dict[str, Any]:
    fit, rows = result.fit, result.fit.pilot.everyone
    fields: dict[str, Any] = {"published": True, "values": round(table.size), "largest": None}
    if table.has_body:
        fields |= share_fields(shares_of(rows, fit.lowest, fit.start)) | {"rate_basis": None}
        fields["survey"] = survey_of(rows, float(table.thresholds[0]), fit.lowest, is_whole=True)
    return fields | {"tail_share": to_digits(table.shares[table.thresholds == fit.scale].item(), 6)}


def _as_a_survey(result: PilotResult) -> dict[str, Any]:
    """Its counts are of households, however many rows each has."""
    fit, rows, profile = result.fit, result.fit.pilot.everyone, result.profile
    is_whole = result.is_of_population
    if not is_whole and rows.weights is None and rows.clusters is None and rows.strata is None:
        return {}
    survey = survey_of(rows, profile[0].threshold if profile else fit.lowest, fit.lowest, is_whole)
    fields = share_fields(shares_of(rows, fit.lowest, fit.start)) if is_whole else {}
    part = survey.households / rows.total
    fields |= {"survey": survey.changed(size=None) if fit.pilot.groups else survey}  # each wave has its own weights
    fields |= {"values": max(round(fit.rows.total * part), 1), "n": max(round(fit.n * part), 1)}
    return fields | {"profile": [point.changed(n=max(round(point.n * part), 1)) for point in profile]}


def with_prior(summary: PilotSummary, result: PilotResult, prior: GammaMoments) -> PilotSummary:
    settings = result.settings
    fields: dict[str, Any] = {"trust": settings.trust, "prior_mean": prior.mean, "prior_variance": prior.variance}
    if result.history and settings.prior_from != "pooled":
        fields |= {"history": [group.index for group in result.history.groups], "history_rule": settings.prior_from}
        if fit_to_summarise(result) is not result.fit and _PERIOD.fullmatch(name := result.history.groups[-1].name):
            fields["group"] = name
    return summary.changed(**fields)


def fit_to_summarise(result: PilotResult) -> PilotFit:
    """The latest of several times stands for the next, unless it is thin or a yearly rate needs them all."""
    history, rule = result.history, result.settings.prior_from
    if history is None or rule == "pooled" or not history.are_times or result.rate:
        return result.fit
    is_thin = history.latest_fit.n < np.median([group.n for group in history.groups]) / 4
    return result.fit if is_thin and rule != "latest" else history.latest_fit


def _planning_cap(result: PilotResult) -> float | None:
    """The pilot's one cap, or for several the one that the same share of the fitted law would reach."""
    fit = result.fit
    if not fit.capped:
        return None if isinstance(fit.options.cap, str) else fit.options.cap
    if fit.caps[0] == fit.tail.values[-1]:
        return fit.pilot.shown(fit.caps[0])
    weights = fit.tail.row_weights()
    excess = float(fit.law.log_excess_at(-math.log(weights[~fit.tail.exact()].sum() / weights.sum())))
    cap = fit.pilot.shown(fit.tail.start_of(fit.lowest) * math.exp(min(excess, 200.0)))
    return max(math.ceil(cap), fit.scale + 1) if fit.counts else max(to_digits(cap), fit.scale + 1e-3 * abs(fit.scale))


def rate_fields(rate: YearlyRate) -> dict[str, Any]:
    return {key: getattr(rate, key) for key in ("events_per_year", "rate_basis", "trend", "yearly", "rate_from")}


def share_fields(shares: Shares) -> dict[str, Any]:
    figures = {"tail_share": to_digits(shares.tail_share), "mean_below": to_digits(shares.mean_below)}
    return figures | {"rate_basis": shares.basis}


def leading_result(result: PilotResult) -> PilotResult:
    """It keeps the whole's history and prior."""
    fit = fit_to_summarise(result)
    if fit is result.fit:
        return result
    own = result.latest or PilotResult(result.settings, result.unfitted, result.notes, fit)
    return replace(
        own, history=result.history, prior=result.prior, summary=result.summary, prior_problem=result.prior_problem
    )


def group_name(result: PilotResult) -> str:
    """The name of the group that the result is of; empty if it is of all rows."""
    history = result.history
    return history.groups[-1].name[:40] if history and history.latest_fit is result.fit else ""
